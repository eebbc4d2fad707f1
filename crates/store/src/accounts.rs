//! Staff accounts and their sessions.

use std::time::Duration;

use rapt_protocol::{Account, AccountId, Role};
use sqlx::PgExecutor;
use sqlx::types::Json;

use crate::{Result, Store, TokenHash, word};

pub struct NewAccountRow {
    pub name: String,
    /// In lower case.
    pub email: String,
    pub password_hash: String,
    pub role: Role,
}

impl NewAccountRow {
    pub(crate) async fn insert(self, executor: impl PgExecutor<'_>) -> Result<Option<Account>> {
        let Self { name, email, password_hash, role } = self;
        let id = sqlx::query_scalar!(
            "INSERT INTO accounts (name, email, password_hash, role) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING RETURNING id",
            name,
            email,
            password_hash,
            word(role),
        );
        Ok(id.fetch_optional(executor).await?.map(|id| Account { id: id.into(), name, email, role }))
    }
}

impl Store {
    /// None if the email address is taken.
    pub async fn add_account(&self, account: NewAccountRow) -> Result<Option<Account>> {
        account.insert(&self.pool).await
    }

    pub async fn accounts(&self) -> Result<Vec<Account>> {
        let rows =
            sqlx::query_scalar!(r#"SELECT to_jsonb(a) AS "a!: Json<Account>" FROM accounts a ORDER BY name, id"#);
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|account| account.0).collect())
    }

    /// The account and its password's hash.
    pub async fn credentials(&self, email: &str) -> Result<Option<(Account, String)>> {
        let row = sqlx::query!(
            r#"SELECT to_jsonb(a) AS "account!: Json<Account>", password_hash FROM accounts a WHERE email = $1"#,
            email
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| (row.account.0, row.password_hash)))
    }

    /// Also ends every session of the account but `keep`, and its links to learning platforms.
    pub async fn set_password(&self, account: AccountId, password_hash: &str, keep: &TokenHash) -> Result<()> {
        let change = sqlx::query!(
            "WITH ended AS (DELETE FROM sessions WHERE account_id = $1 AND token_hash <> $3),
                  unlinked AS (DELETE FROM lti_teachers WHERE account_id = $1),
                  unneeded AS (DELETE FROM account_links WHERE account_id = $1)
             UPDATE accounts SET password_hash = $2 WHERE id = $1",
            account.0,
            password_hash,
            keep,
        );
        change.execute(&self.pool).await?;
        Ok(())
    }

    /// None, with no session made, if the account is disabled.
    pub async fn add_session(
        &self,
        token: &TokenHash,
        account: AccountId,
        lifetime: Duration,
    ) -> Result<Option<Account>> {
        let account = sqlx::query_scalar!(
            r#"WITH account AS (UPDATE accounts SET signed_in_at = now() WHERE id = $2 AND NOT disabled RETURNING *),
                    session AS (INSERT INTO sessions SELECT $1, id, now() + make_interval(secs => $3) FROM account)
               SELECT to_jsonb(a) AS "a!: Json<Account>" FROM account a"#,
            token,
            account.0,
            lifetime.as_secs_f64(),
        );
        Ok(account.fetch_optional(&self.pool).await?.map(|account| account.0))
    }

    pub async fn session_account(&self, token: &TokenHash) -> Result<Option<Account>> {
        let row = sqlx::query_scalar!(
            r#"SELECT to_jsonb(a) AS "a!: Json<Account>" FROM sessions JOIN accounts a ON a.id = account_id
               WHERE token_hash = $1 AND expires_at > now() AND NOT disabled"#,
            token
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|account| account.0))
    }

    pub async fn end_session(&self, token: &TokenHash) -> Result<()> {
        sqlx::query!("DELETE FROM sessions WHERE token_hash = $1", token).execute(&self.pool).await?;
        Ok(())
    }
}
