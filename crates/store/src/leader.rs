//! Chooses the one server that runs the jobs that must not run twice.

use sqlx::{ConnectOptions, Connection, PgConnection};

use crate::{Result, Store};

const LOCK: i64 = 0x7261_7000;

/// A connection of its own, which holds a lock. If its server dies or is cut off, Postgres lets the lock go.
pub struct Candidate {
    connection: PgConnection,
    leads: bool,
}

impl Store {
    pub async fn candidate(&self) -> Result<Candidate> {
        let mut connection = self.pool.connect_options().connect().await?;
        sqlx::raw_sql("SET idle_session_timeout = '15s'").execute(&mut connection).await?;
        Ok(Candidate { connection, leads: false })
    }
}

impl Candidate {
    /// Whether this server leads. Ask every few seconds, or the lead is lost.
    pub async fn leads(&mut self) -> Result<bool> {
        if self.leads {
            self.connection.ping().await?;
        } else {
            let attempt = sqlx::query_scalar!(r#"SELECT pg_try_advisory_lock($1) AS "taken!""#, LOCK);
            self.leads = attempt.fetch_one(&mut self.connection).await?;
        }
        Ok(self.leads)
    }
}
