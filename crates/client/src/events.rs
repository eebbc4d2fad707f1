//! A stream of server-sent events.

use http_body_util::BodyExt;
use hyper::body::Incoming;
use serde::de::DeserializeOwned;

use crate::{Error, Result, transport};

pub struct EventStream {
    pub(crate) body: Incoming,
    pub(crate) unread: Vec<u8>,
}

impl EventStream {
    /// The next event's data. Safe to cancel.
    pub async fn hear<T: DeserializeOwned>(&mut self) -> Result<T> {
        loop {
            while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                if let Some(data) = Vec::from_iter(self.unread.drain(..=end)).strip_prefix(b"data:") {
                    return Ok(serde_json::from_slice(data)?);
                }
            }
            let frame = self.body.frame().await.ok_or(Error::HungUp)?.map_err(transport)?;
            self.unread.extend(frame.into_data().unwrap_or_default());
        }
    }
}
