//! Running lessons: students' connections, the inference scheduler and the event bus. No HTTP and no SQL.
//!
//! A [`Connection`] drives one student's pipeline, which tells the [`Bus`] what it may. Every server folds those events
//! into a board for each lesson, and a [`Viewer`] reads only that board.

mod allowance;
mod attendee;
mod board;
mod bus;
mod clock;
mod connection;
mod dips;
mod inference;
mod lesson;
mod metrics;
mod nats;
mod node;
mod pace;
mod scheduler;

use rapt_policy::{Record, Released};
use rapt_protocol::problems::TutorSignal;
use rapt_protocol::{Saving, StudentId};

pub use bus::{Bus, Event, InProcessBus, Interest};
pub use connection::{Connection, Reply};
pub use lesson::{Lesson, Viewer};
pub use nats::NatsBus;
pub use node::{Config, Node, Refusal};
pub use pace::students_carried;

/// Takes what lessons release for the store and for tutors. No method may wait.
pub trait Outlet: Send + Sync {
    fn record(&self, record: Released<Record>);
    fn signal(&self, signal: Released<TutorSignal>);
    fn forget_students(&self, students: &[StudentId]);
    fn forget_expression(&self);
    fn saving(&self) -> Saving;
}

fn millis(time: std::time::Duration) -> u32 {
    time.as_millis() as u32
}
