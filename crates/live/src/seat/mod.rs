//! One student's connection to one lesson. It owns their tracker, and knows nothing of sockets.

mod care;
mod frames;
mod learnt;
mod resume;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use rapt_engagement::{self as engagement, Activity, Nudger, Reading, Tracker, View};
use rapt_protocol::{
    CloseReason, Entry, FromStudent, LessonState, Presence, Record, ResolvedSettings, Status, Tile, ToStudent,
};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

pub(crate) use self::care::Letter;
pub use self::frames::Seen;
use self::resume::Consent;
pub use self::resume::Resume;
use crate::allowance::Allowance;
use crate::clock::{CaptureClock, MAX_DELAY};
use crate::inference::Inference;
use crate::scheduler::Lane;
use crate::{Entrant, Event, Lesson, Node, millis};

const TICK: Duration = Duration::from_secs(1);
/// In ticks. The tile is repeated for servers that missed it, and the ticket renewed because a baseline adapts.
const REPEAT_TILE: u32 = 5;
const RENEW_TICKET: u32 = 60;
const MESSAGES_PER_SECOND: f32 = 5.0;

pub enum Output {
    Say(ToStudent),
    /// To be signed, and given to the student.
    Ticket(Resume),
    Seen(Box<Seen>),
    Close(CloseReason),
}

pub(crate) struct Admission {
    pub student: Entrant,
    pub tile: Tile,
    pub epoch: i64,
    pub resume: Option<Resume>,
    pub closed: oneshot::Receiver<CloseReason>,
    pub inbox: mpsc::Receiver<Letter>,
}

/// Dropping it records the last summary and shows the student as disconnected.
pub struct Seat {
    node: Arc<Node>,
    lesson: Arc<Lesson>,
    state: watch::Receiver<LessonState>,
    closed: Option<oneshot::Receiver<CloseReason>>,
    inbox: mpsc::Receiver<Letter>,
    is_erased: bool,
    settings: ResolvedSettings,
    student: Entrant,
    epoch: i64,
    tile: Tile,
    consent: Consent,
    nudger: Nudger,
    checked_in_ms: Option<u32>,
    /// When totals-only mode was last known to hold.
    pooled_through: Option<Duration>,
    tracker: Tracker,
    wants_embedding: bool,
    lane: Lane<Inference>,
    clock: CaptureClock,
    /// The lesson times of the frames in the lane, oldest first.
    in_lane: VecDeque<Duration>,
    frames: Allowance,
    messages: Allowance,
    view: View,
    told_pace: Option<(f32, View)>,
    ticker: Interval,
    ticks: u32,
    /// Drained after each call.
    outputs: Vec<Output>,
}

impl Seat {
    pub(crate) fn new(node: Arc<Node>, lesson: Arc<Lesson>, admission: Admission) -> Self {
        let Admission { student, tile, epoch, resume, closed, inbox } = admission;
        let mut state = lesson.state.subscribe();
        let (LessonState { id, settings, .. }, now) = (*state.borrow_and_update(), lesson.now());
        let (consent, baseline, nudges) =
            resume.map(|resume| (resume.consent, resume.baseline, resume.nudges)).unwrap_or_default();
        let consented = consent.covers(&settings);
        let mut tracker = Tracker::new(settings.into(), baseline, now).awaiting_baseline();
        tracker.set_paused(now, true);
        let mut ticker = interval_at(Instant::now() + TICK, TICK);
        ticker.set_missed_tick_behavior(MissedTickBehavior::Delay);
        node.metrics.students.inc();
        let calibrated = baseline.is_some();
        let welcome = ToStudent::Welcome { lesson: id, now_ms: millis(now), settings, consented, calibrated };
        let mut seat = Self {
            lane: node.scheduler.lane(),
            node,
            lesson,
            state,
            closed: Some(closed),
            inbox,
            is_erased: false,
            settings,
            student,
            epoch,
            tile,
            consent,
            nudger: Nudger::new(nudges),
            checked_in_ms: None,
            pooled_through: None,
            tracker,
            wants_embedding: false,
            clock: CaptureClock::default(),
            in_lane: VecDeque::new(),
            frames: Allowance::new(4),
            messages: Allowance::new(30),
            view: View::WHOLE,
            told_pace: None,
            ticker,
            ticks: 0,
            outputs: vec![Output::Say(welcome)],
        };
        seat.record(Entry::Joined);
        if consented {
            // The server that took it may have died before saving it. The earliest time stands.
            seat.record(Entry::Consented { at: Utc::now(), version: None });
        }
        seat.tell_care();
        seat.tell_pace();
        seat
    }

    pub fn student(&self) -> &Entrant {
        &self.student
    }

    pub fn lesson(&self) -> &Arc<Lesson> {
        &self.lesson
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Output> + '_ {
        self.outputs.drain(..)
    }

    /// Takes a text message, or the reason why it could not be read.
    pub fn hear(&mut self, message: Result<FromStudent, String>) {
        if !self.messages.take(self.lesson.now(), MESSAGES_PER_SECOND) {
            return self.outputs.push(Output::Close(CloseReason::BadMessage));
        }
        let message = match message {
            Ok(message) => message,
            Err(cause) => return self.complain(None, cause),
        };
        match message {
            FromStudent::Hello { .. } => self.complain(None, "hello comes once, as the first message"),
            FromStudent::Consent { .. } if self.has_consented() => {}
            FromStudent::Consent { version } => {
                self.consent = Consent::to(&self.settings);
                self.record(Entry::Consented { at: Utc::now(), version });
                self.renew_ticket();
            }
            FromStudent::Camera { on } => match self.camera_bar().filter(|_| on) {
                Some(cause) => self.complain(None, cause),
                None => self.switch_camera(on),
            },
            FromStudent::Help { wanted } => self.want_help(wanted),
            FromStudent::CheckIn { feeling } => self.check_in(feeling),
            FromStudent::Calibrate { step } => {
                // Whoever does the step is the student, even if someone else was in view first.
                self.lane.forget_track();
                self.view = View::WHOLE;
                self.tracker.calibrate(step);
            }
        }
    }

    /// Waits for the next thing that does not come from the student, and deals with it. Safe to cancel.
    pub async fn work(&mut self) {
        let closed = async { self.closed.as_mut()?.await.ok() };
        tokio::select! {
            biased;
            reason = closed => {
                (self.closed, self.is_erased) = (None, reason == Some(CloseReason::UnknownStudent));
                self.outputs.push(Output::Close(reason.unwrap_or(CloseReason::Replaced)));
            }
            _ = self.state.changed() => self.follow_lesson(),
            Some(letter) = self.inbox.recv() => self.open(letter),
            analysed = self.lane.next() => self.read(analysed),
            _ = self.ticker.tick() => self.tick(),
        }
    }

    fn follow_lesson(&mut self) {
        let LessonState { ended, settings, .. } = *self.state.borrow_and_update();
        if ended {
            return self.outputs.push(Output::Close(CloseReason::LessonEnded));
        }
        let before = std::mem::replace(&mut self.settings, settings);
        // The summary that is open holds time that must not be stored by name.
        if before.totals_only {
            self.pooled_through = Some(self.lesson.now());
        }
        if settings.activity != before.activity {
            self.tracker.start_afresh();
            self.nudger.stop_following();
        }
        self.tracker.set_settings(settings.into());
        self.say(ToStudent::Settings { settings });
        self.obey_camera_rules();
        self.tell_care();
    }

    /// Why the camera must be off, if it must.
    fn camera_bar(&self) -> Option<&'static str> {
        if !self.has_consented() {
            Some("the camera cannot go on before consent")
        } else if self.student.camera_barred {
            Some("the camera cannot go on without a guardian's consent")
        } else {
            (self.settings.activity == Activity::Break).then_some("the camera cannot go on in a break")
        }
    }

    fn obey_camera_rules(&mut self) {
        if self.camera_bar().is_some() {
            self.switch_camera(false);
        }
    }

    fn tick(&mut self) {
        // Time passes only as far as no frame, on its way or in the lane, can still be dated.
        let settled = self.lesson.now().saturating_sub(MAX_DELAY);
        let reading = self.tracker.advance(self.in_lane.front().map_or(settled, |oldest| settled.min(*oldest)));
        self.report(None, &reading);
        self.tend(reading.attention);
        self.tell_pace();
        self.ticks += 1;
        if self.ticks.is_multiple_of(REPEAT_TILE) {
            self.publish_tile();
        }
        if self.ticks.is_multiple_of(RENEW_TICKET) {
            self.renew_ticket();
        }
    }

    fn switch_camera(&mut self, on: bool) {
        if on == self.camera_is_on() {
            return;
        }
        if let Some(job) = self.lane.withdraw() {
            self.leave_lane(&job);
            self.drop_frame(job.header);
        }
        self.lane.forget_track();
        self.node.metrics.cameras.inc_by(if on { 1 } else { -1 });
        let now = self.lesson.now();
        self.tracker.set_paused(now, !on);
        self.pass_on_events();
        self.view = View::WHOLE;
        self.tell_pace();
        self.tile.status = match on {
            true => Status::seen(&self.tracker.reading(), self.tracker.flags(), millis(now)),
            false => Status::unseen(Presence::CameraOff, millis(now)),
        };
        self.publish_tile();
        self.say(ToStudent::Reading { frame: None, status: self.tile.status.clone() });
    }

    /// Tells the bus if the status changed, and the student if it did or if this answers a frame.
    fn report(&mut self, frame: Option<u32>, reading: &Reading) {
        self.pass_on_events();
        if !self.camera_is_on() {
            return;
        }
        let before = &self.tile.status;
        let since_ms = if reading.attention == before.attention { before.since_ms } else { millis(self.lesson.now()) };
        let affect = before.affect.filter(|_| self.may_show_affect(reading));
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

    fn pass_on_events(&mut self) {
        for event in self.tracker.drain_events().collect::<Vec<_>>() {
            self.pass_on(event);
        }
    }

    fn pass_on(&mut self, event: engagement::Event) {
        match event {
            engagement::Event::Flag(change) => self.record(Entry::Flag(change)),
            engagement::Event::Summary(summary) => {
                let began = engagement::SUMMARY_PERIOD * summary.period;
                self.record(match self.settings.totals_only || self.pooled_through.is_some_and(|end| began <= end) {
                    true => Entry::Pooled { summary, part: fastrand::i64(..) },
                    false => Entry::Summary(summary),
                });
                self.node.bus.publish(Event::Summary { lesson: self.lesson.id(), student: self.tile.id, summary });
            }
            engagement::Event::Calibrated(_) => {
                self.renew_ticket();
                self.say(ToStudent::Calibrated);
            }
        }
    }

    fn tell_pace(&mut self) {
        let (fps, view) = (self.node.fps(), self.view);
        if self.told_pace.replace((fps, view)) != Some((fps, view)) {
            self.say(ToStudent::Pace { fps, view });
        }
    }

    fn renew_ticket(&mut self) {
        let (lesson, baseline) = (self.lesson.id(), self.tracker.baseline());
        let (epoch, consent, care, nudges) = (self.epoch, self.consent, self.tile.care, self.nudger.budget);
        self.outputs.push(Output::Ticket(Resume { lesson, epoch, consent, baseline, care, nudges }));
    }

    fn has_consented(&self) -> bool {
        self.consent.covers(&self.settings)
    }

    fn camera_is_on(&self) -> bool {
        self.tile.status.presence == Presence::CameraOn
    }

    fn record(&self, entry: Entry) {
        self.node.journal.record(Record { lesson: self.lesson.id(), student: self.tile.id, epoch: self.epoch, entry });
    }

    fn publish_tile(&self) {
        let mut tile = self.tile.clone();
        if self.settings.totals_only {
            tile.status = tile.status.presence_alone();
        }
        self.node.bus.publish(Event::Tile { lesson: self.lesson.id(), epoch: self.epoch, tile });
    }

    fn complain(&mut self, frame: Option<u32>, cause: impl ToString) {
        self.say(ToStudent::Error { frame, message: cause.to_string() });
    }

    fn say(&mut self, message: ToStudent) {
        self.outputs.push(Output::Say(message));
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.node.metrics.students.dec();
        self.node.metrics.cameras.dec_by(self.camera_is_on().into());
        let mut room = self.lesson.room.lock();
        if room.seats.get(&self.tile.id).is_some_and(|seat| seat.epoch == self.epoch) {
            room.seats.remove(&self.tile.id);
        }
        drop(room);
        if self.is_erased {
            return;
        }
        let now = self.lesson.now();
        let spent = Tracker::new(*self.tracker.settings(), None, now);
        for event in std::mem::replace(&mut self.tracker, spent).finish(now) {
            self.pass_on(event);
        }
        self.tile.status = Status::unseen(Presence::Disconnected, millis(now));
        self.publish_tile();
    }
}
