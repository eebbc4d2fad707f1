//! The identity providers and learning platforms that an admin has allowed.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{LtiPlatformId, OidcProviderId};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SignOnSetup {
    pub providers: Vec<OidcProvider>,
    pub platforms: Vec<LtiPlatform>,
    /// These four are what a provider or a platform asks for.
    pub oidc_redirect_url: String,
    pub lti_login_url: String,
    pub lti_launch_url: String,
    pub lti_keys_url: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OidcSettings {
    /// Shown on the button.
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    /// Only addresses at exactly these domains are let in.
    pub domains: Vec<String>,
    /// Staff who have an account or an invitation.
    pub for_staff: bool,
    pub for_students: bool,
    /// For a directory in which only the school sets addresses, and which sends no `email_verified`.
    pub trusts_addresses: bool,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OidcRegistration {
    pub settings: OidcSettings,
    /// Never shown again. A change that keeps the issuer may leave it out.
    pub client_secret: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OidcProvider {
    pub id: OidcProviderId,
    pub settings: OidcSettings,
    /// Every origin that the server calls for it.
    pub calls: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LtiSettings {
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    pub deployments: Vec<String>,
    pub authorization_url: String,
    pub token_url: String,
    pub keys_url: String,
    /// Rosters are fetched only from this address's origin.
    pub site_url: String,
    /// Whether an instructor who has no account gets a teacher's at their first launch.
    pub makes_teachers: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LtiPlatform {
    pub id: LtiPlatformId,
    pub settings: LtiSettings,
}

/// The course that a class was made from.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LinkedCourse {
    pub platform_name: String,
    pub offers_roster: bool,
    pub synced_at: Option<DateTime<Utc>>,
    /// Why the last try failed, if it did.
    pub sync_fault: Option<String>,
}
