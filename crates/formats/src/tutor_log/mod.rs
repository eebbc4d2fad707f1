//! A tutor program's log: our own list of events, or ASSISTments' list of problems.

mod assistments;
mod events;

use std::collections::HashSet;
use std::time::Duration;

use rapt_problems::{Effort, OutcomeCounts, Round};
use unicode_normalization::UnicodeNormalization;

pub use events::FIRST_YEAR;

use crate::table::Result;
use crate::{Header, Table, TableError, cancel};

/// A file with more bad rows than this is not a log, and each takes a sentence of memory.
const MOST_REFUSED: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub struct TutorLog {
    pub problems: Vec<LoggedProblem>,
    /// Each row that was left out, and a sentence that says why, in the file's order.
    pub refused: Vec<(u32, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LoggedProblem {
    /// The first row that tells of it.
    pub row: u32,
    pub student: String,
    pub problem: String,
    pub skill: Option<String>,
    pub work: Work,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Work {
    Timed(Round),
    /// The log has no clock times, only an order.
    Untimed {
        order: i64,
        effort: Effort,
    },
}

impl Work {
    pub fn effort(&self) -> Effort {
        match self {
            Self::Timed(round) => round.effort(),
            Self::Untimed { effort, .. } => *effort,
        }
    }
}

impl TutorLog {
    /// A bad row is refused and the rest are kept. A log with no good row is an error.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let is_assistments = |header: &Header| header.has("order_id") && header.has("user_id");
        let is_ours = |header: &Header| events::COLUMNS.iter().filter(|name| header.has(name)).count() >= 3;
        let table = Table::read(bytes, |header| is_assistments(header) || is_ours(header));
        let table = table.map_err(|error| match error {
            TableError::NoHeader => TableError::File(format!(
                "No row names the columns {}, nor those of an ASSISTments log.",
                events::COLUMNS.join(", ")
            )),
            other => other,
        })?;
        let mut log = Self { problems: Vec::new(), refused: Vec::new() };
        if is_assistments(table.header()) {
            assistments::read(&table, &mut log)
        } else {
            events::read(&table, &mut log)
        }?;
        log.refused.sort();
        match log.refused.first() {
            _ if !log.problems.is_empty() => Ok(log),
            Some((_, message)) => Err(TableError::File(format!("No row could be read. {message}"))),
            None => Err(TableError::File("The log has a header but no rows.".into())),
        }
    }

    /// Asked before each row.
    fn may_go_on(&self) -> Result<()> {
        match &self.refused[..] {
            all @ [(_, first), ..] if all.len() > MOST_REFUSED => {
                Err(TableError::File(format!("More than {MOST_REFUSED} rows could not be read. {first}")))
            }
            _ => cancel::check(),
        }
    }

    pub fn students(&self) -> usize {
        self.problems.iter().map(|problem| &problem.student).collect::<HashSet<_>>().len()
    }

    /// A problem that the log leaves open has ended with the log.
    pub fn outcomes(&self, reading_time: Duration) -> OutcomeCounts {
        self.problems.iter().map(|problem| problem.work.effort().outcome(reading_time)).collect()
    }
}

/// A name that looks the same is the same, whatever spaces and accents it was typed with.
fn as_seen(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

fn truth(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "1" | "1.0" | "1,0" | "true" | "t" | "yes" | "y" | "right" | "correct" | "wahr" | "vrai" | "verdadero" => {
            Some(true)
        }
        "0" | "0.0" | "0,0" | "false" | "f" | "no" | "n" | "wrong" | "incorrect" | "falsch" | "faux" | "falso" => {
            Some(false)
        }
        _ => None,
    }
}

/// Of skills that disagree, the same one wins in any order of rows.
fn settle_skill(known: &mut Option<String>, found: &str) {
    *known = known.take().into_iter().chain(Some(as_seen(found)).filter(|skill| !skill.is_empty())).min();
}
