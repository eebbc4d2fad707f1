//! API tokens.

use rapt_protocol::admin::{ApiToken, ApiTokenId, TokenScope};
use rapt_protocol::{Account, AccountId, ClassId};
use sqlx::types::Json;

use crate::{Result, Store, TokenHash, word};

pub struct NewTokenRow {
    pub hash: TokenHash,
    pub account: AccountId,
    pub name: String,
    pub scope: TokenScope,
    pub classes: Vec<ClassId>,
    pub days: Option<u16>,
}

pub struct TokenHolder {
    pub account: Account,
    pub token_name: String,
    pub scope: TokenScope,
    /// A tutor token's classes, less those that its teacher has left.
    pub classes: Vec<ClassId>,
}

impl Store {
    /// None, with nothing made, if a class is one that the account may not open to a tutor.
    pub async fn add_token(&self, token: NewTokenRow) -> Result<Option<ApiTokenId>> {
        let id = sqlx::query_scalar!(
            "WITH allowed AS (
                 SELECT c.id FROM classes c, accounts a WHERE c.id = ANY ($6) AND a.id = $2 AND (role = 'admin'
                     OR EXISTS (SELECT FROM class_teachers WHERE (class_id, account_id) = (c.id, a.id)))
             ), token AS (
                 INSERT INTO api_tokens (token_hash, account_id, name, scope, expires_at)
                 SELECT $1, $2, $3, $4, now() + make_interval(days => $5) WHERE $6 <@ ARRAY(SELECT id FROM allowed)
                 RETURNING id
             ), classes AS (INSERT INTO api_token_classes SELECT token.id, allowed.id FROM token, allowed)
             SELECT id FROM token",
            &token.hash,
            token.account.0,
            token.name,
            word(token.scope),
            token.days.map(i32::from),
            &token.classes.iter().map(|class| class.0).collect::<Vec<_>>(),
        );
        Ok(id.fetch_optional(&self.pool).await?.map(ApiTokenId))
    }

    /// One account's, or everybody's.
    pub async fn tokens(&self, account: Option<AccountId>) -> Result<Vec<ApiToken>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(t) || jsonb_build_object('account_name', a.name, 'classes', ARRAY(
                   SELECT jsonb_build_object('id', c.id, 'name', c.name)
                   FROM api_token_classes JOIN classes c ON c.id = class_id WHERE token_id = t.id ORDER BY c.name
               )) AS "t!: Json<ApiToken>"
               FROM api_tokens t JOIN accounts a ON a.id = account_id
               WHERE a.id = coalesce($1, a.id) ORDER BY made_at DESC"#,
            account.map(|account| account.0)
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|token| token.0).collect())
    }

    /// Returns its name, or None if there is no such token of that account's.
    pub async fn revoke_token(&self, id: ApiTokenId, account: Option<AccountId>) -> Result<Option<String>> {
        let name = sqlx::query_scalar!(
            "DELETE FROM api_tokens WHERE id = $1 AND account_id = coalesce($2, account_id) RETURNING name",
            id.0,
            account.map(|account| account.0),
        );
        Ok(name.fetch_optional(&self.pool).await?)
    }

    /// Notes the use.
    pub async fn token_holder(&self, token: &TokenHash) -> Result<Option<TokenHolder>> {
        let row = sqlx::query!(
            r#"WITH found AS (
                   SELECT t.id, t.name, to_jsonb(scope) AS scope, to_jsonb(a) AS account, ARRAY(
                       SELECT class_id FROM api_token_classes c WHERE token_id = t.id AND (role = 'admin'
                           OR EXISTS (SELECT FROM class_teachers WHERE (class_id, account_id) = (c.class_id, a.id)))
                   ) AS classes
                   FROM api_tokens t JOIN accounts a ON a.id = account_id
                   WHERE token_hash = $1 AND NOT disabled AND coalesce(expires_at > now(), true)
               ), used AS (
                   UPDATE api_tokens SET used_at = now()
                   WHERE id = (SELECT id FROM found) AND coalesce(used_at < now() - interval '1 minute', true)
               )
               SELECT name, scope AS "scope!: Json<TokenScope>", account AS "account!: Json<Account>",
                   classes AS "classes!"
               FROM found"#,
            token
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| TokenHolder {
            account: row.account.0,
            token_name: row.name,
            scope: row.scope.0,
            classes: row.classes.into_iter().map(ClassId).collect(),
        }))
    }
}
