//! What the database, the bus and running lessons hand to each other. No page sees these.

use chrono::{DateTime, Utc};
use rapt_engagement::{Cause, FlagChange, FlagKind, Nudge, SUMMARY_PERIOD, Summary, Totals};
use serde::{Deserialize, Serialize};

use crate::classroom::Feeling;
use crate::{ClassId, ClassPoint, Figures, LessonId, ResolvedSettings, StudentId};

/// All that a server needs to run a lesson.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LessonState {
    pub id: LessonId,
    pub class: ClassId,
    pub started_at: DateTime<Utc>,
    pub ended: bool,
    pub locked: bool,
    /// Rises with each change of settings.
    pub revision: i64,
    pub settings: ResolvedSettings,
}

/// Something to be saved of a student.
#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub lesson: LessonId,
    pub student: StudentId,
    /// The connection that it comes from.
    pub epoch: i64,
    pub entry: Entry,
}

#[derive(Debug, Clone, Copy)]
pub enum Entry {
    Joined,
    Consented {
        at: DateTime<Utc>,
        version: Option<u16>,
    },
    Summary(Summary),
    /// To be added to the class's, and never stored as the student's. `part` is random, and stops it counting twice.
    Pooled {
        summary: Summary,
        part: i64,
    },
    Flag(FlagChange),
    /// It comes again with its result.
    Nudge(Nudge),
    CheckIn {
        at_ms: u32,
        feeling: Feeling,
    },
}

impl Record {
    /// Returns whether anything is left of it.
    pub fn forget_expression(&mut self) -> bool {
        match &mut self.entry {
            Entry::Summary(summary) | Entry::Pooled { summary, .. } => summary.totals.expression = None,
            Entry::Flag(FlagChange::Raised(flag) | FlagChange::Cleared { flag, .. }) => {
                return !is_from_expression(flag.kind, flag.cause);
            }
            Entry::Joined | Entry::Consented { .. } | Entry::Nudge(_) | Entry::CheckIn { .. } => {}
        }
        true
    }
}

/// The paper's formula can raise `low_engagement` on the emotion term alone. Such a flag names no cause.
pub(crate) fn is_from_expression(kind: FlagKind, cause: Option<Cause>) -> bool {
    kind != FlagKind::NotInView && cause.is_none()
}

/// `Totals`, wide enough for a whole class. The fields are named as the database's columns are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Sums {
    screen_ms: f64,
    paper_ms: f64,
    wandering_ms: f64,
    eyes_closed_ms: f64,
    absent_ms: f64,
    unknown_ms: f64,
    score_ms: Option<f64>,
    score_sum: Option<f64>,
}

impl Sums {
    pub fn add(&mut self, totals: &Totals) {
        self.screen_ms += f64::from(totals.screen_ms);
        self.paper_ms += f64::from(totals.paper_ms);
        self.wandering_ms += f64::from(totals.wandering_ms);
        self.eyes_closed_ms += f64::from(totals.eyes_closed_ms);
        self.absent_ms += f64::from(totals.absent_ms);
        self.unknown_ms += f64::from(totals.unknown_ms);
        if let Some(score) = totals.expression {
            *self.score_ms.get_or_insert_default() += f64::from(score.ms);
            *self.score_sum.get_or_insert_default() += score.sum;
        }
    }

    pub fn forget_expression(&mut self) {
        (self.score_ms, self.score_sum) = (None, None);
    }

    pub fn figures(&self) -> Figures {
        let mean = |sum: f64, ms: f64| (ms > 0.0).then(|| sum / ms);
        let on_task_ms = self.screen_ms + self.paper_ms;
        Figures {
            screen_seconds: self.screen_ms / 1000.0,
            paper_seconds: self.paper_ms / 1000.0,
            wandering_seconds: self.wandering_ms / 1000.0,
            eyes_closed_seconds: self.eyes_closed_ms / 1000.0,
            absent_seconds: self.absent_ms / 1000.0,
            unknown_seconds: self.unknown_ms / 1000.0,
            on_task_share: mean(on_task_ms, on_task_ms + self.wandering_ms + self.eyes_closed_ms),
            mes: self.score_sum.zip(self.score_ms).and_then(|(sum, ms)| mean(sum, ms)),
        }
    }
}

/// A class's summaries of one period, added up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PeriodSums {
    pub period: u32,
    pub covered: u32,
    pub sums: Sums,
}

impl PeriodSums {
    pub fn point(&self) -> ClassPoint {
        let figures = self.sums.figures();
        let rounded = |value: f64| (value as f32 * 100.0).round() / 100.0;
        ClassPoint {
            at_ms: self.period * SUMMARY_PERIOD.as_millis() as u32,
            covered: self.covered,
            on_task_share: figures.on_task_share.map(rounded),
            mes: figures.mes.map(rounded),
        }
    }
}
