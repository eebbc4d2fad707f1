//! One student's way from what the camera saw to what may leave. It does no I/O and reads no clock.
//!
//! Whoever drives a [`Pipeline`] sets its time, tells it what happened, and carries out its [`Output`]s. Lessons do that
//! from a socket. `analyze`, `eval` and uploaded clips do it through [`Playback`].

mod consent;
mod frames;
mod interactions;
mod nudger;
mod playback;
mod problems;
mod studies;
mod tutors;

use std::time::Duration;

use rapt_engagement::{Baseline, Cause, Event, Reading, SUMMARY_PERIOD, SceneChange, Tracker};
use rapt_policy::{Entry, LessonState, Policy, Record, Released, StudentProfile};
use rapt_protocol::classroom::Interactions;
use rapt_protocol::problems::TutorSignal;
use rapt_protocol::{CloseReason, FromStudent, LessonId, Presence, Status, Tile, ToStudent, View};
use serde::{Deserialize, Serialize};

use crate::consent::Consent;
pub use crate::frames::Instructions;
use crate::nudger::{NudgeBudget, Nudger};
pub use crate::playback::Playback;
use crate::problems::ProblemFaces;
pub use crate::problems::ProblemSpan;
use crate::studies::Studies;
pub use crate::studies::{AffectModel, SchoolModels};
use crate::tutors::ToldAttention;

/// How often [`Pipeline::tick`] is due.
pub const TICK: Duration = Duration::from_secs(1);
/// In ticks. The tile is repeated for servers that missed it, and the ticket renewed because a baseline adapts.
const REPEAT_TILE: u32 = 5;
const RENEW_TICKET: u32 = 60;
/// An older ticket shows that the student has been away, for longer than a restart takes.
const FRESH_TICKET_MS: u32 = 1000 * (RENEW_TICKET + 20);

pub enum Output {
    /// For the student, who may see all that is read of them.
    Say(ToStudent),
    /// To be signed, and given to the student.
    Ticket(Box<(StudentProfile, Resume)>),
    Close(CloseReason),
    /// What vision remembers of the student must go, and so must a frame that waits for it.
    ForgetTrack,
    Tile(Released<Tile>),
    Record(Released<Record>),
    Signal(Released<TutorSignal>),
}

/// What lets a student carry on in a lesson, on any server and without the database. Their browser keeps it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    pub lesson: LessonId,
    pub epoch: i64,
    #[serde(rename = "care")]
    pub interactions: Interactions,
    /// Stands for the student in this lesson's check-ins. It is never stored beside their id.
    pub voter: Option<i64>,
    #[serde(flatten)]
    consent: Consent,
    baseline: Option<Baseline>,
    nudges: NudgeBudget,
    /// When the student last had a flag for looking away, unless they have been on task since.
    looked_away_ms: Option<u32>,
}

/// All that is held of one student over one connection to one lesson.
pub struct Pipeline {
    /// Since the lesson began.
    now: Duration,
    ticks: u32,
    lesson: LessonState,
    student: StudentProfile,
    epoch: i64,
    consent: Consent,
    /// What a consent that names no terms is taken to mean.
    offered: Consent,
    /// When totals-only mode was last known to hold.
    pooled_through: Option<Duration>,
    tracker: Tracker,
    looked_away_ms: Option<u32>,
    /// As the student sees it, before the policy.
    tile: Tile,
    pace: (f32, View),
    nudger: Nudger,
    voter: i64,
    checked_in_ms: Option<u32>,
    told_tutors: ToldAttention,
    problems: ProblemFaces,
    studies: Studies,
    is_over: bool,
    outputs: Vec<Output>,
}

fn millis(time: Duration) -> u32 {
    time.as_millis() as u32
}

impl Pipeline {
    /// It starts with the camera off. `resume` holds this connection's epoch.
    pub fn new(lesson: LessonState, student: StudentProfile, resume: Resume, now: Duration, fps: f32) -> Self {
        let Resume { epoch, interactions, voter, consent, baseline, nudges, looked_away_ms, .. } = resume;
        let (settings, status) = (lesson.settings, Status::unseen(Presence::CameraOff, millis(now)));
        let mut pipeline = Self {
            now,
            ticks: 0,
            lesson,
            epoch,
            consent,
            offered: Consent::to(&settings),
            pooled_through: None,
            tracker: Tracker::new(settings.into(), baseline, now),
            looked_away_ms: looked_away_ms.filter(|at_ms| millis(now) <= at_ms + FRESH_TICKET_MS),
            tile: Tile { id: student.id, name: String::new(), simulated: student.simulated, status, interactions },
            student,
            pace: (fps, View::WHOLE),
            nudger: Nudger::new(nudges),
            voter: voter.unwrap_or_else(|| fastrand::i64(..)),
            checked_in_ms: None,
            told_tutors: ToldAttention::default(),
            problems: ProblemFaces::default(),
            studies: Studies::default(),
            is_over: false,
            outputs: Vec::new(),
        };
        pipeline.tracker.set_activity(settings.activity);
        pipeline.tracker.set_paused(now, true);
        // A link is often lost by carrying the laptop off. Only a look away that began before that is believed.
        if pipeline.looked_away_ms.is_none() {
            pipeline.tracker.doubt_camera();
        }
        let (consented, calibrated) = (pipeline.has_consented(), baseline.is_some());
        pipeline.say(ToStudent::Welcome { lesson: lesson.id, now_ms: millis(now), settings, consented, calibrated });
        pipeline.record(Entry::Joined);
        if consented {
            // The server that took it may have died before saving it. The earliest time stands.
            pipeline.record_consent(None);
        }
        pipeline.obey_rules();
        pipeline.say(ToStudent::Pace { fps, view: View::WHOLE });
        pipeline
    }

    pub fn set_time(&mut self, now: Duration) {
        self.now = now;
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Output> + '_ {
        self.outputs.drain(..)
    }

    pub fn tile(&self) -> Released<Tile> {
        self.policy().tile(self.tile.clone())
    }

    pub fn hear(&mut self, message: FromStudent) {
        match message {
            FromStudent::Hello { .. } => self.complain("hello comes once, as the first message"),
            FromStudent::Consent { version, mode, totals_only } => self.take_consent(version, mode, totals_only),
            FromStudent::Camera { on } => match self.camera_bar().filter(|_| on) {
                Some(cause) => self.complain(cause),
                None => self.switch_camera(on),
            },
            FromStudent::CameraChanged => {
                self.forget_track();
                self.tracker.notice(SceneChange::CameraMoved);
                self.pass_on_events();
            }
            FromStudent::Help { wanted } => self.want_help(wanted),
            FromStudent::CheckIn { feeling } => self.check_in(feeling),
            FromStudent::Calibrate { step } => {
                // Whoever does the step is the student, even if someone else was in view first.
                self.forget_track();
                self.tracker.calibrate(step);
            }
        }
    }

    /// `settled` is the time before which no frame can still be dated.
    pub fn tick(&mut self, settled: Duration, fps: f32) {
        let reading = self.tracker.advance(settled);
        self.report(None, &reading);
        self.follow_nudges(reading.attention);
        self.age_problems();
        self.age_studies();
        self.set_pace(fps, self.pace.1);
        self.ticks += 1;
        if self.ticks.is_multiple_of(REPEAT_TILE) {
            self.publish_tile();
        }
        if self.ticks.is_multiple_of(RENEW_TICKET) {
            self.renew_ticket();
        }
    }

    pub fn set_lesson(&mut self, lesson: LessonState) {
        if self.has_consented() {
            self.offered = Consent::to(&lesson.settings);
        }
        if !self.policy().shows_individuals() {
            self.pooled_through = Some(self.now);
        }
        let (before, settings) = (std::mem::replace(&mut self.lesson, lesson).settings, lesson.settings);
        if settings.activity != before.activity {
            self.nudger.stop_following();
        }
        self.tracker.set_activity(settings.activity);
        self.tracker.set_settings(settings.into());
        self.say(ToStudent::Settings { settings });
        self.obey_rules();
    }

    pub fn set_student(&mut self, student: &StudentProfile) {
        self.student.read_at = student.read_at;
        if *student != self.student {
            self.student.clone_from(student);
            self.obey_rules();
        }
    }

    /// Saves what is open, and shows the student as disconnected. Nothing leaves afterwards.
    pub fn close(&mut self, reason: Option<CloseReason>) {
        self.tile.status = Status::unseen(Presence::Disconnected, millis(self.now));
        // Nothing more is kept of a student who has been erased.
        if reason != Some(CloseReason::UnknownStudent) {
            self.tracker.finish(self.now);
            self.pass_on_events();
            self.finish_problems();
            self.measure_windows(u32::MAX);
            // The lesson's end voids all signals.
            if reason != Some(CloseReason::LessonEnded) {
                self.tell_tutors_of_leaving();
            }
            self.publish_tile();
        }
        reason.into_iter().for_each(|reason| self.emit(Output::Close(reason)));
        self.is_over = true;
    }

    fn policy(&self) -> Policy {
        Policy::for_student(&self.lesson.settings, self.student.exempt).with_studies(&self.studies.plan)
    }

    /// Follows any change of the settings or of the student. What may not leave is not held either.
    fn obey_rules(&mut self) {
        let removed = self.student.removed_from == Some(self.lesson.id);
        self.tile.name.clone_from(&self.student.name);
        self.tile.interactions = Interactions { exempt: self.student.exempt, removed, ..self.tile.interactions };
        if self.camera_bar().is_some() {
            self.switch_camera(false);
        }
        if !self.policy().measures_face() {
            self.problems = ProblemFaces::default();
            self.studies.forget_readings();
        }
        if !self.policy().singles_out() {
            self.nudger.stop_following();
            self.told_tutors = ToldAttention::default();
        }
        self.tell_standing();
        if removed {
            self.close(Some(CloseReason::Removed));
        }
    }

    /// Tells the bus if the status changed, and the student if it did or if this answers a frame.
    fn report(&mut self, frame: Option<u32>, reading: &Reading) {
        self.pass_on_events();
        self.tell_tutors(reading.attention);
        if !self.camera_is_on() {
            return;
        }
        self.follow_look_away(reading);
        let before = &self.tile.status;
        let since_ms = if reading.attention == before.attention { before.since_ms } else { millis(self.now) };
        let affect = self.studies.affect.filter(|_| reading.attention.is_scored());
        let status = Status { affect, ..Status::seen(reading, self.tracker.flags(), since_ms) };
        let changed = status != *before;
        if changed {
            self.tile.status = status.clone();
            self.publish_tile();
        }
        if changed || frame.is_some() {
            self.say(ToStudent::Reading { frame, status });
        }
    }

    fn follow_look_away(&mut self, reading: &Reading) {
        let before = self.looked_away_ms.is_some();
        if self.tracker.flags().any(|flag| flag.cause == Some(Cause::LookingAway)) {
            self.looked_away_ms = Some(millis(self.now));
        } else if reading.attention.is_on_task() {
            self.looked_away_ms = None;
        }
        if self.looked_away_ms.is_some() != before {
            self.renew_ticket();
        }
    }

    fn pass_on_events(&mut self) {
        for event in self.tracker.drain_events().collect::<Vec<_>>() {
            match event {
                Event::Flag(change) => {
                    self.tell_tutors_of_flag(change);
                    self.record(Entry::Flag(change));
                }
                Event::Summary(summary) if self.pooled_through >= Some(SUMMARY_PERIOD * summary.period) => {
                    self.record_under(self.policy().pooled(), Entry::Summary(summary));
                }
                Event::Summary(summary) => self.record(Entry::Summary(summary)),
                Event::Calibrated(_) => {
                    self.renew_ticket();
                    self.say(ToStudent::Calibrated);
                }
                Event::BaselineLost => {
                    self.renew_ticket();
                    self.say(ToStudent::BaselineLost);
                }
            }
        }
    }

    fn renew_ticket(&mut self) {
        let resume = Resume {
            lesson: self.lesson.id,
            epoch: self.epoch,
            interactions: self.tile.interactions,
            voter: Some(self.voter),
            consent: self.consent,
            baseline: self.tracker.baseline(),
            nudges: self.nudger.budget,
            looked_away_ms: self.looked_away_ms,
        };
        self.emit(Output::Ticket(Box::new((self.student.clone(), resume))));
    }

    fn record(&mut self, entry: Entry) {
        self.record_under(self.policy(), entry);
    }

    fn record_under(&mut self, policy: Policy, entry: Entry) {
        let record = Record { lesson: self.lesson.id, student: self.student.id, epoch: self.epoch, entry };
        policy.record(record).into_iter().for_each(|record| self.emit(Output::Record(record)));
    }

    fn publish_tile(&mut self) {
        self.emit(Output::Tile(self.tile()));
    }

    fn complain(&mut self, cause: &str) {
        self.say(ToStudent::Error { frame: None, message: cause.into() });
    }

    pub fn say(&mut self, message: ToStudent) {
        self.emit(Output::Say(message));
    }

    fn emit(&mut self, output: Output) {
        if !self.is_over {
            self.outputs.push(output);
        }
    }
}
