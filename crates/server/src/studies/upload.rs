//! Recordings made outside lessons. They are the only way in which sound ever reaches the server.

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use rapt_engagement::Measures;
use rapt_pipeline::Playback;
use rapt_policy::{Clip, Policy, StudyPlan};
use rapt_protocol::ResolvedSettings;
use rapt_protocol::studies::ClipUpload;
use rapt_store::Scope;
use rapt_vision::{Engine, Frame};

use super::Studies;
use super::access::{OwnStudy, StudyFile, ended};
use crate::shared::prelude::*;

pub(super) const LONGEST_CLIP_SECONDS: u16 = 300;
const SAMPLES_PER_MS: usize = 16;
/// Ten frames a second at most.
const SHORTEST_GAP_MS: u32 = 100;

fn decode(field: &str, text: &str) -> Result<Vec<u8>> {
    BASE64.decode(text).map_err(|_| Failure::invalid(field, format!("{field} is not base64.")))
}

/// Reads the frames as a lesson would, and cuts the clip to its last window that is mostly there.
fn read(upload: ClipUpload, mut engine: Engine, mut playback: Playback, width: u32, models: &str) -> Result<Clip> {
    let last_ms = upload.frames.last().map_or(0, |frame| frame.at_ms);
    if last_ms >= u32::from(LONGEST_CLIP_SECONDS) * 1000 || last_ms < width / 2 {
        let message = format!("A clip must be from {} to {LONGEST_CLIP_SECONDS} seconds long.", width / 1000);
        return Err(Failure::invalid("frames", message));
    }
    if upload.frames.windows(2).any(|pair| pair[1].at_ms.saturating_sub(pair[0].at_ms) < SHORTEST_GAP_MS) {
        return Err(Failure::invalid(
            "frames",
            format!("Frames must be in order, and {SHORTEST_GAP_MS} ms or more apart."),
        ));
    }
    let (length_ms, mut pictures) = ((last_ms + width / 2) / width * width, Vec::new());
    for frame in upload.frames.iter().filter(|frame| frame.at_ms < length_ms) {
        rapt_formats::cancel::check().map_err(|error| Failure::invalid("frames", error.to_string()))?;
        let (bytes, at) = (decode("image", &frame.image)?, Duration::from_millis(frame.at_ms.into()));
        let shown = playback.show(&mut engine, Frame { bytes: &bytes, at, placement: None });
        let (sight, _) = shown.map_err(|error| match error.is_bad_frame() {
            true => Failure::invalid("frames", format!("The frame at {} ms cannot be read: {error}.", frame.at_ms)),
            false => Failure::internal(error),
        })?;
        pictures.extend((sight.faces <= 1).then_some((frame.at_ms, bytes)));
    }
    if pictures.is_empty() {
        return Err(Failure::invalid(
            "frames",
            "Somebody else is in view throughout, so none of the clip can be kept.",
        ));
    }
    let mut sound = decode("sound", upload.sound.as_deref().unwrap_or_default())?;
    sound.truncate((2 * SAMPLES_PER_MS * length_ms as usize).min(sound.len() & !1));
    let samples: Vec<_> =
        sound.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect();
    let mut windows_of_sound = samples.chunks(SAMPLES_PER_MS * width as usize);
    let measure = |start| Measures {
        sound: windows_of_sound.next().and_then(|part| rapt_learn::mfcc_statistics(part, SAMPLES_PER_MS as u32 * 1000)),
        models: models.to_owned(),
        ..playback.measure(start..start + width).unwrap_or_default()
    };
    let measures = (0..length_ms).step_by(width as usize).map(measure).collect();
    Ok(Clip { length_ms, pictures, sound, measures })
}

pub async fn upload_clip(area: Studies, OwnStudy(study): OwnStudy, StudyFile(body): StudyFile) -> Result<StatusCode> {
    let upload: ClipUpload = serde_json::from_slice(&body)
        .map_err(|error| Failure::new(ErrorCode::Invalid, format!("The body is not a clip: {error}.")))?;
    let participant = upload.participant;
    let refused = || Failure::new(ErrorCode::Conflict, "This student has not agreed to uploaded recordings.");
    // Asked first too, so that no face is read without consent.
    let detail = area.store.study_detail(study.id).await?.ok_or_else(|| Failure::not_found("study"))?;
    if !detail.participants.iter().any(|it| it.id == participant && it.consent.uploads) {
        return Err(refused());
    }
    if study.ended_at.is_some() {
        return Err(ended());
    }
    for class in detail.classes {
        if !Policy::for_class(&area.store.settings(Scope::Class(class.id)).await?.effective).shows_individuals() {
            let message = format!("{} is in totals-only mode, which keeps no reading of one student.", class.name);
            return Err(Failure::new(ErrorCode::Conflict, message));
        }
    }
    let settings = ResolvedSettings { totals_only: false, ..area.store.settings(Scope::School).await?.effective };
    let plan = StudyPlan { window_seconds: Some(LONGEST_CLIP_SECONDS), ..StudyPlan::default() };
    let policy =
        Policy::for_student(&settings, area.store.is_exempt_participant(participant).await?).with_studies(&plan);
    let exempt = || Failure::new(ErrorCode::Conflict, "This student is exempt, so no recording of them is kept.");
    policy.gives_to_studies().then_some(()).ok_or_else(exempt)?;

    let (models, adopted, limits) = (area.models.clone(), area.live.school_models(), area.site.config.limits.frame);
    let reading = area.compute(move || {
        let mut engine = Engine::new(&models).map_err(Failure::internal)?;
        engine.set_limits(limits.into());
        let playback = Playback::new(settings, &adopted).for_study(plan);
        read(upload, engine, playback, u32::from(study.window_seconds) * 1000, &adopted.versions)
    });
    let clip = policy.clip(reading.await?).ok_or_else(exempt)?;
    let added = area.store.add_uploaded_clip(study.id, participant, clip).await?;
    added.then_some(StatusCode::NO_CONTENT).ok_or_else(refused)
}
