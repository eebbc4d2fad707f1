//! A class's roster, and what a teacher does with its students.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::StudentId;

/// One row of a roster.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RosterEntry {
    pub name: String,
    /// In lower case.
    pub email: Option<String>,
    /// The id in the school's own system.
    pub external_id: Option<String>,
}

/// What an import did, or would do.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct RosterChanges {
    pub added: Vec<RosterEntry>,
    pub changed: Vec<RosterEdit>,
    /// Taken off the roster. Whoever has joined keeps their history.
    pub removed: Vec<RosterEntry>,
    pub unchanged: u32,
    /// Rows of the file that are not current students.
    pub skipped: Vec<SkippedRosterRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RosterEdit {
    pub before: RosterEntry,
    pub after: RosterEntry,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SkippedRosterRow {
    pub row: u32,
    pub reason: String,
}

/// A student who is on the roster, has joined, or both.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ClassMember {
    pub id: StudentId,
    pub name: String,
    pub email: Option<String>,
    pub external_id: Option<String>,
    pub on_roster: bool,
    pub simulated: bool,
    /// Null if they have never joined.
    pub joined_at: Option<DateTime<Utc>>,
    pub has_link: bool,
    pub guardian_consent_at: Option<DateTime<Utc>>,
    /// From flags and nudges.
    pub exempt: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StudentChange {
    pub name: Option<String>,
    pub on_roster: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StudentMerge {
    /// A student of the same class, whose name is kept.
    pub into: StudentId,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PersonalLinkRequest {
    /// Their earlier links stop working. Without it: all on the roster who have no link yet.
    pub students: Option<Vec<StudentId>>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct PersonalLink {
    pub student_id: StudentId,
    pub name: String,
    /// Holds the secret in its fragment.
    pub url: String,
}

/// They are never shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct PersonalLinks {
    pub links: Vec<PersonalLink>,
    /// The same, with addresses and external ids, as a file for a mail merge.
    pub csv: String,
}
