//! Who teaches which class.

use rapt_protocol::admin::SchoolClass;
use rapt_protocol::{AccountId, ClassId};
use sqlx::types::Json;

use crate::{Result, Store};

impl Store {
    /// All, or only the one named.
    pub async fn school_classes(&self, only: Option<ClassId>) -> Result<Vec<SchoolClass>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT jsonb_build_object('id', id, 'name', name,
                   'students', (SELECT count(*) FROM students WHERE class_id = c.id AND merged_into IS NULL),
                   'teachers', ARRAY(
                       SELECT jsonb_build_object('id', id, 'name', name, 'email', email)
                       FROM class_teachers JOIN accounts ON id = account_id WHERE class_id = c.id ORDER BY name, id
                   )) AS "c!: Json<SchoolClass>"
               FROM classes c WHERE id = coalesce($1, id) ORDER BY name, id"#,
            only.map(|class| class.0)
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    /// False if no account that can sign in has that address.
    pub async fn add_teacher(&self, class: ClassId, email: &str) -> Result<bool> {
        let found = sqlx::query_scalar!(
            "WITH account AS (SELECT id FROM accounts WHERE email = $2 AND NOT disabled),
             added AS (INSERT INTO class_teachers SELECT $1, id FROM account ON CONFLICT DO NOTHING)
             SELECT id FROM account",
            class.0,
            email,
        );
        Ok(found.fetch_optional(&self.pool).await?.is_some())
    }

    /// False, with nothing changed, if the class would be left without one who can sign in.
    pub async fn remove_teacher(&self, class: ClassId, account: AccountId) -> Result<bool> {
        let mut transaction = self.begin_account_change().await?;
        let other = sqlx::query_scalar!(
            "WITH other AS (
                 SELECT account_id FROM class_teachers JOIN accounts ON id = account_id
                 WHERE class_id = $1 AND id <> $2 AND NOT disabled LIMIT 1
             ),
             removed AS (DELETE FROM class_teachers WHERE (class_id, account_id) = ($1, $2) AND EXISTS (SELECT FROM other))
             SELECT account_id FROM other",
            class.0,
            account.0,
        );
        let is_removed = other.fetch_optional(&mut *transaction).await?.is_some();
        transaction.commit().await?;
        Ok(is_removed)
    }
}
