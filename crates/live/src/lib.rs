//! Running lessons: students' trackers, the inference scheduler and the event bus. No HTTP and no SQL.
//!
//! A [`Seat`] owns one connection's tracker and tells the [`Bus`] what it sees. Every server folds those events into a
//! board for each lesson, and a [`Viewer`] reads only that board.

mod allowance;
mod board;
mod bus;
mod clock;
mod inference;
mod lesson;
mod metrics;
mod nats;
mod node;
mod pace;
mod pulse;
mod scheduler;
mod seat;

use rapt_protocol::{Record, Saving, StudentId};

pub use bus::{Bus, Event, InProcessBus, Interest};
pub use lesson::{Lesson, Viewer};
pub use nats::NatsBus;
pub use node::{Config, Entrant, Node, Refusal};
pub use pace::students_carried;
pub use seat::{Output, Resume, Seat, Seen};

/// Where what happens in lessons goes to be saved. No method may wait.
pub trait Journal: Send + Sync {
    fn record(&self, record: Record);
    fn forget_students(&self, students: &[StudentId]);
    fn forget_expression(&self);
    fn saving(&self) -> Saving;
}

fn millis(time: std::time::Duration) -> u32 {
    time.as_millis() as u32
}
