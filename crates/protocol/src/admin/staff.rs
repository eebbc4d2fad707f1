//! Accounts as an admin manages them, and who teaches what.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::StaffInvitationId;
use crate::{AccountId, ClassId, Role};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StaffMember {
    pub id: AccountId,
    pub name: String,
    pub email: String,
    pub role: Role,
    pub disabled: bool,
    pub signed_in_at: Option<DateTime<Utc>>,
    pub classes: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountChange {
    pub name: Option<String>,
    pub email: Option<String>,
    pub role: Option<Role>,
    /// A disabled account cannot sign in, and its sessions, links and tokens are ended.
    pub disabled: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HandOver {
    /// Takes the account's place in each of its classes.
    pub to: AccountId,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StaffInvitation {
    pub id: StaffInvitationId,
    pub email: String,
    pub role: Role,
    pub expires_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStaffInvitation {
    pub email: String,
    pub role: Role,
}

/// An invitation or a password reset. It works once, and is never shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct OneTimeLink {
    pub url: String,
    pub expires_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LinkPurpose {
    pub school_name: String,
    pub email: String,
    /// True for an invitation, and false for a password reset.
    pub new_account: bool,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkUse {
    pub token: String,
    /// An invitation needs it.
    pub name: Option<String>,
    pub password: String,
}

/// A class as an admin sees it: who teaches it, and nothing of its lessons.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SchoolClass {
    pub id: ClassId,
    pub name: String,
    pub students: u32,
    pub teachers: Vec<Colleague>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Colleague {
    pub id: AccountId,
    pub name: String,
    pub email: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCoTeacher {
    pub email: String,
}
