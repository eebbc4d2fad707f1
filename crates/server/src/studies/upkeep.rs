//! Studies' background work. Servers need share nothing but the database.

use std::sync::Arc;
use std::time::Duration;

use rapt_protocol::studies::StudyModelId;
use rapt_store::{Result, within};
use serde::de::DeserializeOwned;

use super::measuring;
use super::watcher::{AffectModel, InUse};
use crate::app::App;
use crate::jobs::{repeat, repeat_on_one_node};

const FOLLOW_INTERVAL: Duration = Duration::from_secs(1);
const TIDY_INTERVAL: Duration = Duration::from_secs(2);
const SHRED_INTERVAL: Duration = Duration::from_secs(10);
const RETENTION_INTERVAL: Duration = Duration::from_secs(600);
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) fn start(app: &Arc<App>) {
    repeat(app, "following studies", FOLLOW_INTERVAL, |app| async move { within(PATIENCE, follow(&app)).await });
    repeat_on_one_node(app, "tidying studies", TIDY_INTERVAL, |app| async move {
        within(PATIENCE, app.store.gather_check_ins()).await?;
        within(PATIENCE, app.store.finish_clips()).await
    });
    repeat_on_one_node(app, "shredding clips", SHRED_INTERVAL, |app| async move { app.store.shred_clips().await });
    repeat_on_one_node(app, "studies' retention", RETENTION_INTERVAL, |app| async move {
        app.store.apply_study_retention().await
    });
}

/// The model, and its window in milliseconds.
async fn load<T: DeserializeOwned>(app: &App, id: Option<StudyModelId>) -> Result<Option<(T, u32)>> {
    let Some(id) = id else { return Ok(None) };
    let Some((model, seconds)) = app.store.study_model(id).await? else { return Ok(None) };
    let model =
        serde_json::from_value(model).inspect_err(|error| tracing::error!(%error, "an adopted model is unreadable"));
    Ok(model.ok().map(|model| (model, u32::from(seconds) * 1000)))
}

async fn follow(app: &App) -> Result<()> {
    let (list, watcher) = (app.store.study_watchlist().await?, &app.studies.watcher);
    let InUse { mut attention, mut affect } = watcher.in_use();
    if attention.as_ref().map(|(id, _)| *id) != list.attention_model {
        let classifier = load(app, list.attention_model).await?.map(|(classifier, _)| Arc::new(classifier));
        attention = list.attention_model.map(|id| (id, classifier));
    }
    if affect.as_ref().map(|(id, _)| *id) != list.affect_model {
        let model = load(app, list.affect_model).await?.map(|(model, window_ms)| AffectModel { model, window_ms });
        affect = list.affect_model.map(|id| (id, model.map(Arc::new)));
    }
    watcher.update(list.students, list.recordings, InUse { attention, affect });
    for (clip, pictures) in watcher.take_pictures() {
        app.store.add_clip_media(clip, pictures).await?;
    }
    let models = measuring::versions(&app.studies.fingerprint, list.attention_model);
    let measured: Vec<_> = list.pending.iter().filter_map(|item| watcher.measure(item, &models)).collect();
    if measured.is_empty() { Ok(()) } else { app.store.set_measures(measured).await }
}
