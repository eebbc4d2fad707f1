//! One try at signing in. Its state, nonce and PKCE verifier are hashes of a secret that only the browser keeps.
//!
//! So an answer is good only in the browser that asked, with no cookie, and any server can check it with nothing stored.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use rapt_protocol::sign_on::SignOnDeparture;
use url::Url;
use uuid::Uuid;

use crate::shared::prelude::*;

pub(super) struct Attempt {
    /// The provider or the platform.
    pub with: Uuid,
    secret: String,
}

impl Attempt {
    pub fn new(with: Uuid) -> Self {
        Self { with, secret: format!("{with}.{}", secrets::new_token()) }
    }

    pub fn resume(secret: String, state: &str) -> Result<Self> {
        let with = secret.split_once('.').and_then(|(id, _)| id.parse().ok());
        let attempt = with.map(|with| Self { with, secret }).filter(|attempt| attempt.state() == state);
        attempt.ok_or_else(|| Failure::invalid("state", "This sign-in was not started in this browser. Start again."))
    }

    pub fn state(&self) -> String {
        self.derive("state")
    }

    pub fn nonce(&self) -> String {
        self.derive("nonce")
    }

    pub fn verifier(&self) -> String {
        self.derive("verifier")
    }

    pub fn challenge(&self) -> String {
        BASE64.encode(secrets::hash(&self.verifier()))
    }

    pub fn depart(self, url: Url) -> SignOnDeparture {
        SignOnDeparture { url: url.into(), state: self.state(), attempt: self.secret }
    }

    fn derive(&self, purpose: &str) -> String {
        BASE64.encode(secrets::hash(&format!("{purpose} {}", self.secret)))
    }
}
