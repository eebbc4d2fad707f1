//! OpenID Connect providers, and the staff whom they vouch for.

use rapt_protocol::AccountId;
use rapt_protocol::sign_on::{OidcProviderId, OidcSettings};
use serde_json::{Value, json};
use sqlx::types::Json;

use crate::{Result, Store};

pub struct ProviderRow {
    pub id: OidcProviderId,
    pub settings: Json<OidcSettings>,
    pub client_secret: String,
    pub metadata: Value,
}

impl Store {
    pub async fn oidc_providers(&self) -> Result<Vec<ProviderRow>> {
        let rows = sqlx::query_as!(
            ProviderRow,
            r#"SELECT id, settings AS "settings: Json<OidcSettings>", client_secret, metadata
               FROM oidc_providers ORDER BY settings ->> 'name', id"#
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn save_oidc_provider(&self, provider: &ProviderRow) -> Result<()> {
        let save = sqlx::query!(
            "INSERT INTO oidc_providers VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET settings = $2, client_secret = $3, metadata = $4",
            provider.id.0,
            json!(provider.settings),
            provider.client_secret,
            provider.metadata,
        );
        save.execute(&self.pool).await?;
        Ok(())
    }

    /// Returns its name.
    pub async fn remove_oidc_provider(&self, id: OidcProviderId) -> Result<Option<String>> {
        let name = sqlx::query_scalar!(
            r#"DELETE FROM oidc_providers WHERE id = $1 RETURNING settings ->> 'name' AS "name!""#,
            id.0
        );
        Ok(name.fetch_optional(&self.pool).await?)
    }

    /// The account with this address. If there is only an invitation, it is taken up, and the account has no password.
    pub async fn account_or_invited(&self, email: &str, name: &str) -> Result<Option<AccountId>> {
        let id = sqlx::query_scalar!(
            r#"WITH invitation AS (DELETE FROM account_links WHERE email = $1 AND expires_at > now() RETURNING role),
               made AS (
                   INSERT INTO accounts (name, email, password_hash, role) SELECT $2, $1, '', role FROM invitation
                   ON CONFLICT DO NOTHING RETURNING id
               )
               SELECT id AS "id!" FROM accounts WHERE email = $1 UNION ALL SELECT id FROM made"#,
            email,
            name,
        );
        Ok(id.fetch_optional(&self.pool).await?.map(AccountId))
    }
}
