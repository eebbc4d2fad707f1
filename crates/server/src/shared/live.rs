//! This server's running lessons, tied to the database: what they record is saved, and what is saved reaches them.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use prometheus_client::registry::Registry;
use rapt_live::{Bus, Event, Node, Outlet};
use rapt_policy::{LessonState, Record, Released};
use rapt_protocol::problems::TutorSignal;
use rapt_protocol::{Saving, StudentId};
use rapt_store::{Recorder, Result, Store};
use rapt_vision::Models;

use super::config::Config;
use super::jobs::Jobs;

#[derive(Clone)]
pub(crate) struct Live {
    node: Arc<Node>,
    store: Store,
    pub recorder: Arc<Recorder>,
    pub signals: Arc<Signals>,
}

/// Those that wait to go to tutors.
#[derive(Default)]
pub(crate) struct Signals(Mutex<Vec<Released<TutorSignal>>>);

impl Signals {
    /// Past this they are dropped, as they are of use only at once.
    pub const CAPACITY: usize = 10_000;

    pub fn send(&self, signal: Released<TutorSignal>) {
        let mut waiting = self.0.lock();
        if waiting.len() < Self::CAPACITY {
            waiting.push(signal);
        }
    }

    pub fn take(&self) -> Vec<Released<TutorSignal>> {
        std::mem::take(&mut self.0.lock())
    }
}

impl Deref for Live {
    type Target = Arc<Node>;

    fn deref(&self) -> &Arc<Node> {
        &self.node
    }
}

impl Live {
    pub fn start(
        config: &Config,
        store: Store,
        bus: Arc<dyn Bus>,
        models: &Models,
        jobs: &Jobs,
        registry: &mut Registry,
    ) -> std::result::Result<Self, rapt_vision::Error> {
        let recorder = Arc::new(Recorder::new(store.clone(), config.limits.write_buffer_rows));
        let signals = Arc::<Signals>::default();
        let outlet = Arc::new(Queues(recorder.clone(), signals.clone()));
        let (node, running) = Node::start(config.live(), models, bus, outlet, registry)?;
        jobs.spawn(running);
        Ok(Self { node, store, recorder, signals })
    }

    pub fn announce_lessons(&self, states: impl IntoIterator<Item = LessonState>) {
        states.into_iter().for_each(|state| self.announce(Event::Lesson(state)));
    }

    /// Tells every server at once. Without it they would know within a few seconds.
    pub async fn refresh_students(&self, students: &[StudentId]) -> Result<()> {
        self.store
            .students_by_id(students)
            .await?
            .into_iter()
            .for_each(|student| self.announce(Event::Student(student)));
        Ok(())
    }

    pub async fn erase_student(&self, student: StudentId) -> Result<()> {
        self.store.erase_student(student).await?;
        self.announce(Event::Erased(vec![student]));
        Ok(())
    }
}

struct Queues(Arc<Recorder>, Arc<Signals>);

impl Outlet for Queues {
    fn record(&self, record: Released<Record>) {
        self.0.push(record);
    }

    fn signal(&self, signal: Released<TutorSignal>) {
        self.1.send(signal);
    }

    fn forget_students(&self, students: &[StudentId]) {
        self.0.forget_students(students);
    }

    fn forget_expression(&self) {
        self.0.forget_expression();
    }

    fn saving(&self) -> Saving {
        self.0.saving()
    }
}
