//! One student's connection to one lesson: it takes their frames to the inference threads, and their pipeline through
//! time. It knows nothing of sockets.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use rapt_pipeline::{Output, Resume, TICK};
use rapt_policy::StudentProfile;
use rapt_protocol::{CloseReason, FrameHeader, FromStudent, StudentId, ToStudent};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use crate::allowance::Allowance;
use crate::attendee::Attendee;
use crate::clock::{CaptureClock, MAX_DELAY};
use crate::inference::{Inference, Job};
use crate::scheduler::{Analysed, Lane};
use crate::{Lesson, Node};

const MESSAGES_PER_SECOND: f32 = 5.0;
/// How far above the pace a page may send before its frames are dropped unread.
const PACE_SLACK: f32 = 1.25;

pub enum Reply {
    Say(ToStudent),
    /// To be signed, and given to the student.
    Ticket(Box<(StudentProfile, Resume)>),
    Close(CloseReason),
}

/// Dropping it saves what is open, and shows the student as disconnected.
pub struct Connection {
    node: Arc<Node>,
    lesson: Arc<Lesson>,
    student: StudentId,
    attendee: Arc<Attendee>,
    lane: Lane<Inference>,
    /// The lesson times of the frames in the lane, oldest first.
    in_lane: VecDeque<Duration>,
    capture_clock: CaptureClock,
    frames: Allowance,
    messages: Allowance,
    ticker: Interval,
}

impl Connection {
    pub(crate) fn new(node: Arc<Node>, lesson: Arc<Lesson>, student: StudentId, attendee: Arc<Attendee>) -> Self {
        let mut ticker = interval_at(Instant::now() + TICK, TICK);
        ticker.set_missed_tick_behavior(MissedTickBehavior::Delay);
        node.metrics.students.inc();
        Self {
            lane: node.scheduler.lane(),
            node,
            lesson,
            student,
            attendee,
            in_lane: VecDeque::new(),
            capture_clock: CaptureClock::default(),
            frames: Allowance::new(4),
            messages: Allowance::new(30),
            ticker,
        }
    }

    /// They are due after each of the other calls.
    pub fn replies(&mut self) -> Vec<Reply> {
        let reply = |output| match output {
            Output::Say(message) => Some(Reply::Say(message)),
            Output::Ticket(ticket) => Some(Reply::Ticket(ticket)),
            Output::Close(reason) => Some(Reply::Close(reason)),
            Output::ForgetTrack => {
                self.lane.forget_track();
                let job = self.lane.withdraw()?;
                self.in_lane.pop_back();
                self.node.metrics.dropped.inc();
                Some(Reply::Say(ToStudent::Dropped { frame: job.header.number }))
            }
            Output::Tile(_) | Output::Record(_) | Output::Signal(_) => unreachable!("they leave at once"),
        };
        self.attendee.take_outputs().into_iter().filter_map(reply).collect()
    }

    /// Takes a text message, or the reason why it could not be read.
    pub fn hear(&mut self, message: Result<FromStudent, String>) {
        let is_allowed = self.messages.take(self.attendee.clock.now(), MESSAGES_PER_SECOND);
        self.attendee.drive(|pipeline| match message {
            _ if !is_allowed => pipeline.close(Some(CloseReason::BadMessage)),
            Ok(message) => pipeline.hear(message),
            Err(message) => pipeline.say(ToStudent::Error { frame: None, message }),
        });
    }

    pub fn take_frame(&mut self, message: Bytes) {
        let header = match FrameHeader::decode(&message) {
            Ok(header) => header,
            Err(error) => return self.refuse(FrameHeader::number(&message), error),
        };
        let (image, now) = (message.slice(FrameHeader::LENGTH..), self.attendee.clock.now());
        let (bytes, limit) = (image.len(), self.node.config.frame_limits.max_bytes);
        let at = self.capture_clock.lesson_time(header.captured_ms, now);
        let (has_consented, instructions) = self.attendee.drive(|it| (it.has_consented(), it.instructions(at)));
        if !has_consented {
            self.refuse(Some(header.number), "no frame is accepted before consent");
        } else if bytes > limit {
            self.refuse(Some(header.number), rapt_vision::Error::TooManyBytes { bytes, limit });
        } else if let Some(instructions) = instructions.filter(|_| self.frames.take(now, self.node.fps() * PACE_SLACK))
        {
            self.in_lane.push_back(at);
            for job in self.lane.submit(Job { header, image, at, instructions }, bytes as u32) {
                self.leave_lane(&job);
                self.drop_frame(job.header);
            }
        } else {
            self.drop_frame(header);
        }
    }

    /// Waits for the next thing that does not come from the student, and deals with it. Safe to cancel.
    ///
    /// Boxed, so that it is compiled here with optimisation, and not in the caller's crate without.
    pub fn work(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(self.next_work())
    }

    async fn next_work(&mut self) {
        tokio::select! {
            biased;
            () = self.attendee.news.notified() => {}
            analysed = self.lane.next() => self.read(analysed),
            _ = self.ticker.tick() => {
                // Time passes only as far as no frame, on its way or in the lane, can still be dated.
                let (settled, fps) = (self.attendee.clock.now().saturating_sub(MAX_DELAY), self.node.fps());
                let settled = self.in_lane.front().map_or(settled, |oldest| settled.min(*oldest));
                self.attendee.drive(|pipeline| pipeline.tick(settled, fps));
            }
        }
    }

    fn read(&mut self, Analysed { frame: job, output }: Analysed<Inference>) {
        self.leave_lane(&job);
        let number = job.header.number;
        match output {
            Some(Ok(sight)) => {
                self.node.metrics.analysed.inc();
                self.attendee.drive(|pipeline| pipeline.read(number, job.frame(), job.instructions, &sight));
            }
            Some(Err(error)) if error.is_bad_frame() => self.refuse(Some(number), error),
            failure => {
                let cause = failure.and_then(Result::err).map_or("it panicked".into(), |error| error.to_string());
                tracing::error!(cause, "a frame could not be analysed");
                self.node.metrics.failed.inc();
                self.say(ToStudent::Error {
                    frame: Some(number),
                    message: "the server could not read this frame".into(),
                });
            }
        }
    }

    fn leave_lane(&mut self, job: &Job) {
        if let Some(index) = self.in_lane.iter().position(|at| *at == job.at) {
            self.in_lane.remove(index);
        }
    }

    fn drop_frame(&self, header: FrameHeader) {
        self.node.metrics.dropped.inc();
        self.say(ToStudent::Dropped { frame: header.number });
    }

    fn refuse(&self, frame: Option<u32>, cause: impl ToString) {
        self.node.metrics.refused.inc();
        self.say(ToStudent::Error { frame, message: cause.to_string() });
    }

    fn say(&self, message: ToStudent) {
        self.attendee.drive(|pipeline| pipeline.say(message));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.node.metrics.students.dec();
        let mut room = self.lesson.room.lock();
        if room.attendees.get(&self.student).is_some_and(|current| Arc::ptr_eq(current, &self.attendee)) {
            room.attendees.remove(&self.student);
        }
        self.attendee.drive(|pipeline| pipeline.close(None));
    }
}
