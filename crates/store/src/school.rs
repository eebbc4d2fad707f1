//! The one school of an installation.

use rapt_engagement::Mode;
use rapt_policy::LessonState;
use rapt_protocol::{Account, Location, School, SchoolChange};
use sqlx::PgExecutor;
use sqlx::types::Json;

use crate::{Lock, NewAccountRow, Result, Scope, Store, expression, settings, word};

pub(crate) async fn read(executor: impl PgExecutor<'_>) -> Result<Option<School>> {
    let row = sqlx::query_scalar!(r#"SELECT to_jsonb(s) AS "s!: Json<School>" FROM school s"#);
    Ok(row.fetch_optional(executor).await?.map(|school| school.0))
}

impl Store {
    /// The first server to start has its `proposed` key kept.
    pub async fn ticket_key(&self, proposed: &[u8]) -> Result<Vec<u8>> {
        let key = sqlx::query_scalar!(
            "INSERT INTO installation (ticket_key) VALUES ($1)
             ON CONFLICT (only_row) DO UPDATE SET only_row = true RETURNING ticket_key",
            proposed
        );
        Ok(key.fetch_one(&self.pool).await?)
    }

    /// None before set-up.
    pub async fn school(&self) -> Result<Option<School>> {
        read(&self.pool).await
    }

    /// None if the school is set up already.
    pub async fn set_up(
        &self,
        name: &str,
        location: Location,
        mode: Mode,
        admin: NewAccountRow,
    ) -> Result<Option<Account>> {
        let mut transaction = self.pool.begin().await?;
        let insert = sqlx::query!(
            "INSERT INTO school (name, location, mode) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            name,
            word(location),
            word(mode),
        );
        if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let admin = admin.insert(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(admin)
    }

    /// Returns the running lessons whose settings changed with it. After a switch to attention-only mode, nothing more
    /// from expression is stored, and [`Self::finish_erasing_expression`] erases the rest.
    pub async fn change_school(&self, change: &SchoolChange) -> Result<Vec<LessonState>> {
        if change.mode == Some(Mode::Full) {
            self.finish_erasing_expression().await?;
        }
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let before = read(&mut *transaction).await?.map(|school| school.mode);
        let update = sqlx::query!(
            "UPDATE school SET name = coalesce($1, name), mode = coalesce($2, mode),
                retention_days = coalesce($3, retention_days), locked = coalesce($4, locked)",
            change.name,
            word(change.mode),
            change.retention_days.map(i32::from),
            change.locked.as_ref().map(Json) as _,
        );
        update.execute(&mut *transaction).await?;
        if (before, change.mode) == (Some(Mode::Full), Some(Mode::AttentionOnly)) {
            expression::begin_erasing(&mut transaction).await?;
        }
        let changed = settings::apply_to_running(&mut transaction, Scope::School).await?;
        transaction.commit().await?;
        Ok(changed)
    }
}
