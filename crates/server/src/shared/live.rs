//! This server's running lessons, tied to the database: what they record is saved, and what is saved reaches them.

use std::ops::Deref;
use std::sync::Arc;

use prometheus_client::registry::Registry;
use rapt_live::{Bus, Entrant, Event, Journal, Node};
use rapt_protocol::{LessonId, LessonState, Record, Saving, StudentId};
use rapt_store::{Recorder, Result, Store, StudentRow};
use rapt_vision::Models;

use super::config::Config;
use super::jobs::Jobs;

#[derive(Clone)]
pub(crate) struct Live {
    node: Arc<Node>,
    store: Store,
    pub recorder: Arc<Recorder>,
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
        let journal = Arc::new(RecorderJournal(recorder.clone()));
        let (node, running) = Node::start(config.live(), models, bus, journal, registry)?;
        jobs.spawn(running);
        Ok(Self { node, store, recorder })
    }

    pub fn announce_lessons(&self, states: impl IntoIterator<Item = LessonState>) {
        states.into_iter().for_each(|state| self.announce(Event::Lesson(state)));
    }

    /// Tells every server at once. Without it they would know within a few seconds.
    pub async fn refresh_student(&self, student: StudentId) -> Result<()> {
        for row in self.store.students_by_id(&[student]).await? {
            self.announce(Event::Student(entrant(row)));
        }
        Ok(())
    }

    pub async fn erase_student(&self, student: StudentId) -> Result<()> {
        self.store.erase_student(student).await?;
        self.announce(Event::Erased(vec![student]));
        Ok(())
    }
}

pub(crate) fn entrant(row: StudentRow) -> Entrant {
    let StudentRow { id, class_id, name, simulated, exempt, camera_allowed, removed_from } = row;
    Entrant {
        id,
        class: class_id,
        name,
        simulated,
        exempt,
        camera_barred: !camera_allowed,
        removed_from: removed_from.map(LessonId),
    }
}

struct RecorderJournal(Arc<Recorder>);

impl Journal for RecorderJournal {
    fn record(&self, record: Record) {
        self.0.push(record);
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
