//! What servers tell each other. One server alone uses the same events.

use std::collections::HashMap;

use rapt_engagement::Summary;
use rapt_protocol::classroom::{Action, Feeling, Topic};
use rapt_protocol::{LessonId, LessonState, StudentId, Tile};
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

use crate::Entrant;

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
    /// Summaries of this lesson may not have reached this server.
    Missed(LessonId),
    /// A student was renamed, exempted, or allowed or refused a camera.
    Student(Entrant),
    /// Unlike the rest, it must be applied only once.
    Action {
        lesson: LessonId,
        action: Action,
    },
    /// A teacher marked a standing flag as wrong.
    WrongFlag {
        lesson: LessonId,
        student: StudentId,
    },
    CheckIn {
        lesson: LessonId,
        student: StudentId,
        feeling: Feeling,
    },
    /// Pages should read this again.
    Changed {
        lesson: LessonId,
        topic: Topic,
    },
    /// For other parts of the server, which subscribe for themselves.
    Notice {
        subject: String,
        body: serde_json::Value,
    },
}

/// How much of a lesson a server needs to hear.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    None,
    Seated,
    Watched,
}

/// The transport. Each subscriber gets each event, its own included.
pub trait Bus: Send + Sync {
    /// Never waits. A subscriber that falls too far behind loses the oldest events.
    fn publish(&self, event: Event);
    fn subscribe(&self) -> broadcast::Receiver<Event>;

    /// Whether the other servers can be heard.
    fn is_connected(&self) -> bool {
        true
    }

    /// Lets the transport leave out what this server has no use for.
    fn follow(&self, _lessons: HashMap<LessonId, Interest>) {}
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
