//! The two steps of signing in elsewhere: leaving, and coming back.

use serde::{Deserialize, Serialize};

use super::OidcProviderId;

/// A button.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SignOnOption {
    pub id: OidcProviderId,
    pub name: String,
    pub for_staff: bool,
    pub for_students: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OidcStart {
    pub provider: OidcProviderId,
}

/// The parameters of a platform's login request. Others are ignored.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct LtiStart {
    pub iss: String,
    pub login_hint: String,
    #[schema(nullable = false)]
    pub client_id: Option<String>,
    #[schema(nullable = false)]
    pub lti_message_hint: Option<String>,
}

/// The browser keeps `attempt` to itself, under `state`, and goes to `url`.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SignOnDeparture {
    pub url: String,
    pub state: String,
    pub attempt: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OidcFinish {
    pub attempt: String,
    pub state: String,
    pub code: String,
    /// If the provider named itself in its answer.
    pub iss: Option<String>,
    /// For a student: the class to join. Without it, a member of staff is signed in.
    pub join_code: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LtiFinish {
    pub attempt: String,
    pub state: String,
    pub id_token: String,
    /// The answer to `confirm`: the account that the instructor agreed to link.
    pub link_to: Option<crate::AccountId>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SignOnOutcome {
    /// For a student, the path's fragment holds their secret.
    Done { path: String },
    /// An instructor's first launch, in a browser that is signed in to this account.
    Confirm { account: crate::Account, platform_name: String, launched_as: String },
    /// An instructor's first launch, in a browser that is not signed in.
    SignInFirst { platform_name: String },
}
