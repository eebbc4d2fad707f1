//! Studies' background work. Servers need share nothing but the database.

use std::sync::Arc;
use std::time::Duration;

use rapt_protocol::studies::StudyModelId;
use rapt_store::{Result, Store, within};
use serde::de::DeserializeOwned;

use super::watcher::{AffectModel, InUse};
use super::{Studies, measuring};
use crate::shared::jobs::{DATABASE_TIMEOUT, Jobs, RETENTION_INTERVAL};

const FOLLOW_INTERVAL: Duration = Duration::from_secs(1);
const TIDY_INTERVAL: Duration = Duration::from_secs(2);
const SHRED_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) fn start_jobs(area: &Studies, jobs: &Jobs) {
    jobs.repeat(area, "following studies", FOLLOW_INTERVAL, |area| async move {
        within(DATABASE_TIMEOUT, follow(&area)).await
    });
    jobs.repeat_on_one_node(area, "tidying studies", TIDY_INTERVAL, |area| async move {
        within(DATABASE_TIMEOUT, area.store.gather_check_ins()).await?;
        within(DATABASE_TIMEOUT, area.store.finish_clips()).await
    });
    jobs.repeat_on_one_node(&area.store, "shredding clips", SHRED_INTERVAL, |it| async move { it.shred_clips().await });
    jobs.repeat_on_one_node(area, "studies' retention", RETENTION_INTERVAL, |area| async move {
        area.store.apply_study_retention().await
    });
}

/// The model, and its window in milliseconds.
async fn load<T: DeserializeOwned>(store: &Store, id: Option<StudyModelId>) -> Result<Option<(T, u32)>> {
    let Some(id) = id else { return Ok(None) };
    let Some((model, seconds)) = store.study_model(id).await? else { return Ok(None) };
    let model =
        serde_json::from_value(model).inspect_err(|error| tracing::error!(%error, "an adopted model is unreadable"));
    Ok(model.ok().map(|model| (model, u32::from(seconds) * 1000)))
}

async fn follow(area: &Studies) -> Result<()> {
    let (list, watcher) = (area.store.study_watchlist().await?, &area.watcher);
    let InUse { mut attention, mut affect } = watcher.in_use();
    if attention.as_ref().map(|(id, _)| *id) != list.attention_model {
        let classifier = load(&area.store, list.attention_model).await?.map(|(classifier, _)| Arc::new(classifier));
        attention = list.attention_model.map(|id| (id, classifier));
    }
    if affect.as_ref().map(|(id, _)| *id) != list.affect_model {
        let model =
            load(&area.store, list.affect_model).await?.map(|(model, window_ms)| AffectModel { model, window_ms });
        affect = list.affect_model.map(|id| (id, model.map(Arc::new)));
    }
    watcher.update(list.students, list.recordings, InUse { attention, affect });
    for (clip, pictures) in watcher.take_pictures() {
        area.store.add_clip_media(clip, pictures).await?;
    }
    let models = measuring::versions(&area.fingerprint, list.attention_model);
    let measured: Vec<_> = list.pending.iter().filter_map(|item| watcher.measure(item, &models)).collect();
    if measured.is_empty() { Ok(()) } else { area.store.set_measures(measured).await }
}
