//! One server's share of the running lessons: who is let in, and what is done with each event on the bus.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::Utc;
use parking_lot::Mutex;
use prometheus_client::registry::Registry;
use rapt_pipeline::{Pipeline, Resume, SchoolModels};
use rapt_policy::{CheckInRound, LessonState, Policy, StudentProfile};
use rapt_protocol::classroom::Action;
use rapt_protocol::{ClassId, Health, LessonId, StudentId, ToStudent};
use rapt_vision::{Engine, Limits, Models};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{Notify, broadcast};
use tokio::time::{MissedTickBehavior, interval};

use crate::attendee::{Attendee, Outlets};
use crate::inference::Inference;
use crate::lesson::Room;
use crate::metrics::Metrics;
use crate::pace::PaceController;
use crate::scheduler::Scheduler;
use crate::{Bus, Connection, Event, Lesson, Outlet, millis};

/// The longest that a change waits before it is sent to dashboards.
const UPDATE_INTERVAL: Duration = Duration::from_millis(200);
/// How long an ended lesson or an erased student is remembered, so that stale news cannot bring them back.
const MEMORY: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, Clone, Copy)]
pub struct Config {
    pub threads: usize,
    pub frame_limits: Limits,
    /// Bytes, shared by all the frames that wait.
    pub frame_budget: usize,
    pub lesson_students: usize,
    pub lesson_length: Duration,
    /// A cap on this server's students, beside the one that it measures.
    pub server_students: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    ServerFull,
    LessonFull(usize),
    Locked,
    Removed,
    Erased,
}

#[derive(Default)]
struct Directory {
    running: HashMap<LessonId, Arc<Lesson>>,
    by_class: HashMap<ClassId, LessonId>,
    ended: HashMap<LessonId, Instant>,
    erased: HashMap<StudentId, Instant>,
}

pub struct Node {
    pub(crate) config: Config,
    outlets: Arc<Outlets>,
    pub(crate) scheduler: Arc<Scheduler<Inference>>,
    pub(crate) metrics: Arc<Metrics>,
    pace: Mutex<PaceController>,
    school_models: Mutex<Arc<SchoolModels>>,
    /// Locked before a lesson's room, never after.
    directory: Mutex<Directory>,
    /// Wakes the students who wait for a lesson.
    news: Notify,
}

impl Node {
    /// The node works while the returned future is polled.
    pub fn start(
        config: Config,
        models: &Models,
        bus: Arc<dyn Bus>,
        outlet: Arc<dyn Outlet>,
        registry: &mut Registry,
    ) -> Result<(Arc<Self>, impl Future<Output = ()> + use<>), rapt_vision::Error> {
        let metrics = Arc::new(Metrics::new(registry));
        let analyser = |_| {
            let mut engine = Engine::new(models)?;
            engine.set_limits(config.frame_limits);
            Ok::<_, rapt_vision::Error>(Inference { engine, metrics: metrics.clone() })
        };
        let scheduler =
            Scheduler::start((0..config.threads).map(analyser).collect::<Result<_, _>>()?, config.frame_budget);
        let events = bus.subscribe();
        let node = Arc::new(Self {
            config,
            outlets: Arc::new(Outlets { bus, server: outlet, metrics: metrics.clone() }),
            scheduler,
            metrics,
            pace: Mutex::new(PaceController::new(config.threads)),
            school_models: Mutex::default(),

            directory: Mutex::default(),
            news: Notify::new(),
        });
        Ok((node.clone(), node.run(events)))
    }

    /// Takes effect here before it returns, and on the other servers soon after.
    pub fn announce(&self, event: Event) {
        self.apply(event.clone());
        self.outlets.bus.publish(event);
    }

    /// Takes effect once on each server, this one too, soon after.
    pub fn publish(&self, event: Event) {
        self.outlets.bus.publish(event);
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.outlets.bus.subscribe()
    }

    /// Takes effect on this server only. News of a lesson or an erasure may be applied any number of times.
    pub fn apply(&self, event: Event) {
        match event {
            Event::Lesson(state) if state.ended => self.end(state.id),
            Event::Lesson(state) => self.start_or_change(state),
            Event::Tile { lesson, epoch, tile } => {
                let directory = self.directory.lock();
                if let Some(lesson) =
                    directory.running.get(&lesson).filter(|_| !directory.erased.contains_key(&tile.id))
                {
                    lesson.room.lock().set_tile(lesson.now(), epoch, tile);
                }
            }
            Event::Share { lesson, share } => self.in_room(lesson, |room, _| room.board.add_share(share)),
            Event::Erased(students) => self.erase(students),
            Event::Student(student) => {
                let Some(lesson) = self.directory.lock().by_class.get(&student.class).copied() else { return };
                self.in_room(lesson, |room, _| {
                    let student = room.newest(student);
                    room.board.update_student(&student, student.removed_from == Some(lesson));
                    room.tell(student.id, |pipeline| pipeline.set_student(&student));
                });
            }
            Event::Action { lesson, action } => self.in_room(lesson, |room, now| match action {
                Action::Acknowledge { student } | Action::Snooze { student, .. } | Action::Nudge { student, .. } => {
                    room.tell(student, |pipeline| pipeline.act(&action));
                }
                Action::AskCheckIn => {
                    room.board.check_ins = CheckInRound::asked(millis(now));
                    room.tell_all(|_, pipeline| pipeline.act(&action));
                }
            }),
            Event::WrongFlag { lesson, student } => self.in_room(lesson, |room, _| {
                room.tell(student, Pipeline::doubt_baseline);
            }),
            Event::Changed { lesson, topic } => self.in_room(lesson, |room, _| {
                room.board.note_change(topic);
                if topic.concerns_students() {
                    room.tell_all(|_, pipeline| pipeline.say(ToStudent::Changed { topic }));
                }
            }),
            Event::Missed(lesson) => self.in_room(lesson, |room, now| room.board.doubt_line(now)),
            Event::Signals(_) => {}
        }
    }

    fn in_room(&self, lesson: LessonId, work: impl FnOnce(&mut Room, Duration)) {
        if let Some(lesson) = self.lesson(lesson) {
            work(&mut lesson.room.lock(), lesson.now());
        }
    }

    /// Visits the pipeline of each student who is connected to this server.
    pub fn each_pipeline(&self, mut work: impl FnMut(StudentId, &mut Pipeline)) {
        self.lessons().iter().for_each(|lesson| lesson.room.lock().tell_all(&mut work));
    }

    /// The students who are connected to this server.
    pub fn attending(&self) -> Vec<StudentId> {
        self.lessons().iter().flat_map(|lesson| Vec::from_iter(lesson.room.lock().attendees.keys().copied())).collect()
    }

    pub fn school_models(&self) -> Arc<SchoolModels> {
        self.school_models.lock().clone()
    }

    pub fn set_school_models(&self, models: SchoolModels) {
        let models = Arc::new(models);
        *self.school_models.lock() = models.clone();
        self.each_pipeline(|_, pipeline| pipeline.set_models(&models));
    }

    pub fn lessons(&self) -> Vec<Arc<Lesson>> {
        self.directory.lock().running.values().cloned().collect()
    }

    pub fn lesson(&self, id: LessonId) -> Option<Arc<Lesson>> {
        self.directory.lock().running.get(&id).cloned()
    }

    pub fn running(&self) -> Vec<LessonId> {
        self.directory.lock().running.keys().copied().collect()
    }

    /// Returns once the student's class has a lesson running. Safe to cancel.
    pub async fn lesson_begins(&self, student: &StudentProfile) -> Result<(), Refusal> {
        loop {
            let news = self.news.notified();
            {
                let directory = self.directory.lock();
                if directory.erased.contains_key(&student.id) {
                    return Err(Refusal::Erased);
                }
                if directory.by_class.contains_key(&student.class) {
                    return Ok(());
                }
            }
            news.await;
        }
    }

    /// None while their class has no lesson. A student who has been in the lesson is never refused for want of room.
    pub fn try_enter(
        self: &Arc<Self>,
        student: &StudentProfile,
        resume: Option<Resume>,
        voter: impl FnOnce(LessonId) -> i64,
    ) -> Result<Option<Connection>, Refusal> {
        let directory = self.directory.lock();
        if directory.erased.contains_key(&student.id) {
            return Err(Refusal::Erased);
        }
        let Some(lesson) = directory.by_class.get(&student.class).map(|id| &directory.running[id]) else {
            return Ok(None);
        };
        let mut room = lesson.room.lock();
        let student = room.newest(student.clone());
        if student.removed_from == Some(lesson.id()) {
            return Err(Refusal::Removed);
        }
        let resume = resume.filter(|resume| resume.lesson == lesson.id());
        let last_epoch = room.board.epoch(student.id).max(resume.map(|resume| resume.epoch));
        if last_epoch.is_none() && room.state.locked {
            return Err(Refusal::Locked);
        }
        if last_epoch.is_none() && room.board.students() >= self.config.lesson_students {
            return Err(Refusal::LessonFull(self.config.lesson_students));
        }
        if last_epoch.is_none() && self.metrics.students.get() as usize >= self.capacity() {
            return Err(Refusal::ServerFull);
        }
        // The wall clock keeps epochs apart where nothing remembers the last one, as after a restart.
        let epoch = Utc::now().timestamp_millis().max(last_epoch.unwrap_or(0) + 1);
        let (id, mut resume) = (student.id, resume.unwrap_or_default());
        resume.epoch = epoch;
        resume.interactions = room.board.tile(id).map_or(resume.interactions, |tile| tile.interactions);
        resume.voter = Some(*room.voters.entry(id).or_insert(resume.voter.unwrap_or_else(|| voter(lesson.id()))));
        let mut pipeline = Pipeline::new(room.state, student, resume, lesson.now(), self.fps());
        pipeline.set_models(&self.school_models());
        room.set_tile(lesson.now(), epoch, pipeline.tile());
        let attendee = Arc::new(Attendee::new(pipeline, lesson.id(), epoch, lesson.clock, self.outlets.clone()));
        // Sends what the pipeline has to say at its start.
        attendee.drive(|_| {});
        room.attendees.insert(id, attendee.clone());
        Ok(Some(Connection::new(self.clone(), lesson.clone(), id, attendee)))
    }

    pub(crate) fn fps(&self) -> f32 {
        self.pace.lock().fps()
    }

    fn capacity(&self) -> usize {
        self.pace.lock().capacity().min(self.config.server_students.unwrap_or(usize::MAX))
    }

    fn health(&self) -> Health {
        Health { saving: self.outlets.server.saving(), fps: self.fps(), stale: !self.outlets.bus.is_connected() }
    }

    fn start_or_change(&self, state: LessonState) {
        let mut directory = self.directory.lock();
        if let Some(lesson) = directory.running.get(&state.id) {
            if lesson.change_settings(state) && !Policy::for_class(&state.settings).reads_expression() {
                self.outlets.server.forget_expression();
            }
        } else if !directory.ended.contains_key(&state.id) {
            directory.running.insert(state.id, Arc::new(Lesson::new(state, self.health())));
            directory.by_class.insert(state.class, state.id);
            self.news.notify_waiters();
        }
    }

    fn end(&self, id: LessonId) {
        let mut directory = self.directory.lock();
        directory.ended.retain(|_, since| since.elapsed() < MEMORY);
        directory.ended.insert(id, Instant::now());
        directory.by_class.retain(|_, lesson| *lesson != id);
        if let Some(lesson) = directory.running.remove(&id) {
            lesson.end();
        }
    }

    fn erase(&self, mut students: Vec<StudentId>) {
        let mut directory = self.directory.lock();
        students.retain(|student| directory.erased.insert(*student, Instant::now()).is_none());
        if students.is_empty() {
            return;
        }
        directory.erased.retain(|_, since| since.elapsed() < MEMORY);
        for lesson in directory.running.values() {
            let mut room = lesson.room.lock();
            students.iter().for_each(|student| room.erase(lesson.now(), *student));
        }
        self.outlets.server.forget_students(&students);
        self.news.notify_waiters();
    }

    async fn run(self: Arc<Self>, mut events: broadcast::Receiver<Event>) {
        let [mut updates, mut pacing] = [UPDATE_INTERVAL, Duration::from_secs(1)].map(|period| {
            let mut ticks = interval(period);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            ticks
        });
        loop {
            tokio::select! {
                event = events.recv() => match event {
                    Ok(event) => self.apply(event),
                    Err(RecvError::Lagged(events)) => {
                        tracing::warn!(events, "fell behind the bus");
                        self.running().into_iter().for_each(|lesson| self.apply(Event::Missed(lesson)));
                    }
                    Err(RecvError::Closed) => return,
                },
                _ = updates.tick() => self.update_lessons(),
                _ = pacing.tick() => {
                    self.pace.lock().update(self.scheduler.take_work(), self.metrics.cameras.get() as usize);
                    self.metrics.fps.set(self.fps().into());
                    self.metrics.capacity.set(self.capacity() as i64);
                }
            }
        }
    }

    fn update_lessons(&self) {
        let (lessons, health) = (self.lessons(), self.health());
        self.outlets.bus.follow(lessons.iter().map(|lesson| (lesson.id(), lesson.room.lock().interest())).collect());
        for lesson in lessons {
            if lesson.now() >= self.config.lesson_length {
                self.end(lesson.id());
            } else {
                lesson.send_update(health);
            }
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.scheduler.stop();
    }
}
