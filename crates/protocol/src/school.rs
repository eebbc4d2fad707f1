//! Set-up, sign-in, accounts and the school.

use rapt_engagement::Mode;
use serde::{Deserialize, Serialize};

use crate::{AccountId, SettingName};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Session {
    pub needs_setup: bool,
    /// A throw-away school, made by `rapt demo`.
    pub demo: bool,
    /// Null until someone signs in.
    pub account: Option<Account>,
    /// Null until someone signs in.
    pub school: Option<School>,
}

/// The printed link is `/setup#TOKEN`.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub token: String,
    pub school_name: String,
    pub location: Location,
    /// Must be `attention_only` in the EU/EEA.
    pub mode: Mode,
    pub name: String,
    pub email: String,
    /// At least 10 characters.
    pub password: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    EuEea,
    Elsewhere,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    pub email: String,
    pub password: String,
}

/// From the fragment of a link: an invitation, a reset, or the demo's sign-in. A rater exchanges theirs for a secret.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkToken {
    pub token: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    pub current: String,
    pub password: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub email: String,
    pub role: Role,
}

/// An admin may teach too, and like any teacher sees only their own classes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Admin,
    Teacher,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAccount {
    pub name: String,
    pub email: String,
    pub password: String,
    pub role: Role,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct School {
    pub name: String,
    pub location: Location,
    pub mode: Mode,
    pub retention_days: u16,
    /// The settings that no class or lesson may change.
    pub locked: Vec<SettingName>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SchoolChange {
    pub name: Option<String>,
    /// `attention_only` erases everything that was read from expression.
    pub mode: Option<Mode>,
    /// From 1 to 3650.
    pub retention_days: Option<u16>,
    pub locked: Option<Vec<SettingName>>,
}
