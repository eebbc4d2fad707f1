//! What a student's pipeline hands to the store, the bus, tutors and studies. No page sees these.

use std::time::Duration;

use chrono::{DateTime, Utc};
use rapt_engagement::{FaceTrace, FlagChange, Measures, Summary};
use rapt_protocol::classroom::{Feeling, NudgeKind};
use rapt_protocol::studies::{ClipId, StudyItemId};
use rapt_protocol::{LessonId, StudentId};
use serde::{Deserialize, Serialize};

use crate::CheckIn;

/// Something to be saved. It names its student so that an erasure can find it, even where its row will not.
#[derive(Debug, Clone)]
pub struct Record {
    pub lesson: LessonId,
    pub student: StudentId,
    /// The connection that it comes from.
    pub epoch: i64,
    pub entry: Entry,
}

#[derive(Debug, Clone)]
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
    CheckIn(CheckIn),
    /// The same answer by name, for the studies that the student has joined.
    StudyCheckIn {
        at_ms: u32,
        feeling: Feeling,
    },
    /// The face during the problem that began at this Unix time.
    Face {
        problem: String,
        began_ms: i64,
        trace: FaceTrace,
    },
    /// `at_ms` counts from the clip's start.
    Picture {
        clip: ClipId,
        at_ms: u32,
        image: Vec<u8>,
    },
    Measures(StudyItemId, Box<Measures>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Nudge {
    pub at: Duration,
    /// None for the control.
    pub kind: Option<NudgeKind>,
    pub automatic: bool,
    /// Known only for an automatic one that was followed to the end, so that quick returns are not favoured.
    pub came_back: Option<bool>,
}

/// A student's share in what dashboards show of the whole class.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Share {
    Named(StudentId, Summary),
    Pooled(Summary),
    CheckIn(CheckIn),
}

/// A recording made outside lessons.
pub struct Clip {
    pub length_ms: u32,
    /// Each with its time.
    pub pictures: Vec<(u32, Vec<u8>)>,
    pub sound: Vec<u8>,
    /// Of each window, in order.
    pub measures: Vec<Measures>,
}
