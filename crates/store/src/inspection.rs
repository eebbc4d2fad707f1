//! Looks at a database that may not be ours yet, and changes nothing.

use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};

use crate::{Result, within};

pub struct Inspection {
    pub major_version: i32,
    pub fsync: bool,
    pub has_tables: bool,
    pub has_school: bool,
    /// Seconds by which its clock is ahead of ours.
    pub clock_ahead: f64,
}

impl Inspection {
    pub async fn of(options: &PgConnectOptions) -> Result<Self> {
        within(Duration::from_secs(10), async {
            let mut connection = options.connect().await?;
            let facts = sqlx::query!(
                r#"SELECT current_setting('server_version_num')::int / 10000 AS "major_version!",
                          current_setting('fsync')::bool AS "fsync!", now() AS "now!",
                          EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema) AS "has_tables!",
                          to_regclass('school') IS NOT NULL AS "is_ours!""#
            );
            let facts = facts.fetch_one(&mut connection).await?;
            let clock_ahead = (facts.now - chrono::Utc::now()).as_seconds_f64();
            let school = sqlx::query_scalar!(r#"SELECT EXISTS (SELECT FROM school) AS "exists!""#);
            let has_school = facts.is_ours && school.fetch_one(&mut connection).await?;
            connection.close().await?;
            let (major_version, fsync, has_tables) = (facts.major_version, facts.fsync, facts.has_tables);
            Ok(Self { major_version, fsync, has_tables, has_school, clock_ahead })
        })
        .await
    }
}
