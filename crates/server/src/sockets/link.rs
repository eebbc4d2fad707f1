//! What the two sockets share: small buffers, pings, and giving up on a peer that is gone or does not read.

use std::time::Duration;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::SinkExt;
use rapt_protocol::HEARTBEAT;
use serde::Serialize;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, timeout};

use crate::shared::jobs::Jobs;
use crate::shared::prelude::*;

/// About two frames. The default of 128 KiB each way would be most of the server's memory.
const BUFFER: usize = 8 << 10;
const SILENCE: Duration = Duration::from_secs(30);
const SEND_TIME: Duration = Duration::from_secs(15);
const GOODBYE_TIME: Duration = Duration::from_secs(1);

pub(super) type Upgrade = std::result::Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

pub(super) fn accept<F>(
    jobs: &Jobs,
    upgrade: Upgrade,
    max_message: usize,
    run: impl FnOnce(Link) -> F + Send + 'static,
) -> Result<Response>
where
    F: Future<Output = ()> + Send,
{
    let upgrade = upgrade.map_err(|_| Failure::new(ErrorCode::Invalid, "This address takes only a WebSocket."))?;
    let upgrade = upgrade.read_buffer_size(BUFFER).write_buffer_size(BUFFER);
    let running = jobs.tasks.token();
    Ok(upgrade.max_message_size(max_message).max_frame_size(max_message).on_upgrade(async move |socket| {
        let period = HEARTBEAT - Duration::from_secs(1);
        let mut beat = interval_at(Instant::now() + period, period);
        beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        run(Link { socket, beat, heard_at: Instant::now() }).await;
        drop(running);
    }))
}

pub(super) fn json(message: &impl Serialize) -> Message {
    Message::text(serde_json::to_string(message).expect("it has no map keys that could fail"))
}

pub(super) fn ping() -> Message {
    Message::Ping(Default::default())
}

pub(super) struct Link {
    socket: WebSocket,
    beat: Interval,
    heard_at: Instant,
}

pub(super) enum Incoming {
    Text(axum::extract::ws::Utf8Bytes),
    Binary(axum::body::Bytes),
    /// It is time to send a ping.
    PingDue,
    /// A message too long to be read through, or a broken stream.
    Unreadable,
    Gone,
}

impl Link {
    /// Safe to cancel.
    pub(super) async fn hear(&mut self) -> Incoming {
        loop {
            let message = tokio::select! {
                message = self.socket.recv() => message,
                _ = self.beat.tick() => return if self.heard_at.elapsed() < SILENCE { Incoming::PingDue } else { Incoming::Gone },
            };
            self.heard_at = Instant::now();
            match message {
                Some(Ok(Message::Text(text))) => return Incoming::Text(text),
                Some(Ok(Message::Binary(bytes))) => return Incoming::Binary(bytes),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Close(_))) | None => return Incoming::Gone,
                Some(Err(_)) => return Incoming::Unreadable,
            }
        }
    }

    /// None if the peer is gone.
    pub(super) async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Option<()> {
        let sending = async {
            for message in messages {
                self.socket.feed(message).await?;
            }
            self.socket.flush().await
        };
        timeout(SEND_TIME, sending).await.ok()?.ok()
    }

    /// Reads on for a moment: hanging up on unread frames would reset the connection, and lose the last message.
    pub(super) async fn close(mut self, last: Option<Message>) {
        let goodbye = async {
            self.send(last.into_iter().chain([Message::Close(None)])).await;
            while let Some(Ok(_)) = self.socket.recv().await {}
        };
        let _ = timeout(GOODBYE_TIME, goodbye).await;
    }
}
