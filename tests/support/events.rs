//! A stream of server-sent events.

use http_body_util::BodyExt;
use rapt_client::{Api, Error, Method, Result};
use serde::de::DeserializeOwned;

pub struct EventStream {
    body: hyper::body::Incoming,
    unread: Vec<u8>,
}

impl EventStream {
    pub async fn open(api: &Api, path: &str) -> Result<Self> {
        let response = api.with_header("accept", "text/event-stream").request(Method::GET, path, Vec::new()).await?;
        let (status, body) = (response.status(), response.into_body());
        if !status.is_success() {
            let error = serde_json::from_slice(&body.collect().await.unwrap().to_bytes())?;
            return Err(Error::Refused { status: status.as_u16(), error });
        }
        Ok(Self { body, unread: Vec::new() })
    }

    /// The next event's data. Safe to cancel.
    pub async fn hear<T: DeserializeOwned>(&mut self) -> Result<T> {
        loop {
            while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                if let Some(data) = Vec::from_iter(self.unread.drain(..=end)).strip_prefix(b"data:") {
                    return Ok(serde_json::from_slice(data)?);
                }
            }
            let frame =
                self.body.frame().await.ok_or(Error::HungUp)?.map_err(|error| Error::Transport(error.into()))?;
            self.unread.extend(frame.into_data().unwrap_or_default());
        }
    }
}
