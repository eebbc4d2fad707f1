//! What servers tell each other. One server alone uses the same events.

use std::collections::HashMap;

use rapt_policy::{LessonState, Released, Share, StudentProfile};
use rapt_protocol::classroom::{Action, Topic};
use rapt_protocol::problems::TutorSignal;
use rapt_protocol::{LessonId, StudentId, Tile};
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
        tile: Released<Tile>,
    },
    Share {
        lesson: LessonId,
        share: Released<Share>,
    },
    Erased(Vec<StudentId>),
    /// Summaries of this lesson may not have reached this server.
    Missed(LessonId),
    /// A student was renamed, exempted, or allowed or refused a camera.
    Student(StudentProfile),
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

    /// Pages should read this again.
    Changed {
        lesson: LessonId,
        topic: Topic,
    },
    /// For tutors' streams, which subscribe for themselves.
    Signals(Vec<Released<TutorSignal>>),
}

/// How much of a lesson a server needs to hear.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    None,
    Attended,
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
