//! The addresses that an admin has allowed the server to call.

use rapt_protocol::problems::{Webhook, WebhookId};

use crate::{Result, Store};

pub struct WebhookTarget {
    pub id: WebhookId,
    pub url: String,
    pub secret: Vec<u8>,
}

impl Store {
    pub async fn webhooks(&self) -> Result<Vec<Webhook>> {
        let rows = sqlx::query_as!(Webhook, "SELECT id, url, tried_at, failure FROM webhooks ORDER BY created_at");
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn webhook_targets(&self) -> Result<Vec<WebhookTarget>> {
        Ok(sqlx::query_as!(WebhookTarget, "SELECT id, url, secret FROM webhooks").fetch_all(&self.pool).await?)
    }

    /// None if there are `most` already.
    pub async fn add_webhook(&self, url: &str, secret: &[u8], most: i64) -> Result<Option<WebhookId>> {
        let insert = sqlx::query_scalar!(
            "INSERT INTO webhooks (url, secret) SELECT $1, $2 WHERE (SELECT count(*) FROM webhooks) < $3 RETURNING id",
            url,
            secret,
            most,
        );
        Ok(insert.fetch_optional(&self.pool).await?.map(WebhookId))
    }

    /// False if there is no such webhook.
    pub async fn delete_webhook(&self, id: WebhookId) -> Result<bool> {
        Ok(sqlx::query!("DELETE FROM webhooks WHERE id = $1", id.0).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// False if the webhook has been removed.
    pub async fn note_delivery(&self, id: WebhookId, failure: Option<&str>) -> Result<bool> {
        let update = sqlx::query!("UPDATE webhooks SET tried_at = now(), failure = $2 WHERE id = $1", id.0, failure);
        Ok(update.execute(&self.pool).await?.rows_affected() > 0)
    }
}
