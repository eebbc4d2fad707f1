//! The bounded buffer between running lessons and Postgres, which rides out an outage.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use rapt_protocol::{Entry, Record, Saving, StudentId};

use crate::{Result, Store, within};

const BATCH: usize = 2000;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Recorder {
    store: Store,
    buffer: Mutex<Buffer>,
    flushing: tokio::sync::Mutex<()>,
}

/// A record stays here until it is written, so an erasure reaches it even in the middle of a failing write.
struct Buffer {
    capacity: usize,
    records: VecDeque<(u64, Record)>,
    next_number: u64,
    saving: Saving,
}

impl Buffer {
    /// When it fills, new summaries are lost first: the last tenth is kept for consents and flags.
    fn push(&mut self, record: Record) {
        let reserved =
            if matches!(record.entry, Entry::Summary(_) | Entry::Pooled { .. }) { self.capacity / 10 } else { 0 };
        if self.records.len() + reserved >= self.capacity {
            self.saving = Saving::Losing;
            return;
        }
        self.records.push_back((self.next_number, record));
        self.next_number += 1;
    }
}

impl Recorder {
    pub fn new(store: Store, capacity: usize) -> Self {
        let buffer = Buffer { capacity, records: VecDeque::new(), next_number: 0, saving: Saving::Ok };
        Self { store, buffer: Mutex::new(buffer), flushing: tokio::sync::Mutex::default() }
    }

    pub fn push(&self, record: Record) {
        self.buffer.lock().push(record);
    }

    pub fn saving(&self) -> Saving {
        self.buffer.lock().saving
    }

    pub fn waiting(&self) -> usize {
        self.buffer.lock().records.len()
    }

    pub fn forget_students(&self, students: &[StudentId]) {
        self.buffer.lock().records.retain(|(_, record)| !students.contains(&record.student));
    }

    pub fn forget_expression(&self) {
        self.buffer.lock().records.retain_mut(|(_, record)| record.forget_expression());
    }

    /// Writes all that is waiting now.
    pub async fn flush(&self) -> Result<()> {
        let _alone = self.flushing.lock().await;
        let outcome = self.write_waiting().await;
        let mut buffer = self.buffer.lock();
        match (&outcome, buffer.saving) {
            (Ok(()), Saving::Ok) | (Err(_), Saving::Delayed | Saving::Losing) => {}
            (Ok(()), _) => {
                tracing::info!("the database is back, and the readings that waited are saved");
                buffer.saving = Saving::Ok;
                buffer.records.shrink_to_fit();
            }
            (Err(error), Saving::Ok) => {
                tracing::warn!(%error, "cannot save readings; they wait in memory");
                buffer.saving = Saving::Delayed;
            }
        }
        outcome
    }

    async fn write_waiting(&self) -> Result<()> {
        let end = self.buffer.lock().next_number;
        loop {
            let (numbers, records): (Vec<u64>, Vec<Record>) =
                self.buffer.lock().records.iter().take_while(|(number, _)| *number < end).take(BATCH).copied().unzip();
            let Some(&last) = numbers.last() else { return Ok(()) };
            match within(PATIENCE, self.store.write(records)).await {
                Err(error) if error.is_transient() => return Err(error),
                // Trying it again would hold up every later record for ever.
                Err(error) => {
                    tracing::error!(%error, records = numbers.len(), "the database refused a batch; it is lost")
                }
                Ok(()) => {}
            }
            let records = &mut self.buffer.lock().records;
            records.drain(..records.partition_point(|(number, _)| *number <= last));
        }
    }
}
