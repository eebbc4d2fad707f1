//! Signing in through the school's own systems.

use anyhow::Result;
use rapt_client::{Api, Method};
use rapt_protocol::Class;
use rapt_protocol::sign_on::LtiPlatform;
use serde_json::{Value, json};

use super::Stopwatch;

/// These need a provider or a platform, and mostly wait for it.
pub(super) const NOT_TIMED: [&str; 7] = [
    "POST /api/school/oidc-providers",
    "PUT /api/school/oidc-providers/{id}",
    "DELETE /api/school/oidc-providers/{id}",
    "POST /api/sign-on/oidc/start",
    "POST /api/sign-on/oidc/finish",
    "POST /api/sign-on/lti/finish",
    "POST /api/classes/{id}/course/sync",
];

pub(super) async fn time(watch: &mut Stopwatch, admin: &Api, class: &Class, _round: usize) -> Result<()> {
    let site = "https://lms.school.example";
    let settings = json!({
        "name": "Platform", "issuer": site, "client_id": "rapt", "deployments": ["1"], "makes_teachers": false,
        "authorization_url": site, "token_url": site, "keys_url": site, "site_url": site,
    });
    let adding = admin.send(Method::POST, "/api/school/lti-platforms", &settings);
    let platform: LtiPlatform = watch.time("POST /api/school/lti-platforms", adding).await?;
    watch.call(admin, "PUT /api/school/lti-platforms/{id}", platform.id, settings).await?;
    watch.call(admin, "POST /api/sign-on/lti/start", "", json!({ "iss": site, "login_hint": "7" })).await?;
    let paths = ["/api/sign-on", "/api/school/sign-on", "/api/sign-on/lti/keys", "/api/classes/{id}/course"];
    watch.get_each(admin, class.id, &paths).await?;
    watch.call(admin, "DELETE /api/school/lti-platforms/{id}", platform.id, Value::Null).await
}
