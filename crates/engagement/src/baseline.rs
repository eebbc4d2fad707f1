//! Where this student's screen is, how open their eyes are, and their resting face.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::classifier::ramp;
use crate::{Calibration, Direction, Face, Lids, PerEmotion};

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
    /// The face's head, eyes and lids, against how they are when it faces this screen.
    pub fn measure(&self, face: &Face) -> (Direction, Direction, Lids) {
        (face.head.relative_to(self.head), self.eyes_of(face), self.lids_of(face))
    }

    /// How far the eyes have turned from it, as far as they can be seen both now and then.
    fn eyes_of(&self, face: &Face) -> Direction {
        let (turned, seen) = (face.eyes.relative_to(self.eyes), 1.0 - face.lids.hidden.max(self.lids.hidden));
        // They may have been reading one side of it when it was measured, and eyes that look straight ahead are not aside.
        let yaw = turned.yaw.clamp(face.eyes.yaw.min(0.0), face.eyes.yaw.max(0.0));
        Direction { yaw: yaw * seen, pitch: turned.pitch * seen }
    }

    /// The chances that the lids are lower than when they face it. Eyes that look shut even then tell nothing.
    fn lids_of(&self, face: &Face) -> Lids {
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

    pub(crate) fn with_screen(self, which: Calibration, screen: Screen) -> Self {
        match which {
            Calibration::MainScreen => Self { main: screen, ..self },
            Calibration::SecondScreen => Self { second: Some(screen), ..self },
        }
    }

    /// Degrees between the head and the nearer screen.
    pub(crate) fn angle_to(&self, face: &Face) -> f32 {
        self.second.iter().chain([&self.main]).map(|screen| face.head.angle_to(screen.head)).fold(f32::MAX, f32::min)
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

pub(crate) fn median_screen(samples: &[(Duration, Face)]) -> Screen {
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
