//! Who changed or read what.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{AccountId, ClassId, LessonId, StudentId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AuditActor {
    Staff,
    /// The student whom the entry is about.
    Student,
    /// The server itself, its command line, or a caller who was not signed in.
    System,
}

/// Names of classes and students are looked up as the log is read, so whatever was erased has neither id nor name.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub id: i64,
    pub at: DateTime<Utc>,
    pub actor: AuditActor,
    pub actor_id: Option<AccountId>,
    pub actor_name: Option<String>,
    pub token_name: Option<String>,
    pub method: String,
    /// As the OpenAPI document spells it.
    pub route: String,
    pub status: u16,
    pub detail: Option<String>,
    /// The same request, repeated within ten minutes, is one entry.
    pub times: u32,
    pub class_id: Option<ClassId>,
    pub class_name: Option<String>,
    pub lesson_id: Option<LessonId>,
    pub student_id: Option<StudentId>,
    pub student_name: Option<String>,
    /// Whatever else the path named, such as an account or a token.
    pub other_id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AuditPage {
    /// Newest first.
    pub entries: Vec<AuditEntry>,
    /// What to give as `before` for the next page, if there is one.
    pub next: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AuditKind {
    Read,
    Change,
    Refused,
}

/// Each field narrows the log.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct AuditFilter {
    pub account: Option<AccountId>,
    pub class: Option<ClassId>,
    pub student: Option<StudentId>,
    pub kind: Option<AuditKind>,
    pub from: Option<DateTime<Utc>>,
    pub until: Option<DateTime<Utc>>,
    pub before: Option<i64>,
}
