//! What servers tell each other. One server alone uses the same events.

use rapt_engagement::Summary;
use rapt_protocol::{LessonId, LessonState, StudentId, Tile};
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

/// Any of these may be lost without lasting harm: tiles are repeated, and the database is the truth for the rest.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A lesson started or ended, or its settings changed.
    Lesson(LessonState),
    /// Of a student's connections, the one with the highest epoch speaks for them.
    Tile {
        lesson: LessonId,
        epoch: i64,
        tile: Tile,
    },
    Summary {
        lesson: LessonId,
        student: StudentId,
        summary: Summary,
    },
    Erased(Vec<StudentId>),
}

/// The transport. Each subscriber gets each event, its own included.
pub trait Bus: Send + Sync {
    /// Never waits. A subscriber that falls too far behind loses the oldest events.
    fn publish(&self, event: Event);
    fn subscribe(&self) -> broadcast::Receiver<Event>;
}

pub struct InProcessBus(broadcast::Sender<Event>);

impl Default for InProcessBus {
    fn default() -> Self {
        Self(broadcast::Sender::new(8192))
    }
}

impl Bus for InProcessBus {
    fn publish(&self, event: Event) {
        let _ = self.0.send(event);
    }

    fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.0.subscribe()
    }
}
