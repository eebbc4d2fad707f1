//! LTI platforms, their instructors, our key, and the launches that have been used.

use rapt_protocol::AccountId;
use rapt_protocol::sign_on::{LtiPlatform, LtiPlatformId, LtiSettings};
use serde_json::json;
use sqlx::types::Json;

use crate::{Result, Store};

impl Store {
    pub async fn lti_platforms(&self) -> Result<Vec<LtiPlatform>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(p) AS "p!: Json<LtiPlatform>" FROM lti_platforms p ORDER BY settings ->> 'name', id"#
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|platform| platform.0).collect())
    }

    /// False if another platform has its issuer and client id.
    pub async fn save_lti_platform(&self, id: LtiPlatformId, settings: &LtiSettings) -> Result<bool> {
        let save = sqlx::query!(
            "INSERT INTO lti_platforms VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET settings = $2",
            id.0,
            json!(settings)
        );
        match save.execute(&self.pool).await {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
            outcome => Ok(outcome.map(|_| true)?),
        }
    }

    /// Returns its name. Its classes and teachers stay.
    pub async fn remove_lti_platform(&self, id: LtiPlatformId) -> Result<Option<String>> {
        let name = sqlx::query_scalar!(
            r#"DELETE FROM lti_platforms WHERE id = $1 RETURNING settings ->> 'name' AS "name!""#,
            id.0
        );
        Ok(name.fetch_optional(&self.pool).await?)
    }

    pub async fn lti_key(&self) -> Result<Option<Vec<u8>>> {
        Ok(sqlx::query_scalar!("SELECT private_key FROM lti_key").fetch_optional(&self.pool).await?)
    }

    /// The first key stays.
    pub async fn offer_lti_key(&self, private_key: &[u8]) -> Result<()> {
        let insert = sqlx::query!("INSERT INTO lti_key (private_key) VALUES ($1) ON CONFLICT DO NOTHING", private_key);
        insert.execute(&self.pool).await?;
        Ok(())
    }

    /// False if it has been used. `expires` is in seconds since 1970.
    pub async fn use_lti_nonce(&self, nonce: &str, expires: f64) -> Result<bool> {
        let insert = sqlx::query!(
            "WITH expired AS (
                 DELETE FROM lti_used_nonces WHERE nonce IN (
                     SELECT nonce FROM lti_used_nonces WHERE expires_at < now() - interval '1 hour' FOR UPDATE SKIP LOCKED
                 )
             )
             INSERT INTO lti_used_nonces VALUES ($1, to_timestamp($2)) ON CONFLICT DO NOTHING",
            nonce,
            expires,
        );
        Ok(insert.execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn lti_teacher(&self, platform: LtiPlatformId, subject: &str) -> Result<Option<AccountId>> {
        let id = sqlx::query_scalar!(
            "SELECT account_id FROM lti_teachers WHERE (platform_id, subject) = ($1, $2)",
            platform.0,
            subject
        );
        Ok(id.fetch_optional(&self.pool).await?.map(AccountId))
    }

    pub async fn link_lti_teacher(&self, platform: LtiPlatformId, subject: &str, account: AccountId) -> Result<()> {
        let insert = sqlx::query!(
            "INSERT INTO lti_teachers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            platform.0,
            subject,
            account.0
        );
        insert.execute(&self.pool).await?;
        Ok(())
    }
}
