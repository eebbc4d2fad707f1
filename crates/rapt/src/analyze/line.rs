//! The JSON object that is printed for each image.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use rapt_engagement::{Attention, Emotion, Face, Flag, FlagKind, Lost, PerEmotion, Reading, Unusable};
use rapt_vision::Sight;
use serde::Serialize;

/// A field that does not apply is null.
#[derive(Default, Clone, Serialize)]
pub struct Line<'a> {
    file: Cow<'a, str>,
    t: Option<f64>,
    face: Option<bool>,
    faces: Option<u8>,
    yaw: Option<f64>,
    pitch: Option<f64>,
    roll: Option<f64>,
    gaze_yaw: Option<f64>,
    gaze_pitch: Option<f64>,
    attention: Option<Attention>,
    lost: Option<Lost>,
    reason: Option<Unusable>,
    p_engaged: Option<f64>,
    emotion: Option<Emotion>,
    p_emotion: Option<f64>,
    emotions: Option<PerEmotion>,
    score: Option<f64>,
    mes: Option<f64>,
    on_task_share: Option<f64>,
    flags: Vec<FlagKind>,
    error: Option<String>,
}

impl<'a> Line<'a> {
    pub fn new(file: &'a Path, at: Option<Duration>) -> Self {
        Self { file: file.to_string_lossy(), t: at.map(|at| rounded(at.as_secs_f64(), 3)), ..Self::default() }
    }

    pub fn with_reading(self, sight: &Sight, reading: Reading) -> Self {
        let face = sight.observation.face();
        let angle = |of: fn(&Face) -> f32| face.map(|face| rounded(of(face).into(), 1));
        let number = |value: Option<f32>| value.map(|value| rounded(value.into(), 4));
        Self {
            face: Some(face.is_some()),
            faces: Some(sight.faces),
            yaw: angle(|face| face.head.yaw),
            pitch: angle(|face| face.head.pitch),
            roll: angle(|face| face.roll),
            gaze_yaw: angle(|face| face.gaze().yaw),
            gaze_pitch: angle(|face| face.gaze().pitch),
            attention: Some(reading.attention),
            lost: reading.lost,
            reason: reading.unusable,
            p_engaged: number(reading.p_engaged),
            score: number(reading.expression.and_then(|expression| expression.score)),
            mes: number(reading.expression.and_then(|expression| expression.mes)),
            on_task_share: number(reading.on_task_share),
            ..self.with_emotions(reading.expression.and_then(|expression| expression.emotions))
        }
    }

    pub fn with_emotions(self, emotions: Option<PerEmotion>) -> Self {
        let (emotion, probability) = emotions.map(PerEmotion::likeliest).unzip();
        let emotions = emotions.map(|emotions| PerEmotion::new(emotions.values().map(|value| rounded(value, 4))));
        Self { emotion, p_emotion: probability.map(|value| rounded(value, 4)), emotions, ..self }
    }

    pub fn with_flags(self, flags: impl Iterator<Item = Flag>) -> Self {
        Self { flags: flags.map(|flag| flag.kind).collect(), ..self }
    }

    pub fn with_error(self, error: &anyhow::Error) -> Self {
        Self { error: Some(format!("{error:#}")), ..self }
    }
}

fn rounded(value: f64, places: i32) -> f64 {
    (value * 10f64.powi(places)).round() / 10f64.powi(places)
}
