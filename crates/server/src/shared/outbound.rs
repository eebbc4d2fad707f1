//! The one way in which the server calls another host. Callers pass only addresses that an admin registered.

use std::sync::OnceLock;
use std::time::Duration;

use axum::http::Response;
use reqwest::{Client, RequestBuilder, redirect};
use url::Url;

use super::error::Failure;

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// For the whole call, body and all.
const CALL_TIME: Duration = Duration::from_secs(10);
const MAX_BODY: usize = 4 << 20;

/// No message holds the address, whose query may hold a secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OutboundError {
    #[error("it did not answer within {} s", CALL_TIME.as_secs())]
    TimedOut,
    #[error("its answer is over the limit of {MAX_BODY} bytes")]
    TooLarge,
    #[error("it could not be reached: {0}")]
    Unreachable(String),
}

impl From<reqwest::Error> for OutboundError {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() { Self::TimedOut } else { Self::Unreachable(root_cause(&error.without_url())) }
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// Made at the first call, so that a machine with no root certificates can still serve lessons.
#[derive(Default)]
pub(crate) struct Outbound(OnceLock<Result<Client, String>>);

impl Outbound {
    /// Any status is an answer. A redirect is returned and never followed, since nobody registered where it leads.
    pub async fn send(
        &self,
        build: impl FnOnce(&Client) -> RequestBuilder,
    ) -> Result<Response<Vec<u8>>, OutboundError> {
        let mut response = build(self.client()?).send().await?;
        let mut answer = Response::new(Vec::new());
        (*answer.status_mut(), *answer.headers_mut()) = (response.status(), std::mem::take(response.headers_mut()));
        while let Some(chunk) = response.chunk().await? {
            if answer.body().len() + chunk.len() > MAX_BODY {
                return Err(OutboundError::TooLarge);
            }
            answer.body_mut().extend_from_slice(&chunk);
        }
        Ok(answer)
    }

    fn client(&self) -> Result<&Client, OutboundError> {
        let client = self.0.get_or_init(|| {
            #[allow(deprecated, reason = "the other provider needs a C toolchain with CMake")]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let builder = Client::builder().no_proxy().redirect(redirect::Policy::none());
            let builder = builder.user_agent(concat!("rapt/", env!("CARGO_PKG_VERSION")));
            builder.connect_timeout(CONNECT_TIME).timeout(CALL_TIME).build().map_err(|error| root_cause(&error))
        });
        client.as_ref().map_err(|cause| OutboundError::Unreachable(cause.clone()))
    }
}

/// Checks an address as an admin registers it.
pub(crate) fn address(field: &str, text: &str) -> Result<Url, Failure> {
    let is_plain = |url: &Url| url.username().is_empty() && url.password().is_none() && url.fragment().is_none();
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url));
    url.filter(|url| url.as_str().len() <= 2000).ok_or_else(|| {
        Failure::invalid(field, "The address must start with https:// or http://, and hold no password or #.")
    })
}
