//! Keeps running lessons and the database in step, and clears out what is over.

use std::time::Duration;

use rapt_live::Event;

use rapt_store::{Result, within};

use super::Classroom;
use crate::shared::jobs::{DATABASE_TIMEOUT, RETENTION_INTERVAL};

const FOLLOW_INTERVAL: Duration = Duration::from_secs(5);
/// Longer than the wait for a summary and for the next check together.
const LATELY: Duration = Duration::from_secs(15);

/// Returns once the lessons that were running have been taken up.
pub(crate) async fn start_jobs(area: &Classroom) -> Result<()> {
    follow_database(area).await?;
    let jobs = &area.jobs;
    jobs.repeat(area, "following the database", FOLLOW_INTERVAL, |area| async move {
        within(DATABASE_TIMEOUT, follow_database(&area)).await
    });
    jobs.repeat(area, "following students", FOLLOW_INTERVAL, |Classroom { store, live, .. }| async move {
        let students = store.students_by_id(&live.attending()).await?;
        students.into_iter().for_each(|student| live.apply(Event::Student(student)));
        Ok(())
    });
    jobs.repeat(area, "ending idle lessons", FOLLOW_INTERVAL, |Classroom { store, site, live, .. }| async move {
        let mut in_use = live.running();
        in_use.retain(|id| live.lesson(*id).is_some_and(|lesson| lesson.is_in_use(LATELY)));
        store.end_idle_lessons(&in_use, Duration::from_secs(site.config.limits.idle_lesson_seconds)).await
    });
    jobs.repeat_on_one_node(area, "closing interrupted flags", FOLLOW_INTERVAL, |area| async move {
        if area.live.recorder.is_caught_up() {
            within(DATABASE_TIMEOUT, area.store.close_interrupted_flags()).await?;
        }
        Ok(())
    });
    jobs.repeat_on_one_node(&area.store, "clearing out lessons", RETENTION_INTERVAL, |store| async move {
        store.clear_out_lessons().await
    });
    Ok(())
}

/// The database is the truth. This takes up lessons after a restart, and repairs whatever the bus lost.
async fn follow_database(area: &Classroom) -> Result<()> {
    area.store.end_lessons_longer_than(Duration::from_secs(area.site.config.limits.max_lesson_seconds)).await?;
    for state in area.store.lesson_states(&area.live.running()).await? {
        let was_known = area.live.lesson(state.id).is_some();
        area.live.apply(Event::Lesson(state));
        let Some(lesson) = area.live.lesson(state.id) else { continue };
        let outdated = lesson.outdated_periods().filter(|_| area.live.recorder.is_caught_up());
        if !was_known || outdated.is_some() {
            let store = area.store.clone();
            area.jobs.spawn(async move {
                match store.class_line(state.id).await {
                    Ok(saved) => lesson.take_saved_line(saved, outdated.unwrap_or(0)),
                    Err(error) => tracing::warn!(%error, "a lesson's earlier class line could not be read"),
                }
            });
        }
    }
    area.live.apply(Event::Erased(area.store.recently_erased().await?));
    area.auth.standby.refresh(&area.store).await
}
