//! One student's connection to one lesson. It owns their tracker, and knows nothing of sockets.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use chrono::Utc;
use rapt_engagement::{self as engagement, Baseline, Mode, Reading, Tracker, View};
use rapt_protocol::{
    CloseReason, Entry, FrameHeader, FromStudent, LessonId, LessonState, Presence, Record, Status, Tile, ToStudent,
};
use serde::{Deserialize, Serialize};
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use crate::allowance::Allowance;
use crate::clock::{CaptureClock, MAX_DELAY};
use crate::inference::{Inference, Job};
use crate::scheduler::{Analysed, Lane};
use crate::{Event, Lesson, Node, millis};

const TICK: Duration = Duration::from_secs(1);
/// In ticks. The tile is repeated for servers that missed it, and the ticket renewed because a baseline adapts.
const REPEAT_TILE: u32 = 5;
const RENEW_TICKET: u32 = 60;
/// How far above the pace a page may send before its frames are dropped unread.
const PACE_SLACK: f32 = 1.25;
const MESSAGES_PER_SECOND: f32 = 5.0;

/// What lets a student carry on in a lesson, on any server and without the database.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Resume {
    pub lesson: LessonId,
    pub epoch: i64,
    /// The mode that the student agreed to.
    pub consent: Option<Mode>,
    pub baseline: Option<Baseline>,
}

/// Agreeing to attention alone is not agreeing to expression.
fn covers(consent: Option<Mode>, mode: Mode) -> bool {
    consent == Some(mode) || consent == Some(Mode::Full)
}

pub enum Output {
    Say(ToStudent),
    /// To be signed, and given to the student.
    Ticket(Resume),
    Close(CloseReason),
}

/// Dropping it records the last summary and shows the student as disconnected.
pub struct Seat {
    node: Arc<Node>,
    lesson: Arc<Lesson>,
    state: watch::Receiver<LessonState>,
    closed: Option<oneshot::Receiver<CloseReason>>,
    is_erased: bool,
    epoch: i64,
    tile: Tile,
    consent: Option<Mode>,
    tracker: Tracker,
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
    pub(crate) fn new(
        node: Arc<Node>,
        lesson: Arc<Lesson>,
        tile: Tile,
        epoch: i64,
        resume: Option<Resume>,
        closed: oneshot::Receiver<CloseReason>,
    ) -> Self {
        let mut state = lesson.state.subscribe();
        let (LessonState { id, settings, .. }, now) = (*state.borrow_and_update(), lesson.now());
        let (consent, baseline) = resume.map_or((None, None), |resume| (resume.consent, resume.baseline));
        let consented = covers(consent, settings.mode);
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
            is_erased: false,
            epoch,
            tile,
            consent,
            tracker,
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
        seat.publish_tile();
        seat.renew_ticket();
        seat.tell_pace();
        seat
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
            FromStudent::Consent if self.has_consented() => {}
            FromStudent::Consent => {
                self.consent = Some(self.tracker.settings().mode);
                self.record(Entry::Consented(Utc::now()));
                self.renew_ticket();
            }
            FromStudent::Camera { on: true } if !self.has_consented() => {
                self.complain(None, "the camera cannot go on before consent");
            }
            FromStudent::Camera { on } => self.switch_camera(on),
            FromStudent::Calibrate { step } => {
                // Whoever does the step is the student, even if someone else was in view first.
                self.lane.forget_track();
                self.view = View::WHOLE;
                self.tracker.calibrate(step);
            }
        }
    }

    pub fn take_frame(&mut self, message: Bytes) {
        let header = match FrameHeader::decode(&message) {
            Ok(header) => header,
            Err(error) => return self.refuse(FrameHeader::number(&message), error),
        };
        let (image, now) = (message.slice(FrameHeader::LENGTH..), self.lesson.now());
        let (bytes, limit) = (image.len(), self.node.config.frame_limits.max_bytes);
        if !self.has_consented() {
            self.refuse(Some(header.number), "no frame is accepted before consent");
        } else if bytes > limit {
            self.refuse(Some(header.number), rapt_vision::Error::TooManyBytes { bytes, limit });
        } else if !self.camera_is_on() || !self.frames.take(now, self.node.fps() * PACE_SLACK) {
            self.drop_frame(header);
        } else {
            let (at, mode) = (self.clock.lesson_time(header.captured_ms, now), self.tracker.settings().mode);
            self.in_lane.push_back(at);
            for job in self.lane.submit(Job { header, image, at, mode }, bytes as u32) {
                self.leave_lane(&job);
                self.drop_frame(job.header);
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
            analysed = self.lane.next() => self.read(analysed),
            _ = self.ticker.tick() => self.tick(),
        }
    }

    fn follow_lesson(&mut self) {
        let LessonState { ended, settings, .. } = *self.state.borrow_and_update();
        if ended {
            return self.outputs.push(Output::Close(CloseReason::LessonEnded));
        }
        self.tracker.set_settings(settings.into());
        self.say(ToStudent::Settings { settings });
        if !self.has_consented() {
            self.switch_camera(false);
        }
        self.renew_ticket();
        self.report(None, &self.tracker.reading());
    }

    fn read(&mut self, Analysed { frame: job, output }: Analysed<Inference>) {
        self.leave_lane(&job);
        let number = Some(job.header.number);
        match output {
            Some(Ok(_)) if !self.camera_is_on() => self.drop_frame(job.header),
            Some(Ok(sight)) => {
                self.node.metrics.analysed.inc();
                self.view = sight.next_view;
                self.tell_pace();
                let reading = self.tracker.observe(job.at, &sight.observation);
                self.report(number, &reading);
            }
            Some(Err(error)) if error.is_bad_frame() => self.refuse(number, error),
            failure => {
                let cause = failure.and_then(Result::err).map_or("it panicked".into(), |error| error.to_string());
                tracing::error!(cause, "a frame could not be analysed");
                self.node.metrics.failed.inc();
                self.complain(number, "the server could not read this frame");
            }
        }
    }

    fn tick(&mut self) {
        // Time passes only as far as no frame, on its way or in the lane, can still be dated.
        let settled = self.lesson.now().saturating_sub(MAX_DELAY);
        let reading = self.tracker.advance(self.in_lane.front().map_or(settled, |oldest| settled.min(*oldest)));
        self.report(None, &reading);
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
        let status = Status::seen(reading, self.tracker.flags(), since_ms);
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
                self.record(Entry::Summary(summary));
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
        self.outputs.push(Output::Ticket(Resume { lesson, epoch: self.epoch, consent: self.consent, baseline }));
    }

    fn has_consented(&self) -> bool {
        covers(self.consent, self.tracker.settings().mode)
    }

    fn camera_is_on(&self) -> bool {
        self.tile.status.presence == Presence::CameraOn
    }

    fn leave_lane(&mut self, job: &Job) {
        if let Some(index) = self.in_lane.iter().position(|at| *at == job.at) {
            self.in_lane.remove(index);
        }
    }

    fn record(&self, entry: Entry) {
        self.node.journal.record(Record { lesson: self.lesson.id(), student: self.tile.id, epoch: self.epoch, entry });
    }

    fn publish_tile(&self) {
        self.node.bus.publish(Event::Tile { lesson: self.lesson.id(), epoch: self.epoch, tile: self.tile.clone() });
    }

    fn drop_frame(&mut self, header: FrameHeader) {
        self.node.metrics.dropped.inc();
        self.say(ToStudent::Dropped { frame: header.number });
    }

    fn refuse(&mut self, frame: Option<u32>, cause: impl ToString) {
        self.node.metrics.refused.inc();
        self.complain(frame, cause);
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
        if room.seats.get(&self.tile.id).is_some_and(|(epoch, _)| *epoch == self.epoch) {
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
