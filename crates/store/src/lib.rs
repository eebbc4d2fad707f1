//! All SQL, the buffer in front of it, and the private Postgres.
//!
//! Tokens reach this crate only as hashes.

pub mod admin;
pub mod classroom;
pub mod problems;
pub mod sign_on;
pub mod studies;

mod accounts;
mod batch;
mod classes;
mod cluster;
mod erasure;
mod expression;
mod housekeeping;
mod inspection;
mod leader;
mod lessons;
mod locks;
mod recorder;
mod reports;
mod sample;
mod school;
mod settings;
mod standby;
mod students;
mod totals;

use std::time::Duration;

use serde::Serialize;
use sqlx::postgres::PgPoolOptions;
use sqlx::{ConnectOptions, Connection, PgPool};

pub use accounts::NewAccountRow;
pub use classes::ClassRow;
pub use cluster::{Cluster, ClusterError, ClusterOptions, OLDEST_POSTGRES, Programs};
pub use inspection::Inspection;
use locks::Lock;
pub use recorder::Recorder;
pub use reports::Readings;
pub use settings::Scope;
pub use sqlx::postgres::PgConnectOptions;
pub use standby::TeacherSession;

pub type TokenHash = [u8; 32];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("a clip is damaged")]
    DamagedClip,
}

impl Error {
    /// Whether the database is away, full or busy, so that the same request may work later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Sql(sqlx::Error::Database(error)) => {
                // Bad data, a broken constraint, or a bad statement.
                !error.code().is_some_and(|code| ["22", "23", "42"].iter().any(|class| code.starts_with(class)))
            }
            Self::Sql(sqlx::Error::RowNotFound | sqlx::Error::ColumnDecode { .. })
            | Self::Migration(_)
            | Self::DamagedClip => false,
            _ => true,
        }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Gives up on a database that neither answers nor hangs up.
pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(limit, work).await.unwrap_or(Err(Error::TimedOut))
}

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
    lock_queues: locks::Queues,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self> {
        let options = options.disable_statement_logging();
        // One connection of its own, because a pool would hide the cause of a failure behind a time-out.
        let mut first = within(Duration::from_secs(10), async { Ok(options.connect().await?) }).await?;
        sqlx::migrate!("../../migrations").run_direct(None, &mut first, false).await?;
        first.close().await?;
        let pool = PgPoolOptions::new().max_connections(8).acquire_timeout(Duration::from_secs(3));
        Ok(Self { pool: pool.connect_lazy_with(options), lock_queues: Default::default() })
    }

    pub async fn ping(&self) -> Result<()> {
        Ok(self.pool.acquire().await?.ping().await?)
    }
}

/// An enum's name, spelled as on the wire. `to_jsonb` reads it back.
fn word(value: impl Serialize) -> Option<String> {
    serde_json::to_value(value).ok()?.as_str().map(str::to_owned)
}
