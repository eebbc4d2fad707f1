//! Long work for a request: off the async threads, in turns so that lessons keep the cores, and only while it is wanted.

use std::sync::{Arc, LazyLock};

use rapt_protocol::ErrorCode;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::error::{Failure, Result};

tokio::task_local! {
    /// Cancelled when the caller of the request being served hangs up.
    pub(crate) static HUNG_UP: CancellationToken;
}

/// For reading rosters and logs.
pub(crate) static FILE_TURNS: LazyLock<Turns> = LazyLock::new(Turns::default);

#[derive(Clone)]
pub(crate) struct Turns(Arc<Semaphore>);

impl Default for Turns {
    fn default() -> Self {
        Self(Semaphore::new(1).into())
    }
}

impl Turns {
    /// If the caller hangs up, work that waits is dropped, and work that runs fails at its next `cancel::check`.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let hung_up = HUNG_UP.try_get().unwrap_or_default();
        let (turns, watched) = (self.0.clone(), hung_up.clone());
        let done = hung_up.run_until_cancelled(async move {
            let turn = turns.acquire_owned().await;
            let working = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                rapt_formats::cancel::when(move || watched.is_cancelled(), work)
            });
            working.await.map_err(Failure::internal)?
        });
        done.await.unwrap_or_else(|| Err(Failure::new(ErrorCode::Invalid, "The request was broken off.")))
    }
}
