//! One-time links, by which somebody makes their account or chooses a new password.

use std::time::Duration;

use chrono::{DateTime, Utc};
use rapt_protocol::admin::{LinkPurpose, StaffInvitation, StaffInvitationId};
use rapt_protocol::{Account, AccountId, Role};
use sqlx::types::Json;

use crate::{NewAccountRow, Result, Store, TokenHash, word};

pub enum LinkFor<'a> {
    Invitation { email: &'a str, role: Role },
    Reset(AccountId),
}

impl Store {
    /// Replaces any earlier link for the same. Returns when it expires, or None if an invited address has an account
    /// or the account to reset is disabled.
    pub async fn add_account_link(
        &self,
        token: &TokenHash,
        purpose: LinkFor<'_>,
        made_by: Option<AccountId>,
        lifetime: Duration,
    ) -> Result<Option<DateTime<Utc>>> {
        let (account, email, role) = match purpose {
            LinkFor::Invitation { email, role } => (None, Some(email), word(role)),
            LinkFor::Reset(account) => (Some(account.0), None, None),
        };
        let mut transaction = self.begin_account_change().await?;
        let earlier = sqlx::query!("DELETE FROM account_links WHERE account_id = $1 OR email = $2", account, email);
        earlier.execute(&mut *transaction).await?;
        let insert = sqlx::query_scalar!(
            "INSERT INTO account_links (token_hash, account_id, email, role, made_by, expires_at)
             SELECT $1, $2, $3, $4, $5, now() + make_interval(secs => $6)
             WHERE EXISTS (SELECT FROM accounts WHERE id = $2 AND NOT disabled)
                 OR $2 IS NULL AND NOT EXISTS (SELECT FROM accounts WHERE email = $3)
             RETURNING expires_at",
            token,
            account,
            email,
            role,
            made_by.map(|account| account.0),
            lifetime.as_secs_f64(),
        );
        let expiry = insert.fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(expiry)
    }

    pub async fn staff_invitations(&self) -> Result<Vec<StaffInvitation>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(l) AS "l!: Json<StaffInvitation>" FROM account_links l
               WHERE email NOT IN (SELECT email FROM accounts) AND expires_at > now() ORDER BY email"#
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    /// Returns the address that it was for.
    pub async fn withdraw_invitation(&self, id: StaffInvitationId) -> Result<Option<String>> {
        let email = sqlx::query_scalar!("DELETE FROM account_links WHERE id = $1 RETURNING email", id.0);
        Ok(email.fetch_optional(&self.pool).await?.flatten())
    }

    pub async fn link_purpose(&self, token: &TokenHash) -> Result<Option<LinkPurpose>> {
        let row = sqlx::query_as!(
            LinkPurpose,
            r#"SELECT s.name AS school_name, coalesce(l.email, a.email) AS "email!", a.id IS NULL AS "new_account!"
               FROM school s, account_links l LEFT JOIN accounts a ON a.id = account_id
               WHERE token_hash = $1 AND expires_at > now()"#,
            token
        );
        Ok(row.fetch_optional(&self.pool).await?)
    }

    /// A reset ends all the account's sessions. None if the link does not work, or its address has since got an account.
    pub async fn use_account_link(
        &self,
        token: &TokenHash,
        name: String,
        password_hash: String,
    ) -> Result<Option<Account>> {
        let mut transaction = self.begin_account_change().await?;
        let link = sqlx::query!(
            r#"DELETE FROM account_links WHERE token_hash = $1 AND expires_at > now()
               RETURNING account_id, email, to_jsonb(role) AS "role: Json<Role>""#,
            token
        );
        let Some(link) = link.fetch_optional(&mut *transaction).await? else { return Ok(None) };
        let account = if let Some((email, Json(role))) = link.email.zip(link.role) {
            NewAccountRow { name, email, password_hash, role }.insert(&mut *transaction).await?
        } else {
            let reset = sqlx::query_scalar!(
                r#"WITH ended AS (DELETE FROM sessions WHERE account_id = $1),
                        unlinked AS (DELETE FROM lti_teachers WHERE account_id = $1)
                   UPDATE accounts a SET password_hash = $2 WHERE id = $1 RETURNING to_jsonb(a) AS "a!: Json<Account>""#,
                link.account_id,
                password_hash,
            );
            reset.fetch_optional(&mut *transaction).await?.map(|account| account.0)
        };
        transaction.commit().await?;
        Ok(account)
    }
}
