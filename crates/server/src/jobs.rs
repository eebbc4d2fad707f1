//! Work that goes on in the background.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use rapt_live::Event;
use rapt_protocol::Saving;
use rapt_store::{Result, within};

use crate::app::App;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const TIDY_INTERVAL: Duration = Duration::from_secs(5);
const RETENTION_INTERVAL: Duration = Duration::from_secs(600);
const ELECTION_INTERVAL: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) async fn start(app: &Arc<App>) -> Result<()> {
    follow_database(app).await?;
    crate::admin::start_jobs(app);
    crate::classroom::start_jobs(app);
    crate::studies::start(app);
    repeat(app, "saving", SAVE_INTERVAL, |app| async move {
        let outcome = app.recorder.flush().await;
        app.unsaved_rows.set(app.recorder.waiting() as i64);
        outcome
    });
    repeat(
        app,
        "following the database",
        TIDY_INTERVAL,
        |app| async move { within(PATIENCE, follow_database(&app)).await },
    );
    repeat(app, "the election", ELECTION_INTERVAL, |app| async move {
        let outcome = stand_for_election(&app).await;
        app.leads.send_replace(false);
        outcome
    });
    repeat_on_one_node(app, "closing interrupted flags", TIDY_INTERVAL, |app| async move {
        if app.recorder.saving() == Saving::Ok {
            within(PATIENCE, app.store.close_interrupted_flags()).await?;
        }
        Ok(())
    });
    repeat_on_one_node(app, "retention", RETENTION_INTERVAL, |app| async move { app.store.apply_retention().await });
    Ok(())
}

pub(crate) fn repeat<F>(
    app: &Arc<App>,
    name: &'static str,
    pause: Duration,
    job: impl Fn(Arc<App>) -> F + Send + 'static,
) where
    F: Future<Output = Result<()>> + Send,
{
    let shared = app.clone();
    app.spawn(async move {
        loop {
            let run = job(shared.clone());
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

/// As `repeat`, on only one of the servers that share the database. A run is cancelled if that server loses its lead.
pub(crate) fn repeat_on_one_node<F>(
    app: &Arc<App>,
    name: &'static str,
    pause: Duration,
    job: impl Fn(Arc<App>) -> F + Send + 'static,
) where
    F: Future<Output = Result<()>> + Send,
{
    repeat(app, name, pause, move |app| {
        let (mut leads, run) = (app.leads.subscribe(), job(app));
        async move {
            let _ = leads.wait_for(|leads| *leads).await;
            tokio::select! {
                outcome = run => outcome,
                _ = leads.wait_for(|leads| !leads) => Ok(()),
            }
        }
    });
}

/// Returns only when the database is lost.
async fn stand_for_election(app: &App) -> Result<()> {
    let mut candidate = within(PATIENCE, app.store.candidate()).await?;
    loop {
        app.leads.send_replace(within(3 * ELECTION_INTERVAL, candidate.leads()).await?);
        tokio::time::sleep(ELECTION_INTERVAL).await;
    }
}

/// The database is the truth. This takes up lessons after a restart, and repairs whatever the bus lost.
async fn follow_database(app: &Arc<App>) -> Result<()> {
    app.store.end_lessons_longer_than(Duration::from_secs(app.config.limits.max_lesson_seconds)).await?;
    for state in app.store.lesson_states(&app.live.running()).await? {
        let was_known = app.live.lesson(state.id).is_some();
        app.live.apply(Event::Lesson(state));
        let Some(lesson) = app.live.lesson(state.id) else { continue };
        let outdated = lesson.outdated_periods().filter(|_| app.recorder.saving() == Saving::Ok);
        if !was_known || outdated.is_some() {
            let store = app.store.clone();
            app.spawn(async move {
                match store.class_line(state.id).await {
                    Ok(saved) => lesson.take_saved_line(saved, outdated.unwrap_or(0)),
                    Err(error) => tracing::warn!(%error, "a lesson's earlier class line could not be read"),
                }
            });
        }
    }
    app.live.apply(Event::Erased(app.store.recently_erased().await?));
    app.standby.refresh(&app.store).await
}
