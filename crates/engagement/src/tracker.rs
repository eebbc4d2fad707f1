//! One student's readings, flags and summaries over one connection.

use std::sync::Arc;
use std::time::Duration;

use crate::action_units::RestingShape;
use crate::attention::LookReader;
use crate::calibration::{BaselineKeeper, Doubt, Verdict};
use crate::flags::{self, Moment, RULES};
use crate::frown::FrownWatch;
use crate::reading::FrameState;
use crate::summary::Summariser;
use crate::timeline::{State, Timeline};
use crate::{
    Activity, Attention, Baseline, Calibration, Classifier, Face, FaceSample, Features, Flag, FlagChange, Mode,
    Observation, PerEmotion, Reading, SceneChange, Settings, Summary, Unusable,
};

/// The longest that one reading counts for.
pub(crate) const HOLD: Duration = Duration::from_secs(2);
/// A camera that was off for less, as on a reconnect, is where it was.
const TIME_TO_MOVE: Duration = Duration::from_secs(5);
const EMOTION_SMOOTHING: Duration = Duration::from_millis(700);
/// Farther than this from the screen, a turned head distorts the lengths as much as an expression does.
const READABLE_DEGREES: f32 = 20.0;
/// As a share of the usual opening.
const MID_BLINK: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Flag(FlagChange),
    Summary(Summary),
    /// A baseline was measured, by a step or from steady frames.
    Calibrated(Baseline),
    /// The camera has moved, and the baseline with it.
    BaselineLost,
}

/// Every method takes the time since the lesson began. A time earlier than the last counts as the last.
#[derive(Debug)]
pub struct Tracker {
    settings: Settings,
    now: Duration,
    paused: bool,
    paused_at: Duration,
    muted: bool,
    /// The last frame's time and verdict, while it still counts.
    held: Option<(Duration, FrameState)>,
    last_scored: Duration,
    /// The end of the last moment at which the head was not seen to be down.
    last_up: Duration,
    activity: Activity,
    keeper: BaselineKeeper,
    looks: LookReader,
    smoothed: Option<(Duration, PerEmotion)>,
    resting_shape: RestingShape,
    frown: FrownWatch,
    timeline: Timeline,
    summariser: Summariser,
    /// One for each rule.
    flags: [Option<Flag>; RULES.len()],
    events: Vec<Event>,
}

impl Tracker {
    /// Starts with the camera on. Without a baseline, one is taken from the first steady frames.
    pub fn new(settings: Settings, baseline: Option<Baseline>, now: Duration) -> Self {
        let mut tracker = Self {
            settings,
            now,
            paused: false,
            paused_at: now,
            muted: false,
            held: None,
            last_scored: now,
            last_up: now,
            activity: Activity::default(),
            keeper: BaselineKeeper::new(baseline),
            looks: LookReader::new(),
            smoothed: None,
            resting_shape: RestingShape::default(),
            frown: FrownWatch::default(),
            timeline: Timeline::default(),
            summariser: Summariser::default(),
            flags: [None; RULES.len()],
            events: Vec::new(),
        };
        tracker.set_settings(settings);
        tracker
    }

    pub fn set_classifier(&mut self, classifier: Arc<Classifier>) {
        self.looks.classifier = classifier;
    }

    /// Takes in a frame captured at `at`. A paused tracker ignores it.
    pub fn observe(&mut self, at: Duration, observation: &Observation) -> Reading {
        self.pass_time(at);
        if !self.paused {
            let seen = match observation {
                Observation::Face(face) => self.see_face(face),
                Observation::NoFace => self.lose_face(),
                Observation::Unusable(reason) => {
                    self.looks.lose_sight();
                    State::unknown(Some(*reason)).into()
                }
            };
            self.held = Some((self.now, seen));
            self.update_flags(seen.state.attention.is_scored().then_some(&seen.state));
        }
        self.reading()
    }

    /// Lets time pass without a frame. Call it about once a second.
    pub fn advance(&mut self, now: Duration) -> Reading {
        self.pass_time(now);
        self.update_flags(None);
        self.reading()
    }

    /// While paused, or joined without a camera, nothing is counted and no flag stands.
    pub fn set_paused(&mut self, now: Duration, paused: bool) {
        self.pass_time(now);
        if !paused && self.paused && self.now - self.paused_at >= TIME_TO_MOVE {
            self.doubt_camera();
        }
        (self.paused, self.paused_at) = (paused, self.now);
        if paused {
            self.held = None;
            self.looks.lose_sight();
            self.keeper.abandon_step();
            self.frown = FrownWatch::default();
            self.update_flags(None);
        }
    }

    /// For a camera that may have been moved while nobody saw.
    pub fn doubt_camera(&mut self) {
        self.keeper.doubt(Doubt::Camera);
    }

    /// While muted the student is scored, but no flag stands. What they did meanwhile raises none afterwards.
    pub fn set_muted(&mut self, muted: bool) {
        if std::mem::replace(&mut self.muted, muted) && !muted {
            self.start_afresh();
        }
        self.update_flags(None);
    }

    /// What was fine in one activity is not judged by the next.
    pub fn set_activity(&mut self, activity: Activity) {
        if std::mem::replace(&mut self.activity, activity) != activity {
            self.start_afresh();
        }
    }

    /// What was read while the camera moved raises no flag.
    pub fn notice(&mut self, change: SceneChange) {
        match change {
            SceneChange::FaceFartherBack => {
                self.keeper.doubt(Doubt::Person);
                self.forget_resting_face();
            }
            SceneChange::CameraMoved if self.baseline().is_some() => {
                self.held = None;
                self.forget_resting_face();
                self.start_afresh();
                self.events.extend(self.keeper.lose(self.now).then_some(Event::BaselineLost));
            }
            SceneChange::CameraMoved => {}
        }
    }

    /// Clears the flags and empties the window.
    fn start_afresh(&mut self) {
        (self.timeline, self.last_up) = (Timeline::default(), self.now);
        for flag in self.flags.iter_mut().filter_map(Option::take) {
            self.events.push(Event::Flag(FlagChange::Cleared { flag, at: self.now }));
        }
    }

    /// Applies to the current window too. Drain the events first: those already made stay as they are.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
        self.timeline.rescore(&settings);
        if let Some((_, seen)) = &mut self.held {
            seen.state = seen.state.under_settings(&settings);
        }
        if settings.mode == Mode::AttentionOnly {
            self.forget_expression();
        }
    }

    /// Measures a screen from the next two seconds of steady frames.
    pub fn calibrate(&mut self, step: Calibration) {
        if self.keeper.begin_step(step, self.now) == Calibration::MainScreen {
            self.forget_resting_face();
        }
    }

    pub fn reading(&self) -> Reading {
        let unseen = || State::unknown((!self.paused).then_some(Unusable::NoFrames)).into();
        let seen = self.held.map_or_else(unseen, |(_, seen)| seen);
        seen.reading(&self.settings, self.timeline.means(self.now, &self.settings))
    }

    /// The last frame, for statistics. None without a face or a baseline, and in attention-only mode.
    pub fn sample(&self) -> Option<FaceSample> {
        self.held?.1.sample
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> + use<> {
        self.flags.into_iter().flatten()
    }

    pub fn baseline(&self) -> Option<Baseline> {
        self.keeper.baseline
    }

    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.events.drain(..)
    }

    /// Ends the connection: clears the flags and closes the last, partial summary.
    pub fn finish(&mut self, now: Duration) {
        self.set_paused(now, true);
        self.events.extend(self.summariser.finish().map(Event::Summary));
    }

    fn see_face(&mut self, face: &Face) -> FrameState {
        self.events.extend(self.keeper.measure(self.now, face).map(Event::Calibrated));
        let Some(look) = self.looks.see(self.now, face, &self.baseline().unwrap_or_default()) else {
            return self.lose_face();
        };
        let elapsed = self.held.map_or(Duration::ZERO, |(previous, _)| self.now - previous);
        let verdict = self.keeper.judge(face, look.attention, elapsed);
        if verdict == Verdict::HasMoved {
            self.notice(SceneChange::CameraMoved);
        }
        if verdict != Verdict::Holds {
            return State::unknown(Some(Unusable::NoBaseline)).into();
        }
        if let (Some(baseline), Attention::Screen) = (&mut self.keeper.baseline, look.attention) {
            baseline.adapt(face, elapsed);
        }
        self.last_scored = self.now;
        let (shown, counted) =
            (self.settings.mode == Mode::Full).then(|| self.read_emotions(face, look.attention)).unzip();
        let mut seen =
            FrameState::face(State::scored(look.attention, look.p_engaged, counted, &self.settings), shown.flatten());
        seen.sample = counted.and_then(|emotions| self.take_sample(face, look.attention, emotions));
        if let (Some(baseline), Some(emotions), Attention::Screen) = (self.baseline(), counted, look.attention) {
            seen.state.frowns = self.frown.see(self.now, face, baseline.main(), emotions);
        }
        seen
    }

    fn lose_face(&mut self) -> FrameState {
        State::absent(Some(self.looks.lose_sight())).into()
    }

    fn take_sample(&mut self, face: &Face, attention: Attention, emotions: PerEmotion) -> Option<FaceSample> {
        let baseline = self.baseline()?;
        let screen = baseline.main();
        let (head, eyes, _) = screen.measure(face);
        // Lids that are lowered to read would pass for a blink.
        let is_readable = attention != Attention::Paper && face.head.angle_to(screen.head) <= READABLE_DEGREES;
        let (shape, openness) = (face.shape.filter(|_| is_readable), screen.openness_of(face));
        if let (Some(shape), Some((previous, _)), Attention::Screen) = (shape, self.held, attention)
            && openness > MID_BLINK
        {
            self.resting_shape.adapt(shape, self.now - previous, emotions.neutral as f32);
        }
        Some(FaceSample {
            attention,
            pose: [head.yaw, head.pitch, face.roll, head.yaw + eyes.yaw, head.pitch + eyes.pitch],
            look: Features::of(face, &baseline),
            action_units: shape.and_then(|shape| self.resting_shape.read(shape, openness)),
            embedding: None,
        })
    }

    /// The emotions that the face shows, and those that count: with the head down, the resting face stands in.
    fn read_emotions(&mut self, face: &Face, attention: Attention) -> (Option<PerEmotion>, PerEmotion) {
        let resting = self.baseline().and_then(|baseline| baseline.resting).unwrap_or(PerEmotion::NEUTRAL);
        if attention == Attention::Paper {
            self.smoothed = Some((self.now, resting));
        } else if let Some(fresh) = face.emotions.map(PerEmotion::in_classroom) {
            let (then, before) = self.smoothed.unwrap_or((self.now, fresh));
            let elapsed = self.now - then;
            self.smoothed =
                Some((self.now, before.toward(fresh, 1.0 - (-elapsed.div_duration_f32(EMOTION_SMOOTHING)).exp())));
            if let (Some(baseline), Attention::Screen) = (&mut self.keeper.baseline, attention) {
                baseline.adapt_resting(fresh, elapsed.min(HOLD));
            }
        }
        let shown = self.smoothed.map(|(_, emotions)| emotions.against(resting));
        (shown, shown.unwrap_or(PerEmotion::NEUTRAL))
    }

    fn forget_resting_face(&mut self) {
        (self.resting_shape, self.frown) = Default::default();
    }

    fn forget_expression(&mut self) {
        self.smoothed = None;
        self.forget_resting_face();
        self.summariser.forget_expression();
        self.flags = self.flags.map(|flag| flag.filter(|flag| !flag.kind.is_from_expression(flag.cause)));
        self.keeper.forget_expression();
        if let Some((_, seen)) = &mut self.held {
            (seen.emotions, seen.sample) = (None, None);
        }
    }

    fn pass_time(&mut self, to: Duration) {
        if let Some((since, seen)) = self.held {
            self.record(to.min(since + HOLD), Some(seen.state));
            if to > since + HOLD {
                self.held = None;
                self.looks.lose_sight();
            }
        }
        self.record(to, (!self.paused).then_some(State::unknown(None)));
    }

    fn record(&mut self, until: Duration, state: Option<State>) {
        if until <= self.now {
            return;
        }
        if let Some(state) = state {
            self.timeline.push(self.now, until, state, flags::memory(&self.settings));
            if state.attention.is_scored() {
                self.last_scored = until;
            }
        }
        let is_down =
            |state: State| state.is_bowed() || matches!(state.attention, Attention::Paper | Attention::EyesClosed);
        // Without a baseline, a camera high above the screen would make any head seem down.
        if self.baseline().is_none() || !state.is_some_and(is_down) {
            self.last_up = until;
        }
        self.summariser.add(self.now, until, state.as_ref(), |summary| self.events.push(Event::Summary(summary)));
        self.now = until;
    }

    fn update_flags(&mut self, frame: Option<&State>) {
        let moment = Moment {
            now: self.now,
            timeline: &self.timeline,
            settings: &self.settings,
            frame,
            unscored_for: self.now - self.last_scored,
            down_for: self.now - self.last_up,
            is_lecture: self.activity == Activity::Lecture,
        };
        for (flag, rule) in self.flags.iter_mut().zip(RULES) {
            let next = if self.paused || self.muted { None } else { rule(&moment, *flag) };
            if *flag != next {
                self.events.extend(flag.map(|flag| Event::Flag(FlagChange::Cleared { flag, at: self.now })));
                self.events.extend(next.map(|flag| Event::Flag(FlagChange::Raised(flag))));
                *flag = next;
            }
        }
    }
}
