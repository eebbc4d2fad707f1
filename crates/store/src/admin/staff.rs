//! What an admin does to accounts. The school always keeps an admin who can sign in, and each class a teacher.

use rapt_protocol::AccountId;
use rapt_protocol::admin::{AccountChange, StaffMember};
use sqlx::PgTransaction;
use sqlx::types::Json;

use crate::{Result, Store, word};

#[derive(Debug, PartialEq)]
pub enum AccountRefusal {
    NoSuchAccount,
    EmailTaken,
    LastAdmin,
    /// Of this many classes.
    OnlyTeacher(i64),
    NoSuccessor,
}

type Outcome<T> = Result<std::result::Result<T, AccountRefusal>>;

async fn commit_if_an_admin_is_left<T>(mut transaction: PgTransaction<'_>, done: T) -> Outcome<T> {
    let admin = sqlx::query!("SELECT id FROM accounts WHERE role = 'admin' AND NOT disabled LIMIT 1");
    if admin.fetch_optional(&mut *transaction).await?.is_none() {
        return Ok(Err(AccountRefusal::LastAdmin));
    }
    transaction.commit().await?;
    Ok(Ok(done))
}

impl Store {
    /// One at a time, so that two admins cannot each remove the other.
    pub(super) async fn begin_account_change(&self) -> Result<PgTransaction<'static>> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query!("SELECT FROM installation FOR UPDATE").execute(&mut *transaction).await?;
        Ok(transaction)
    }

    /// All, or only the one named.
    pub async fn staff(&self, only: Option<AccountId>) -> Result<Vec<StaffMember>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(a) || jsonb_build_object('classes', (SELECT count(*) FROM class_teachers WHERE account_id = id))
                   AS "a!: Json<StaffMember>"
               FROM accounts a WHERE id = coalesce($1, id) ORDER BY disabled, name, id"#,
            only.map(|account| account.0)
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    pub async fn change_account(&self, id: AccountId, change: &AccountChange) -> Outcome<()> {
        let mut transaction = self.begin_account_change().await?;
        // The links that an admin made would otherwise let them back in as one.
        let update = sqlx::query!(
            "WITH account AS (
                 UPDATE accounts SET name = coalesce($2, name), email = coalesce($3, email), role = coalesce($4, role),
                     disabled = coalesce($5, disabled)
                 WHERE id = $1 RETURNING *
             ), sessions AS (DELETE FROM sessions WHERE account_id = $1 AND $5),
             unlinked AS (DELETE FROM lti_teachers WHERE account_id = $1 AND $5),
             tokens AS (DELETE FROM api_tokens WHERE account_id = $1 AND ($5 OR scope = 'admin' AND $4 = 'teacher')),
             links AS (DELETE FROM account_links WHERE account_id = $1 AND $5 OR made_by = $1 AND ($5 OR $4 = 'teacher'))
             SELECT id FROM account",
            id.0,
            change.name,
            change.email,
            change.role.and_then(word),
            change.disabled,
        );
        match update.fetch_optional(&mut *transaction).await {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(Err(AccountRefusal::EmailTaken)),
            Err(error) => Err(error.into()),
            Ok(None) => Ok(Err(AccountRefusal::NoSuchAccount)),
            Ok(Some(_)) => commit_if_an_admin_is_left(transaction, ()).await,
        }
    }

    /// Returns its address.
    pub async fn remove_account(&self, id: AccountId) -> Outcome<String> {
        let mut transaction = self.begin_account_change().await?;
        let orphans = sqlx::query_scalar!(
            r#"WITH left_classes AS (DELETE FROM class_teachers WHERE account_id = $1 RETURNING class_id)
               SELECT count(*) AS "n!" FROM left_classes l
               WHERE NOT EXISTS (
                   SELECT FROM class_teachers JOIN accounts ON id = account_id
                   WHERE class_id = l.class_id AND id <> $1 AND NOT disabled
               )"#,
            id.0
        );
        if let orphans @ 1.. = orphans.fetch_one(&mut *transaction).await? {
            return Ok(Err(AccountRefusal::OnlyTeacher(orphans)));
        }
        let email = sqlx::query_scalar!("DELETE FROM accounts WHERE id = $1 RETURNING email", id.0);
        match email.fetch_optional(&mut *transaction).await? {
            Some(email) => commit_if_an_admin_is_left(transaction, email).await,
            None => Ok(Err(AccountRefusal::NoSuchAccount)),
        }
    }

    /// Returns the successor's address.
    pub async fn hand_over_classes(&self, from: AccountId, to: AccountId) -> Outcome<String> {
        let mut transaction = self.begin_account_change().await?;
        let successor = sqlx::query_scalar!(
            "WITH successor AS (SELECT id, email FROM accounts WHERE id = $2 AND id <> $1 AND NOT disabled),
             given AS (DELETE FROM class_teachers WHERE account_id = $1 AND EXISTS (SELECT FROM successor) RETURNING class_id),
             taken AS (INSERT INTO class_teachers SELECT class_id, $2 FROM given ON CONFLICT DO NOTHING)
             SELECT email FROM successor",
            from.0,
            to.0,
        );
        let successor = successor.fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(successor.ok_or(AccountRefusal::NoSuccessor))
    }
}
