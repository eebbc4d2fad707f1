//! The bounded buffer between running lessons and Postgres, which rides out an outage.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rapt_engagement::Mode;
use rapt_policy::{Entry, Record, Released};
use rapt_protocol::{Saving, StudentId};

use crate::{Result, Store, within};

const BATCH: usize = 2000;
const LONGEST_WRITE: Duration = Duration::from_secs(10);
/// How long health tells of a record that the database refused.
const LOSS_SHOWN_FOR: Duration = Duration::from_secs(60);
/// By this long after an outage, every server has saved what it held back.
const CATCHING_UP: Duration = Duration::from_secs(5);

pub struct Recorder {
    store: Store,
    buffer: Mutex<Buffer>,
    flushing: tokio::sync::Mutex<()>,
}

/// A record stays here until it is written, so an erasure reaches it even in the middle of a failing write.
struct Buffer {
    /// Both in rows.
    capacity: usize,
    used: usize,
    records: VecDeque<(u64, Released<Record>)>,
    next_number: u64,
    saving: Saving,
    recovered_at: Option<Instant>,
    refused_at: Option<Instant>,
}

/// A large record counts for as many plain ones as take its memory.
fn rows(record: &Record) -> usize {
    let bytes = match &record.entry {
        Entry::Picture { image, .. } => image.len(),
        Entry::Face { .. } | Entry::Measures(..) => 4 << 10,
        _ => 0,
    };
    1 + bytes / size_of::<Record>()
}

impl Buffer {
    /// When it fills, the last tenth is kept for what is rare and small, such as consents and flags.
    fn push(&mut self, record: Released<Record>) {
        let rows = rows(&record);
        let is_bulk = rows > 1 || matches!(record.entry, Entry::Summary(_) | Entry::Pooled { .. });
        if self.used + rows + if is_bulk { self.capacity / 10 } else { 0 } > self.capacity {
            self.saving = Saving::Losing;
            return;
        }
        self.records.push_back((self.next_number, record));
        (self.next_number, self.used) = (self.next_number + 1, self.used + rows);
    }

    fn keep(&mut self, kept: impl Fn(Released<Record>) -> Option<Released<Record>>) {
        self.records = self.records.drain(..).filter_map(|(number, record)| Some((number, kept(record)?))).collect();
        self.used = self.records.iter().map(|(_, record)| rows(record)).sum();
    }

    fn remove_through(&mut self, last: u64) {
        while let Some((_, record)) = self.records.pop_front_if(|(number, _)| *number <= last) {
            self.used -= rows(&record);
        }
    }
}

impl Recorder {
    pub fn new(store: Store, capacity: usize) -> Self {
        let (records, saving) = (VecDeque::new(), Saving::Ok);
        let buffer =
            Buffer { capacity, used: 0, records, next_number: 0, saving, recovered_at: None, refused_at: None };
        Self { store, buffer: Mutex::new(buffer), flushing: tokio::sync::Mutex::default() }
    }

    pub fn push(&self, record: Released<Record>) {
        self.buffer.lock().push(record);
    }

    pub fn saving(&self) -> Saving {
        let buffer = self.buffer.lock();
        if buffer.refused_at.is_some_and(|at| at.elapsed() < LOSS_SHOWN_FOR) { Saving::Losing } else { buffer.saving }
    }

    /// Whether what the database lacks is not merely late.
    pub fn is_caught_up(&self) -> bool {
        let buffer = self.buffer.lock();
        buffer.saving == Saving::Ok && buffer.recovered_at.is_none_or(|at| at.elapsed() >= CATCHING_UP)
    }

    pub fn waiting(&self) -> usize {
        self.buffer.lock().records.len()
    }

    pub fn forget_students(&self, students: &[StudentId]) {
        self.buffer.lock().keep(|record| (!students.contains(&record.student)).then_some(record));
    }

    pub fn forget_expression(&self) {
        self.buffer.lock().keep(|record| record.under(Mode::AttentionOnly));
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
                (buffer.saving, buffer.recovered_at) = (Saving::Ok, Some(Instant::now()));
                buffer.records.shrink_to_fit();
            }
            (Err(error), Saving::Ok) => {
                tracing::warn!(%error, "cannot save readings; they wait in memory");
                buffer.saving = Saving::Delayed;
            }
        }
        outcome
    }

    /// A batch that is refused is halved until the record at fault stands alone, so that no other is lost with it.
    async fn write_waiting(&self) -> Result<()> {
        let (end, mut size) = (self.buffer.lock().next_number, BATCH);
        loop {
            let (numbers, records): (Vec<u64>, Vec<_>) =
                self.buffer.lock().records.iter().take_while(|(number, _)| *number < end).take(size).cloned().unzip();
            let Some(&last) = numbers.last() else { return Ok(()) };
            match within(LONGEST_WRITE, self.store.write(records)).await {
                Ok(()) => size = BATCH.min(2 * size),
                Err(error) if error.is_transient() => return Err(error),
                Err(_) if numbers.len() > 1 => {
                    size = numbers.len() / 2;
                    continue;
                }
                // Trying it again would hold up every later record for ever.
                Err(error) => {
                    tracing::error!(%error, "the database refused a record; it is lost");
                    self.buffer.lock().refused_at = Some(Instant::now());
                }
            }
            self.buffer.lock().remove_through(last);
        }
    }
}
