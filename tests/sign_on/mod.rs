//! Signing in through the school's own systems. Whole sign-ins are in `browser/`, against real providers.

pub mod rules;

use rapt_protocol::sign_on::{LtiPlatform, OidcSettings};
use rapt_store::sign_on::ProviderRow;

use crate::routes::Callers;
use crate::support::*;

const PLATFORMS: &str = "/api/school/lti-platforms";

/// Nothing here calls it.
fn platform(change: Value) -> Value {
    let site = "https://lms.school.example";
    let mut settings = json!({
        "name": "Platform", "issuer": site, "client_id": "rapt", "deployments": ["1"], "makes_teachers": false,
        "authorization_url": site, "token_url": site, "keys_url": site, "site_url": site,
    });
    settings.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    settings
}

#[tokio::test]
async fn each_sign_on_route_admits_only_those_it_is_for() {
    let callers = Callers::new().await;
    let (store, id) = (callers.app.store().await, callers.lesson.id.0);
    store.save_lti_platform(id.into(), &serde_json::from_value(platform(json!({}))).unwrap()).await.unwrap();
    let issuer = "https://id.school.example";
    let settings = OidcSettings {
        name: "Directory".into(),
        issuer: issuer.into(),
        client_id: "rapt".into(),
        domains: vec!["school.example".into()],
        for_staff: true,
        for_students: true,
        trusts_addresses: false,
    };
    let metadata = json!({
        "issuer": issuer, "authorization_endpoint": issuer, "jwks_uri": issuer, "response_types_supported": ["code"],
        "subject_types_supported": ["public"], "id_token_signing_alg_values_supported": ["RS256"],
    });
    let provider =
        ProviderRow { id: id.into(), settings: settings.into(), client_secret: "hush-hush".into(), metadata };
    store.save_oidc_provider(&provider).await.unwrap();
    let setup: Value = callers.app.admin.get("/api/school/sign-on").await.unwrap();
    assert!(setup["providers"][0]["calls"] == json!([issuer]) && !setup.to_string().contains("hush-hush"));
    callers.walk(rules::allowed, |path| path.replace("{id}", &id.to_string())).await;
}

#[tokio::test]
async fn a_registration_is_checked_and_every_server_has_the_same_key() {
    let app = TestApp::new().await;
    let add = async |change| app.admin.send::<LtiPlatform>(Method::POST, PLATFORMS, platform(change)).await;
    for (change, field) in [
        (json!({ "keys_url": "http://lms.school.example/keys" }), "keys_url"),
        (json!({ "authorization_url": "javascript:alert(1)" }), "authorization_url"),
        (json!({ "deployments": [] }), "deployments"),
        (json!({ "client_id": "a\0b" }), "client_id"),
    ] {
        assert_eq!(refusal(add(change).await), (400, field.into()));
    }
    let added = add(json!({})).await.unwrap();
    assert_eq!(refusal(add(json!({})).await).0, 409);
    let (path, moved) = (format!("{PLATFORMS}/{}", added.id), platform(json!({ "issuer": "https://other.example" })));
    assert_eq!(refusal(app.admin.send::<Value>(Method::PUT, &path, moved).await), (400, "issuer".into()));

    let keys: Value = app.node.api.get("/api/sign-on/lti/keys").await.unwrap();
    assert!(keys["keys"][0]["n"].as_str().unwrap().len() >= 342 && keys["keys"][0].get("d").is_none());
    assert_eq!(app.add_node().await.api.get::<Value>("/api/sign-on/lti/keys").await.unwrap(), keys);
}

#[tokio::test]
async fn a_platform_may_post_to_the_launch_page_alone_and_its_fields_stay_text() {
    let app = TestApp::new().await;
    let elsewhere = app.node.api.with_header("origin", "https://lms.school.example");
    let page = elsewhere.raw(Method::POST, "/sign-on/lti/launch", br#"state="><b>&x=1"#.into()).await.unwrap();
    assert!(str::from_utf8(&page.body).unwrap().contains(r#"content="state=%22%3E%3Cb%3E&amp;x=1""#));
    assert_eq!(elsewhere.raw(Method::POST, "/api/sign-on/lti/finish", b"{}".into()).await.unwrap().status, 403);
}
