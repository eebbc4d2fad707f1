//! Recordings made outside lessons. They are the only way in which sound ever reaches the server.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use rapt_engagement::{Mode, Settings, Tracker};
use rapt_protocol::ErrorCode;
use rapt_protocol::studies::ClipUpload;
use rapt_store::Scope;
use rapt_store::studies::{Measures, NewClip, SOUND_AT, Sealed};
use rapt_vision::{Engine, Frame, Track};

use super::Studies;
use super::access::{OwnStudy, StudyFile, ended};
use super::measuring::{self, FrameReading};
use super::sealing::seal;
use crate::shared::error::{Failure, Result};
use crate::shared::secrets;

pub(super) const LONGEST_CLIP_SECONDS: u16 = 300;
const SAMPLES_PER_MS: usize = 16;
/// Ten frames a second at most.
const SHORTEST_GAP_MS: u32 = 100;

fn decode(field: &str, text: &str) -> Result<Vec<u8>> {
    BASE64.decode(text).map_err(|_| Failure::invalid(field, format!("{field} is not base64.")))
}

/// Reads the frames as a lesson would, and cuts the clip to its last window that is mostly there.
fn read(upload: ClipUpload, mut engine: Engine, settings: Settings, width: u32, models: &str) -> Result<NewClip> {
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
    let (key, length_ms) = (secrets::random(), (last_ms + width / 2) / width * width);
    let (mut track, mut tracker) = (Track::default(), Tracker::new(settings, None, Duration::ZERO));
    let (mut seen, mut media) = (Vec::new(), Vec::new());
    for frame in upload.frames.iter().filter(|frame| frame.at_ms < length_ms) {
        rapt_formats::cancel::check().map_err(|error| Failure::invalid("frames", error.to_string()))?;
        let (bytes, at) = (decode("image", &frame.image)?, Duration::from_millis(frame.at_ms.into()));
        let sight = engine.analyse(&mut track, Frame { bytes: &bytes, at, placement: None }, Mode::Full);
        let sight = sight.map_err(|error| match error.is_bad_frame() {
            true => Failure::invalid("frames", format!("The frame at {} ms cannot be read: {error}.", frame.at_ms)),
            false => Failure::internal(error),
        })?;
        let reading = tracker.observe(at, &sight.observation);
        seen.push(FrameReading::new(at, &reading, tracker.sample()));
        media.push(Sealed { at_ms: frame.at_ms as i32, bytes: seal(&key, &bytes) });
    }
    let mut sound = decode("sound", upload.sound.as_deref().unwrap_or_default())?;
    sound.truncate((2 * SAMPLES_PER_MS * length_ms as usize).min(sound.len() & !1));
    media.extend((!sound.is_empty()).then(|| Sealed { at_ms: SOUND_AT, bytes: seal(&key, &sound) }));
    let samples: Vec<_> =
        sound.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect();
    let mut windows_of_sound = samples.chunks(SAMPLES_PER_MS * width as usize);
    let measure = |start| Measures {
        sound: windows_of_sound.next().and_then(|part| rapt_learn::mfcc_statistics(part, SAMPLES_PER_MS as u32 * 1000)),
        models: models.to_owned(),
        ..measuring::measure(&seen, start..start + width, models).unwrap_or_default()
    };
    let measures = (0..length_ms).step_by(width as usize).map(measure).collect();
    Ok(NewClip { key, length_ms: length_ms as i32, media, measures })
}

pub(super) async fn upload_clip(
    State(area): State<Studies>,
    OwnStudy(study): OwnStudy,
    StudyFile(body): StudyFile,
) -> Result<StatusCode> {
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
    if area.store.is_exempt_participant(participant).await? {
        return Err(Failure::new(ErrorCode::Conflict, "This student is exempt, so no recording of them is kept."));
    }
    for class in detail.classes {
        if area.store.settings(Scope::Class(class.id)).await?.effective.totals_only {
            let message = format!("{} is in totals-only mode, which keeps no reading of one student.", class.name);
            return Err(Failure::new(ErrorCode::Conflict, message));
        }
    }
    let settings = area.store.settings(Scope::School).await?.effective.into();
    let (models, limits) = (area.models.clone(), area.site.config.limits.frame);
    let versions = measuring::versions(&area.fingerprint, None);
    let reading = area.compute(move || {
        let mut engine = Engine::new(&models).map_err(Failure::internal)?;
        engine.set_limits(limits.into());
        read(upload, engine, settings, u32::from(study.window_seconds) * 1000, &versions)
    });
    let added = area.store.add_uploaded_clip(study.id, participant, reading.await?).await?;
    added.then_some(StatusCode::NO_CONTENT).ok_or_else(refused)
}
