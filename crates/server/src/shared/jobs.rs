//! Work that goes on in the background, until the server stops.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use rapt_store::{Result, Store, within};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// How long a job waits for the database, before it gives up until its next run.
pub(crate) const DATABASE_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a server that stops waits for the requests and sockets that are open.
pub(crate) const FINISHING_TIME: Duration = Duration::from_secs(3);
/// Between the runs of each job that erases what has expired.
pub(crate) const RETENTION_INTERVAL: Duration = Duration::from_secs(600);
const ELECTION_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub(crate) struct Jobs {
    pub tasks: TaskTracker,
    pub stopping: CancellationToken,
    /// Whether this is the server that runs the jobs that must not run twice.
    leads: watch::Sender<bool>,
}

impl Jobs {
    /// Runs until it is done or the server stops.
    pub fn spawn(&self, job: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(job));
    }

    /// Each run is given its own clone of `state`.
    pub fn repeat<S, F>(&self, state: &S, name: &'static str, pause: Duration, job: impl Fn(S) -> F + Send + 'static)
    where
        S: Clone + Send + 'static,
        F: Future<Output = Result<()>> + Send,
    {
        let state = state.clone();
        self.spawn(async move {
            loop {
                let run = job(state.clone());
                match AssertUnwindSafe(run).catch_unwind().await {
                    // An outage is logged once, by the recorder, and not by each job that meets it.
                    Ok(Err(error)) if !error.is_transient() => tracing::error!(%error, "{name} failed"),
                    Ok(_) => {}
                    Err(_) => tracing::error!("{name} panicked, and will be tried again"),
                }
                tokio::time::sleep(pause).await;
            }
        });
    }

    /// As `repeat`, on only one of the servers that share the database. A run is cancelled if it loses its lead.
    pub fn repeat_on_one_node<S, F>(
        &self,
        state: &S,
        name: &'static str,
        pause: Duration,
        job: impl Fn(S) -> F + Send + 'static,
    ) where
        S: Clone + Send + 'static,
        F: Future<Output = Result<()>> + Send,
    {
        let leads = self.leads.clone();
        self.repeat(state, name, pause, move |state| {
            let (mut leads, run) = (leads.subscribe(), job(state));
            async move {
                let _ = leads.wait_for(|leads| *leads).await;
                tokio::select! {
                    outcome = run => outcome,
                    _ = leads.wait_for(|leads| !leads) => Ok(()),
                }
            }
        });
    }

    pub fn stand_for_election(&self, store: &Store) {
        self.repeat(
            &(store.clone(), self.leads.clone()),
            "the election",
            ELECTION_INTERVAL,
            |(store, leads)| async move {
                let outcome = follow_election(&store, &leads).await;
                leads.send_replace(false);
                outcome
            },
        );
    }
}

/// Returns only when the database is lost.
async fn follow_election(store: &Store, leads: &watch::Sender<bool>) -> Result<()> {
    let mut candidate = within(DATABASE_TIMEOUT, store.candidate()).await?;
    loop {
        leads.send_replace(within(3 * ELECTION_INTERVAL, candidate.leads()).await?);
        tokio::time::sleep(ELECTION_INTERVAL).await;
    }
}
