//! Studies' background work. Servers need share nothing but the database.

use std::sync::Arc;
use std::time::Duration;

use rapt_pipeline::{AffectModel, SchoolModels};
use rapt_protocol::studies::StudyModelId;
use rapt_store::{Result, Store, within};
use rapt_vision::Models;
use ring::digest::{SHA256, digest};
use serde::de::DeserializeOwned;

use super::Studies;
use crate::shared::jobs::{DATABASE_TIMEOUT, Jobs, RETENTION_INTERVAL};

const FOLLOW_INTERVAL: Duration = Duration::from_secs(1);
const TIDY_INTERVAL: Duration = Duration::from_secs(2);
const SHRED_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) fn start_jobs(area: &Studies, jobs: &Jobs) {
    jobs.repeat(area, "following studies", FOLLOW_INTERVAL, |area| async move {
        within(DATABASE_TIMEOUT, follow(&area)).await
    });
    jobs.repeat_on_one_node(area, "tidying studies", TIDY_INTERVAL, |area| async move {
        // Or a clip would be cut short of pictures that are only late.
        if area.live.recorder.is_caught_up() {
            within(DATABASE_TIMEOUT, area.store.finish_clips()).await?;
        }
        Ok(())
    });
    jobs.repeat_on_one_node(&area.store, "shredding clips", SHRED_INTERVAL, |it| async move { it.shred_clips().await });
    jobs.repeat_on_one_node(area, "studies' retention", RETENTION_INTERVAL, |area| async move {
        area.store.apply_study_retention().await
    });
}

/// The program's version, and the start of each network's SHA-256.
pub(super) fn fingerprint(models: &Models) -> String {
    let hashes = models.files().map(|(name, bytes)| {
        let hash = *digest(&SHA256, &bytes).as_ref().first_chunk().expect("a hash is longer");
        format!("{name} {:08x}", u32::from_be_bytes(hash))
    });
    format!("rapt {}; {}", env!("CARGO_PKG_VERSION"), hashes.join("; "))
}

/// The model, and its window.
async fn load<T: DeserializeOwned>(store: &Store, id: Option<StudyModelId>) -> Result<Option<(T, Duration)>> {
    let Some(id) = id else { return Ok(None) };
    let Some((model, seconds)) = store.study_model(id).await? else { return Ok(None) };
    let model =
        serde_json::from_value(model).inspect_err(|error| tracing::error!(%error, "an adopted model is unreadable"));
    Ok(model.ok().map(|model| (model, Duration::from_secs(seconds.into()))))
}

/// Tells each pipeline on this server what studies want of its student, and which models the school has adopted.
async fn follow(Studies { store, live, adopted, fingerprint, .. }: &Studies) -> Result<()> {
    let mut plans = store.study_plans(&live.attending()).await?;
    live.each_pipeline(|student, pipeline| {
        pipeline.follow_studies(plans.students.remove(&student).unwrap_or_default())
    });
    let wanted = Some([plans.attention_model, plans.affect_model]);
    if *adopted.lock() != wanted {
        let classifier = load(store, plans.attention_model).await?.map(|(classifier, _)| Arc::new(classifier));
        let affect = load(store, plans.affect_model).await?.map(|(model, window)| AffectModel { model, window });
        let attention = plans.attention_model.map_or("built in".into(), |id| id.to_string());
        live.set_school_models(SchoolModels {
            classifier,
            affect,
            versions: format!("{fingerprint}; attention {attention}"),
        });
        *adopted.lock() = wanted;
    }
    Ok(())
}
