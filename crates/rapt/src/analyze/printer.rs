//! Prints the lines of jobs that run side by side in the order of the jobs.

use std::io::{self, ErrorKind, Write};
use std::sync::{Condvar, Mutex};

use anyhow::Result;

use super::line::Line;

/// A job whose turn has not come waits once it holds this much.
const MOST_HELD: usize = 16 << 20;
const WRITE_SIZE: usize = 16 << 10;

/// Whoever reads the output has had enough.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct Closed;

#[derive(Default)]
pub struct Printer {
    turn: Mutex<usize>,
    turn_passed: Condvar,
}

impl Printer {
    /// Jobs are numbered from 0, and each number must be run.
    pub fn in_turn<T>(
        &self,
        number: usize,
        job: impl FnOnce(&mut dyn FnMut(&Line) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        let mut held = Vec::new();
        let outcome = job(&mut |line| {
            serde_json::to_writer(&mut held, line)?;
            held.push(b'\n');
            if held.len() >= MOST_HELD
                || (held.len() >= WRITE_SIZE && *self.turn.lock().expect("no printer panics") == number)
            {
                self.write(number, &mut held)?;
            }
            Ok(())
        });
        let written = self.write(number, &mut held);
        *self.turn.lock().expect("no printer panics") += 1;
        self.turn_passed.notify_all();
        written.and(outcome)
    }

    fn write(&self, number: usize, held: &mut Vec<u8>) -> Result<()> {
        drop(self.turn_passed.wait_while(self.turn.lock().expect("no printer panics"), |turn| *turn != number));
        let written = io::stdout().write_all(held);
        held.clear();
        written.map_err(|error| if error.kind() == ErrorKind::BrokenPipe { Closed.into() } else { error.into() })
    }
}
