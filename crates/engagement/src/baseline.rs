//! Where this student's screen is, how open their eyes are, and their resting face.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Direction, Face, PerEmotion};

const STEP: Duration = Duration::from_secs(2);
/// A student who never holds still still needs a baseline: after this long the median stands.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// After this long, the student is no longer looking where they were asked to.
const STEP_EXPIRES: Duration = Duration::from_secs(12);
const STEADY_DEGREES: f32 = 7.0;
const ADAPTATION: Duration = Duration::from_secs(120);
/// How far a screen may drift from where it was measured, so that a long look away never becomes normal.
const DRIFT_DEGREES: f32 = 8.0;
/// Lids closer than this may be shut, and tell nothing of how open this student's eyes are.
const OPEN: f32 = 0.13;

/// A "look at where the lesson is" step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Calibration {
    MainScreen,
    SecondScreen,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Screen {
    pub head: Direction,
    pub eyes: Direction,
    pub openness: f32,
    measured_at: Direction,
}

/// A handful of angles and averages, from which no face can be rebuilt or recognised.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    main: Screen,
    second: Option<Screen>,
    /// It comes from expression, so it never leaves the server. A second of calm frames brings it back.
    #[serde(skip)]
    pub(crate) resting: Option<PerEmotion>,
}

impl Screen {
    /// How open the face's eyes are, as a share of usual. Lids that never seem to part, behind dark glasses
    /// or in very narrow eyes, tell nothing.
    pub fn openness_of(&self, face: &Face) -> f32 {
        if self.openness < OPEN { 1.0 } else { face.openness / self.openness }
    }
}

impl Default for Baseline {
    /// An average face with the screen at the camera.
    fn default() -> Self {
        Self::facing(&Face::AVERAGE)
    }
}

impl Baseline {
    /// For a student who looks like this at their screen.
    pub fn facing(face: &Face) -> Self {
        Self { main: median_screen(&[(Duration::ZERO, *face)]), second: None, resting: None }
    }

    pub(crate) fn main(&self) -> &Screen {
        &self.main
    }

    pub(crate) fn second(&self) -> Option<&Screen> {
        self.second.as_ref()
    }

    /// The camera, as if it were one more screen.
    pub(crate) fn camera(&self) -> Screen {
        Screen { openness: self.main.openness, ..Self::default().main }
    }

    pub(crate) fn with_resting_eyes(&self, face: &Face) -> Face {
        Face { eyes: self.main.eyes, openness: self.main.openness, ..*face }
    }

    /// Follows a student who shifts in their seat. Takes only faces that were looking at a screen.
    pub(crate) fn adapt(&mut self, face: &Face, elapsed: Duration) {
        let share = elapsed.div_duration_f32(ADAPTATION).min(1.0);
        for screen in std::iter::once(&mut self.main).chain(&mut self.second) {
            if face.head.angle_to(screen.measured_at) <= DRIFT_DEGREES {
                screen.head.yaw += (face.head.yaw - screen.head.yaw) * share;
                screen.head.pitch += (face.head.pitch - screen.head.pitch) * share;
                screen.openness += (face.openness - screen.openness) * share;
            }
        }
    }

    pub(crate) fn adapt_resting(&mut self, emotions: PerEmotion, elapsed: Duration) {
        if emotions.is_calm() {
            let share = elapsed.div_duration_f32(ADAPTATION).min(1.0);
            self.resting = Some(self.resting.map_or(emotions, |resting| resting.toward(emotions, share)));
        }
    }
}

/// Gathers faces until they show where a screen is.
#[derive(Debug, Default)]
pub(crate) struct Calibrator {
    /// The step and when it began. None when nobody asked the student to look anywhere.
    step: Option<(Calibration, Duration)>,
    samples: Vec<(Duration, Face)>,
}

impl Calibrator {
    pub fn asked(step: Calibration, now: Duration) -> Self {
        Self { step: Some((step, now)), samples: Vec::new() }
    }

    pub fn has_expired(&self, now: Duration) -> bool {
        self.step.is_some_and(|(_, began)| now - began > STEP_EXPIRES)
    }

    /// The new baseline, once there is one.
    pub fn add(&mut self, at: Duration, face: &Face, current: &Baseline) -> Option<Baseline> {
        if !self.could_be_a_screen(face) {
            return None;
        }
        if self.samples.last().is_some_and(|(last, _)| at - *last > STEP) {
            self.samples.clear();
        }
        self.samples.push((at, *face));
        let start = self.samples.iter().rposition(|(time, _)| at - *time >= STEP - Duration::from_millis(250))?;
        let recent = &self.samples[start..];
        let screen = median_screen(recent);
        let screen = if recent.iter().all(|(_, face)| face.head.angle_to(screen.head) <= STEADY_DEGREES) {
            screen
        } else if at - self.samples[0].0 >= LONGEST_WAIT {
            median_screen(&self.samples)
        } else {
            return None;
        };
        Some(match self.step {
            Some((Calibration::SecondScreen, _)) => Baseline { second: Some(screen), ..*current },
            _ => Baseline { main: screen, ..*current },
        })
    }

    /// Unasked, a student may well start with their notes or the window, so less is believed.
    fn could_be_a_screen(&self, face: &Face) -> bool {
        if self.step.is_some() {
            return true;
        }
        face.openness >= OPEN && face.head.yaw.abs() <= 38.0 && (-22.0..=30.0).contains(&face.head.pitch)
    }
}

fn median_screen(samples: &[(Duration, Face)]) -> Screen {
    let median = |part: fn(&Face) -> f32| {
        let mut values: Vec<f32> = samples.iter().map(|(_, face)| part(face)).collect();
        *values.select_nth_unstable_by(samples.len() / 2, f32::total_cmp).1
    };
    let head = Direction { yaw: median(|face| face.head.yaw), pitch: median(|face| face.head.pitch) };
    let eyes = Direction { yaw: median(|face| face.eyes.yaw), pitch: median(|face| face.eyes.pitch) };
    Screen { head, eyes, openness: median(|face| face.openness), measured_at: head }
}
