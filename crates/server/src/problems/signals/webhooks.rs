//! An admin's list of the addresses that the server may call.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use rapt_protocol::problems::{AddedWebhook, NewWebhook, Webhook, WebhookId};

use crate::shared::outbound;
use crate::shared::prelude::*;

const MOST: i64 = 20;

pub async fn list_webhooks(State(store): State<Store>, _: Admin) -> Result<Json<Vec<Webhook>>> {
    Ok(Json(store.webhooks().await?))
}

pub async fn add_webhook(
    State(store): State<Store>,
    _: Admin,
    Body(body): Body<NewWebhook>,
) -> Result<(StatusCode, Json<AddedWebhook>)> {
    let (url, secret) = (outbound::address("url", &body.url)?, secrets::random::<32>());
    let full = || Failure::new(ErrorCode::Conflict, format!("The school has reached its limit of {MOST} webhooks."));
    let id = store.add_webhook(url.as_str(), &secret, MOST).await?.ok_or_else(full)?;
    Ok((StatusCode::CREATED, Json(AddedWebhook { id, secret: format!("whsec_{}", BASE64.encode(secret)) })))
}

pub async fn delete_webhook(State(store): State<Store>, _: Admin, Param(id): Param<WebhookId>) -> Result<StatusCode> {
    store.delete_webhook(id).await?.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Failure::not_found("webhook"))
}
