//! The public keys of providers and platforms, kept so that a class that signs in at once makes one request.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::shared::outbound::Outbound;
use crate::shared::prelude::*;

const LIFETIME: Duration = Duration::from_secs(600);
/// An unknown key may be a new one, but anybody can send a token that names one.
const LEAST_PAUSE: Duration = Duration::from_secs(2);

type Fetched = Option<(Instant, std::result::Result<Value, String>)>;

/// By address. Only an admin adds addresses, so it stays small.
#[derive(Default)]
pub(crate) struct KeySets(parking_lot::Mutex<HashMap<String, Arc<tokio::sync::Mutex<Fetched>>>>);

impl KeySets {
    /// The set at `url`, fetched anew if it lacks the key that `token` names.
    pub(super) async fn for_token(&self, outbound: &Outbound, url: &str, token: &str) -> Result<Value> {
        let wanted = jsonwebtoken::decode_header(token).ok().and_then(|header| header.kid);
        let has_key = |set: &Value| {
            let mut keys = set["keys"].as_array().into_iter().flatten();
            keys.any(|key| wanted.is_none() || key["kid"].as_str() == wanted.as_deref())
        };
        let slot = self.0.lock().entry(url.to_owned()).or_default().clone();
        let mut slot = slot.lock().await;
        slot.take_if(|(at, set)| at.elapsed() > if set.as_ref().is_ok_and(has_key) { LIFETIME } else { LEAST_PAUSE });
        let (_, set) = match &mut *slot {
            Some(fetched) => fetched,
            empty => {
                let set = fetch(outbound, url).await;
                empty.insert((Instant::now(), set))
            }
        };
        set.clone().map_err(|cause| {
            Failure::new(ErrorCode::Conflict, format!("The keys that check this sign-in could not be read: {cause}."))
        })
    }
}

async fn fetch(outbound: &Outbound, url: &str) -> std::result::Result<Value, String> {
    json_of(outbound.send(|client| client.get(url)).await.map_err(|error| error.to_string())?).map(|(_, set)| set)
}

/// The body of a successful answer, with its headers. A fault never quotes the body, which may hold names.
pub(super) fn json_of<T: DeserializeOwned>(
    answer: axum::http::Response<Vec<u8>>,
) -> std::result::Result<(axum::http::HeaderMap, T), String> {
    let (head, body) = answer.into_parts();
    if !head.status.is_success() {
        return Err(format!("it answered {}", head.status));
    }
    Ok((head.headers, serde_json::from_slice(&body).map_err(|_| "its answer is not of the expected form")?))
}
