//! Calls webhooks, signed as the Standard Webhooks specification says. Each has its own queue, so none holds up another.

use std::collections::HashMap;
use std::time::Duration;

use axum::http::header;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use chrono::{TimeDelta, Utc};
use hmac::{Hmac, KeyInit, Mac};
use rapt_policy::Released;
use rapt_protocol::problems::{TutorSignal, WebhookId};
use rapt_store::problems::WebhookTarget;
use sha2::Sha256;
use tokio::sync::mpsc;
use uuid::Uuid;

use super::BATCH;
use crate::problems::Problems;
use crate::shared::live::Signals;

/// Before the first try, and before each further one.
const PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(4)];
/// By then the problem is over, and the student may have been erased.
const TOO_OLD: TimeDelta = TimeDelta::seconds(60);

#[derive(Default)]
pub(crate) struct WebhookQueues(HashMap<WebhookId, mpsc::Sender<Released<TutorSignal>>>);

impl WebhookQueues {
    /// A full queue drops the new signal.
    pub fn enqueue(&mut self, area: &Problems, targets: Vec<WebhookTarget>, signals: &[Released<TutorSignal>]) {
        self.0.retain(|id, _| targets.iter().any(|target| target.id == *id));
        for target in targets {
            let queue = self.0.entry(target.id).or_insert_with(|| {
                let (queue, waiting) = mpsc::channel(Signals::CAPACITY);
                area.jobs.spawn(deliver(area.clone(), target, waiting));
                queue
            });
            signals.iter().for_each(|signal| drop(queue.try_send(signal.clone())));
        }
    }
}

async fn deliver(area: Problems, target: WebhookTarget, mut waiting: mpsc::Receiver<Released<TutorSignal>>) {
    let mut batch = Vec::new();
    while waiting.recv_many(&mut batch, BATCH).await > 0 {
        let fresh: Vec<_> = batch.drain(..).filter(|signal| Utc::now() - signal.time < TOO_OLD).collect();
        let (id, body) = (Uuid::new_v4().to_string(), serde_json::json!(fresh).to_string());
        for pause in PAUSES.into_iter().filter(|_| !fresh.is_empty()) {
            tokio::time::sleep(pause).await;
            if waiting.is_closed() {
                return;
            }
            let failure = call(&area, &target, &id, &body).await.err();
            match area.store.note_delivery(target.id, failure.as_deref()).await {
                Ok(false) => return,
                _ if failure.is_none() => break,
                _ => {}
            }
        }
    }
}

async fn call(area: &Problems, target: &WebhookTarget, id: &str, body: &str) -> Result<(), String> {
    let time = Utc::now().timestamp();
    let mac = Hmac::<Sha256>::new_from_slice(&target.secret).expect("HMAC takes a key of any length");
    let signature = BASE64.encode(mac.chain_update(format!("{id}.{time}.{body}")).finalize().into_bytes());
    let answer = area.outbound.send(|client| {
        let request = client.post(&target.url).header(header::CONTENT_TYPE, "application/json").body(body.to_owned());
        let request = request.header("webhook-id", id).header("webhook-timestamp", time);
        request.header("webhook-signature", format!("v1,{signature}"))
    });
    match answer.await.map(|answer| answer.status()) {
        Ok(status) if status.is_success() => Ok(()),
        Ok(status) => Err(format!("Failed: it answered {}.", status.as_u16())),
        Err(error) => Err(format!("Failed: {error}.")),
    }
}
