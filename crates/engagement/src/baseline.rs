//! Where this student's screen is, how open their eyes are, and their resting face.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::classifier::ramp;
use crate::{Direction, Face, Lids, PerEmotion};

const STEP: Duration = Duration::from_secs(2);
/// A student who never holds still still needs a baseline: after this long the median stands.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// After this long, the student is no longer looking where they were asked to.
const STEP_EXPIRES: Duration = Duration::from_secs(12);
/// After the camera has moved, the student may well be looking at whatever they are arranging.
const SETTLING: Duration = Duration::from_secs(15);
const STEADY_DEGREES: f32 = 7.0;
const ADAPTATION: Duration = Duration::from_secs(120);
/// How far a screen may drift from where it was measured, so that a long look away never becomes normal.
const DRIFT_DEGREES: f32 = 8.0;
/// Lids closer than this tell nothing of how open this student's eyes are.
const OPEN: f32 = 0.08;
/// Between these, the eye network's chance of shut lids goes from meaning nothing to being sure. It learnt from candid
/// pictures, in which lids that are cast far down are far more common than under a head that faces a screen.
const SHUT: [f32; 2] = [0.05, 0.5];
/// Lids that read look ever more shut as the head sinks past these degrees, until nothing tells them apart.
const LEVEL: f32 = 6.0;
const DOUBT_A_DEGREE: f32 = 0.03;
const HIGHEST_GUESS: f32 = 3.0;
/// The farthest aside that a screen is believed to be unasked. It is 45°, and what the mesh may be off by.
const FARTHEST_ASIDE: f32 = 48.0;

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
    #[serde(default)]
    pub roll: f32,
    eyes: Direction,
    openness: f32,
    #[serde(default)]
    lids: Lids,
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
    /// How far the eyes have turned from it, as far as they can be seen both now and then.
    pub fn eyes_of(&self, face: &Face) -> Direction {
        let (turned, seen) = (face.eyes.relative_to(self.eyes), 1.0 - face.lids.hidden.max(self.lids.hidden));
        // They may have been reading one side of it when it was measured, and eyes that look straight ahead are not aside.
        let yaw = turned.yaw.clamp(face.eyes.yaw.min(0.0), face.eyes.yaw.max(0.0));
        Direction { yaw: yaw * seen, pitch: turned.pitch * seen }
    }

    /// The chances that the lids are lower than when they face it. Eyes that look shut even then tell nothing.
    pub fn lids_of(&self, face: &Face) -> Lids {
        let (now, usual) = (face.lids, self.lids);
        if usual.shut >= SHUT[1] {
            return Lids { hidden: now.hidden, ..Lids::OPEN };
        }
        let doubt = usual.shut + DOUBT_A_DEGREE * (self.head.pitch - face.head.pitch - LEVEL).max(0.0);
        let shut = ramp(now.shut - doubt, SHUT);
        let lowered = ramp(now.lowered() - usual.lowered(), [0.0, (1.0 - usual.lowered()).max(0.6)]);
        Lids { down: (lowered - shut).max(0.0), shut, ..now }
    }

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

    /// For a lone picture: an average face, at a screen that may be above the camera, as it is with a laptop on the lap.
    pub(crate) fn guessed_for(face: &Face) -> Self {
        let pitch = face.head.pitch.clamp(Face::AVERAGE.head.pitch, HIGHEST_GUESS);
        Self::facing(&Face { head: Direction { yaw: 0.0, pitch }, ..Face::AVERAGE })
    }

    /// With the second screen of a baseline from before the camera moved, as far from the main one as it was then.
    pub(crate) fn with_second_screen_of(self, before: &Self) -> Self {
        let moved = before.main.head.relative_to(self.main.head);
        let carried = |screen: Screen| {
            let head = screen.head.relative_to(moved);
            Screen { head, measured_at: head, ..screen }
        };
        Self { second: before.second.map(carried), ..self }
    }

    pub(crate) fn main(&self) -> &Screen {
        &self.main
    }

    pub(crate) fn second(&self) -> Option<&Screen> {
        self.second.as_ref()
    }

    /// The camera, as if it were one more screen.
    pub(crate) fn camera(&self) -> Screen {
        Screen { openness: self.main.openness, lids: self.main.lids, roll: self.main.roll, ..Self::default().main }
    }

    pub(crate) fn with_resting_eyes(&self, face: &Face) -> Face {
        Face { eyes: self.main.eyes, lids: self.main.lids, ..*face }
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
    ignores_until: Duration,
}

impl Calibrator {
    pub fn asked(step: Calibration, now: Duration) -> Self {
        Self { step: Some((step, now)), ..Self::default() }
    }

    pub fn after_a_move(now: Duration) -> Self {
        Self { ignores_until: now + SETTLING, ..Self::default() }
    }

    pub fn was_asked(&self) -> bool {
        self.step.is_some()
    }

    pub fn has_expired(&self, now: Duration) -> bool {
        self.step.is_some_and(|(_, began)| now - began > STEP_EXPIRES)
    }

    /// The new baseline, once there is one.
    pub fn add(&mut self, at: Duration, face: &Face, current: &Baseline) -> Option<Baseline> {
        if at < self.ignores_until || !self.could_be_a_screen(face) {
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
        face.lids.lowered() < 0.5 && face.head.yaw.abs() <= FARTHEST_ASIDE && (-22.0..=30.0).contains(&face.head.pitch)
    }
}

fn median_screen(samples: &[(Duration, Face)]) -> Screen {
    let median = |part: fn(&Face) -> f32| {
        let mut values: Vec<f32> = samples.iter().map(|(_, face)| part(face)).collect();
        *values.select_nth_unstable_by(samples.len() / 2, f32::total_cmp).1
    };
    let head = Direction { yaw: median(|face| face.head.yaw), pitch: median(|face| face.head.pitch) };
    let eyes = Direction { yaw: median(|face| face.eyes.yaw), pitch: median(|face| face.eyes.pitch) };
    let lids = Lids {
        down: median(|face| face.lids.down),
        shut: median(|face| face.lids.shut),
        hidden: median(|face| face.lids.hidden),
    };
    Screen {
        head,
        roll: median(|face| face.roll),
        eyes,
        openness: median(|face| face.openness),
        lids,
        measured_at: head,
    }
}
