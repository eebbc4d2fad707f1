//! The advisory locks, and how transactions wait for them without using up the pool.

use std::sync::Arc;
use std::time::Duration;

use sqlx::PgTransaction;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{Error, Result, Store};

/// So that the queues do not grow while the database is away.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Held until a transaction ends. Whoever needs both takes `Settings` first.
#[derive(Clone, Copy)]
pub(crate) enum Lock {
    /// Taken to start a lesson or change a setting, so that no lesson misses a change.
    Settings = 0x7261_7001,
    /// Shared by batch writes and taken whole by whatever erases, so that no write slips past an erasure.
    Erasure = 0x7261_7002,
}

impl Lock {
    pub async fn take(self, transaction: &mut PgTransaction<'_>) -> Result<()> {
        sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", self as i64).execute(&mut **transaction).await?;
        Ok(())
    }

    pub async fn share(self, transaction: &mut PgTransaction<'_>) -> Result<()> {
        sqlx::query!("SELECT FROM pg_advisory_xact_lock_shared($1)", self as i64).execute(&mut **transaction).await?;
        Ok(())
    }
}

/// Waiting in Postgres takes a connection, so only a few wait there for each lock. The rest wait here.
#[derive(Clone)]
pub(crate) struct Queues {
    settings: Arc<Semaphore>,
    erasure: Arc<Semaphore>,
}

impl Default for Queues {
    fn default() -> Self {
        Self { settings: Semaphore::new(1).into(), erasure: Semaphore::new(2).into() }
    }
}

impl Queues {
    async fn turn(&self, lock: Lock) -> Result<SemaphorePermit<'_>> {
        let queue = match lock {
            Lock::Settings => &self.settings,
            Lock::Erasure => &self.erasure,
        };
        tokio::time::timeout(LONGEST_WAIT, queue.acquire()).await.ok().and_then(|turn| turn.ok()).ok_or(Error::TimedOut)
    }
}

impl Store {
    pub(crate) async fn begin_with(&self, lock: Lock) -> Result<PgTransaction<'static>> {
        let _turn = self.lock_queues.turn(lock).await?;
        let mut transaction = self.pool.begin().await?;
        lock.take(&mut transaction).await?;
        Ok(transaction)
    }

    pub(crate) async fn begin_beside_erasure(&self) -> Result<PgTransaction<'static>> {
        let _turn = self.lock_queues.turn(Lock::Erasure).await?;
        let mut transaction = self.pool.begin().await?;
        Lock::Erasure.share(&mut transaction).await?;
        Ok(transaction)
    }
}
