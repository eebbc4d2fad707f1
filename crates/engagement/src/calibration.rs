//! Measures a student's baseline, and knows when it can no longer be trusted.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::baseline::median_screen;
use crate::{Attention, Baseline, Face};

const STEP: Duration = Duration::from_secs(2);
/// A student who never holds still still needs a baseline: after this long the median stands.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// After this long, the student is no longer looking where they were asked to.
const STEP_EXPIRES: Duration = Duration::from_secs(12);
/// After the camera has moved, the student may well be looking at whatever they are arranging.
const SETTLING: Duration = Duration::from_secs(15);
const STEADY_DEGREES: f32 = 7.0;
/// The farthest aside that a screen is believed to be unasked. It is 45°, and what the mesh may be off by.
const FARTHEST_ASIDE: f32 = 48.0;
const LOWEST: f32 = -22.0;
const HIGHEST: f32 = 30.0;
/// A head that stays this near a screen for so long shows that the screen is where it was.
const NEAR_DEGREES: f32 = 15.0;
const CONFIRMING: Duration = Duration::from_millis(900);
/// One that faces somewhere else first, for this long in all, shows that it is not.
const REFUTING: Duration = Duration::from_secs(5);

/// A "look at where the lesson is" step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Calibration {
    MainScreen,
    SecondScreen,
}

/// Why a baseline may not hold, until the student has been seen to face their screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Doubt {
    /// The camera was off, and may have been moved.
    Camera,
    /// The face may be someone else's.
    Person,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    Holds,
    CannotTell,
    HasMoved,
}

#[derive(Debug, Default)]
pub(crate) struct BaselineKeeper {
    pub baseline: Option<Baseline>,
    before_the_move: Option<Baseline>,
    calibrator: Option<Calibrator>,
    doubt: Option<Doubt>,
    /// In doubt: for how long the student has now faced a known screen, and for how long elsewhere.
    faced: Duration,
    strayed: Duration,
}

impl BaselineKeeper {
    /// Without a baseline, one is taken from the first steady frames.
    pub fn new(baseline: Option<Baseline>) -> Self {
        Self { baseline, calibrator: baseline.is_none().then(Calibrator::default), ..Self::default() }
    }

    /// Returns the step that is taken, as a second screen needs a first.
    pub fn begin_step(&mut self, step: Calibration, now: Duration) -> Calibration {
        let step = if self.baseline.is_some() { step } else { Calibration::MainScreen };
        self.calibrator = Some(Calibrator { step: Some((step, now)), ..Calibrator::default() });
        step
    }

    pub fn abandon_step(&mut self) {
        self.calibrator = self.baseline.is_none().then(Calibrator::default);
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        if self.baseline.is_some() {
            (self.doubt, self.faced, self.strayed) = (Some(doubt), Duration::ZERO, Duration::ZERO);
        }
    }

    /// Returns whether the student must be asked where their screen is.
    pub fn lose(&mut self, now: Duration) -> bool {
        let Some(before) = self.baseline.take() else { return false };
        self.before_the_move = Some(before);
        let is_being_measured = matches!(self.step(), Some((Calibration::MainScreen, _)));
        if !is_being_measured {
            self.calibrator = Some(Calibrator { ignores_until: now + SETTLING, ..Calibrator::default() });
        }
        !is_being_measured
    }

    /// The new baseline, if this face completes one.
    pub fn measure(&mut self, now: Duration, face: &Face) -> Option<Baseline> {
        if self.step().is_some_and(|(_, began)| now - began > STEP_EXPIRES) {
            self.abandon_step();
        }
        let measured = self.calibrator.as_mut()?.add(now, face, self.baseline.unwrap_or_default())?;
        let measured = match self.before_the_move {
            // It may only have been a long look away, and then the screen is where it was.
            Some(before) if self.strayed >= REFUTING && self.step().is_none() => {
                measured.with_screen(Calibration::SecondScreen, *before.main())
            }
            Some(before) => measured.with_second_screen_of(&before),
            None => measured,
        };
        *self = Self::new(Some(measured));
        self.baseline
    }

    /// Whether `attention` can be believed of a face that has been seen for `elapsed`.
    pub fn judge(&mut self, face: &Face, attention: Attention, elapsed: Duration) -> Verdict {
        // The camera may be at the side, or the eyes narrow.
        let if_on_task = if attention.is_on_task() { Verdict::Holds } else { Verdict::CannotTell };
        let Some(baseline) = &self.baseline else { return if_on_task };
        let Some(doubt) = self.doubt else { return Verdict::Holds };
        let is_near = doubt == Doubt::Person || baseline.angle_to(face) <= NEAR_DEGREES;
        self.faced = if attention == Attention::Screen && is_near { self.faced + elapsed } else { Duration::ZERO };
        self.doubt.take_if(|_| self.faced >= CONFIRMING);
        match doubt {
            Doubt::Person => if_on_task,
            Doubt::Camera if attention == Attention::Wandering && is_within_reach(face) => {
                self.strayed += elapsed;
                if self.strayed >= REFUTING { Verdict::HasMoved } else { Verdict::CannotTell }
            }
            Doubt::Camera => Verdict::Holds,
        }
    }

    pub fn forget_expression(&mut self) {
        self.baseline.iter_mut().chain(&mut self.before_the_move).for_each(|baseline| baseline.resting = None);
    }

    fn step(&self) -> Option<(Calibration, Duration)> {
        self.calibrator.as_ref()?.step
    }
}

fn is_within_reach(face: &Face) -> bool {
    face.head.yaw.abs() <= FARTHEST_ASIDE && face.head.pitch <= HIGHEST
}

/// Gathers faces until they show where a screen is.
#[derive(Debug, Default)]
struct Calibrator {
    /// The step and when it began. None when nobody asked the student to look anywhere.
    step: Option<(Calibration, Duration)>,
    samples: Vec<(Duration, Face)>,
    ignores_until: Duration,
}

impl Calibrator {
    /// The new baseline, once there is one.
    fn add(&mut self, at: Duration, face: &Face, current: Baseline) -> Option<Baseline> {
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
        Some(current.with_screen(self.step.map_or(Calibration::MainScreen, |(step, _)| step), screen))
    }

    /// Unasked, a student may well start with their notes or the window, so less is believed.
    fn could_be_a_screen(&self, face: &Face) -> bool {
        self.step.is_some() || (is_within_reach(face) && face.lids.lowered() < 0.5 && face.head.pitch >= LOWEST)
    }
}
