//! API tokens, for scripts and tutor programs.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::ApiTokenId;
use crate::{AccountId, ClassId, NamedClass};

/// A token acts for the account that made it, and can never do more than that account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TokenScope {
    /// All that an admin may do.
    Admin,
    /// All that a teacher may do, in the account's own classes.
    Teacher,
    /// As teacher, but changes nothing.
    Read,
    /// Only a tutor program's routes, and only for the token's classes.
    Tutor,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ApiToken {
    pub id: ApiTokenId,
    pub name: String,
    pub scope: TokenScope,
    pub account_id: AccountId,
    pub account_name: String,
    /// Empty unless the scope is tutor.
    pub classes: Vec<NamedClass>,
    pub made_at: DateTime<Utc>,
    pub expires_at: Option<DateTime<Utc>>,
    /// To within a minute.
    pub used_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewApiToken {
    pub name: String,
    pub scope: TokenScope,
    /// At least one for a tutor token, and none for any other.
    pub classes: Option<Vec<ClassId>>,
    /// From 1 to 3650. Without it, the token works until it is revoked.
    pub days: Option<u16>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedApiToken {
    pub id: ApiTokenId,
    /// Sent as the bearer token. It is never shown again.
    pub secret: String,
}
