//! A WebSocket that carries JSON.

use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::{Api, Error, Result, transport};

pub struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// Every text received, once a test has set it to `Some`.
    pub transcript: Option<String>,
}

impl Socket {
    pub async fn open(api: &Api, path: &str) -> Result<Self> {
        let url = format!("{}{path}", api.origin.replacen("http", "ws", 1));
        let mut request = url.into_client_request().map_err(transport)?;
        request.headers_mut().extend(api.headers.clone());
        let config = WebSocketConfig::default().read_buffer_size(4096);
        match connect_async_with_config(request, Some(config), true).await {
            Ok((stream, _)) => Ok(Self { stream, transcript: None }),
            Err(tungstenite::Error::Http(answer)) => {
                let error = serde_json::from_slice(answer.body().as_deref().unwrap_or_default())?;
                Err(Error::Refused { status: answer.status().as_u16(), error })
            }
            Err(error) => Err(transport(error)),
        }
    }

    pub async fn say(&mut self, message: impl Serialize) -> Result<()> {
        self.stream.send(Message::text(serde_json::to_string(&message)?)).await.map_err(transport)
    }

    pub async fn send_bytes(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.stream.send(Message::binary(bytes)).await.map_err(transport)
    }

    /// Safe to cancel.
    pub async fn hear<T: DeserializeOwned>(&mut self) -> Result<T> {
        loop {
            match self.stream.next().await.ok_or(Error::HungUp)?.map_err(transport)? {
                Message::Text(text) => {
                    self.transcript.iter_mut().for_each(|transcript| transcript.push_str(&text));
                    return Ok(serde_json::from_str(&text)?);
                }
                Message::Close(_) => return Err(Error::HungUp),
                _ => {}
            }
        }
    }
}
