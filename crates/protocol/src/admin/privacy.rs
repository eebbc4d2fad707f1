//! Consent, and finding and exporting a student's data.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{ClassId, StudentId};

/// The school's own words, shown beside the built-in ones. Version 0 is empty: the school has written none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ConsentText {
    pub version: u32,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ConsentVersion {
    pub version: u32,
    pub text: String,
    pub since: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ConsentPolicy {
    /// A student's camera may be used only once their guardian's consent is recorded.
    pub requires_guardian: bool,
    /// Newest first. The first is in force.
    pub versions: Vec<ConsentVersion>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsentChange {
    /// Other words than those in force make a new version.
    pub text: Option<String>,
    pub requires_guardian: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GuardianConsent {
    pub students: Vec<StudentId>,
    /// False withdraws it.
    pub given: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FoundStudent {
    pub id: StudentId,
    pub name: String,
    pub email: Option<String>,
    pub external_id: Option<String>,
    pub class_id: ClassId,
    pub class_name: String,
    pub lessons: u32,
    /// Null if they have never joined.
    pub seen_at: Option<DateTime<Utc>>,
    pub guardian_consent_at: Option<DateTime<Utc>>,
}

/// Everything that is kept of one student.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudentExport {
    pub exported_at: DateTime<Utc>,
    pub school_name: String,
    pub class_name: String,
    /// By table: the student's own row, the lessons they were in, and their rows in every table that names students.
    #[schema(value_type = BTreeMap<String, Vec<BTreeMap<String, Value>>>)]
    pub tables: BTreeMap<String, Vec<serde_json::Value>>,
}
