//! What the server asks of an OpenID Connect provider. A fault is a clause that names the cause.

use axum::http::header::ACCEPT;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::key_sets::json_of;
use crate::shared::outbound::Outbound;

const JSON: &str = "application/json";

/// The parts of its discovery document that are used.
#[derive(Serialize, Deserialize)]
pub(super) struct Metadata {
    pub issuer: String,
    pub authorization_endpoint: Url,
    token_endpoint: Option<Url>,
    userinfo_endpoint: Option<Url>,
    pub jwks_uri: Url,
    pub id_token_signing_alg_values_supported: Vec<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct Tokens {
    pub access_token: String,
    pub id_token: Option<String>,
}

async fn get<T: DeserializeOwned>(outbound: &Outbound, url: &str, bearer: Option<&str>) -> Result<T, String> {
    let answer =
        outbound.send(|it| bearer.iter().fold(it.get(url).header(ACCEPT, JSON), |get, it| get.bearer_auth(it)));
    json_of(answer.await.map_err(|error| error.to_string())?).map(|(_, body)| body)
}

impl Metadata {
    pub async fn discover(outbound: &Outbound, issuer: &str) -> Result<Self, String> {
        let url = format!("{}/.well-known/openid-configuration", issuer.strip_suffix('/').unwrap_or(issuer));
        let metadata: Self = get(outbound, &url, None).await?;
        if metadata.issuer == issuer { Ok(metadata) } else { Err(format!("it calls itself {:.200}", metadata.issuer)) }
    }

    pub fn called_by_the_server(&self) -> impl Iterator<Item = &Url> {
        [&self.jwks_uri].into_iter().chain(&self.token_endpoint).chain(&self.userinfo_endpoint)
    }

    pub async fn check_keys(&self, outbound: &Outbound) -> Result<(), String> {
        let set: Value =
            get(outbound, self.jwks_uri.as_str(), None).await.map_err(|it| format!("asked for keys, {it}"))?;
        set["keys"].is_array().then_some(()).ok_or("it publishes no keys".into())
    }

    /// `client` is our id and our secret.
    pub async fn exchange(
        &self,
        outbound: &Outbound,
        client: [&str; 2],
        form: &[(&str, &str)],
    ) -> Result<Tokens, String> {
        let url = self.token_endpoint.as_ref().ok_or("it has no token endpoint")?;
        let methods = self.token_endpoint_auth_methods_supported.as_ref();
        let answer = outbound.send(|it| {
            let post = it.post(url.clone()).header(ACCEPT, JSON);
            if methods.is_none_or(|methods| methods.iter().any(|it| it == "client_secret_basic")) {
                // OAuth has both encoded once more than HTTP does.
                let [id, secret] = client.map(|it| form_urlencoded::byte_serialize(it.as_bytes()).collect::<String>());
                post.basic_auth(id, Some(secret)).form(form)
            } else {
                post.form(&[form, &[("client_id", client[0]), ("client_secret", client[1])]].concat())
            }
        });
        let answer = answer.await.map_err(|error| error.to_string())?;
        match serde_json::from_slice::<Value>(answer.body()).unwrap_or_default()["error"].as_str() {
            Some(code) => Err(format!("{code:.100}")),
            None => json_of(answer).map(|(_, tokens)| tokens),
        }
    }

    pub async fn user_info<T: DeserializeOwned>(&self, outbound: &Outbound, access_token: &str) -> Result<T, String> {
        let url = self.userinfo_endpoint.as_ref().ok_or("it sent no email address")?;
        get(outbound, url.as_str(), Some(access_token)).await
    }
}
