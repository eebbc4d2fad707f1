//! What a launch says, and whether to believe it.

use rapt_protocol::sign_on::LtiSettings;
use serde::Deserialize;
use serde_json::Value;

use crate::sign_on::id_token::{self, Expected};
use crate::sign_on::people::Person;

const IN_A_COURSE: &str = "http://purl.imsglobal.org/vocab/lis/v2/membership#";
/// LTI's own limit on an id.
const ID_BYTES: usize = 255;
/// The year 3000, in seconds since 1970.
const LATEST_EXPIRY: f64 = 32.5e9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum CourseRole {
    Teacher,
    Student,
}

impl CourseRole {
    /// Only a role in the course counts: to be an instructor somewhere in the school is not to teach this class.
    pub fn of(roles: &[String]) -> Option<Self> {
        let has = |wanted| roles.iter().any(|role| role.strip_prefix(IN_A_COURSE).unwrap_or(role) == wanted);
        has("Instructor").then_some(Self::Teacher).or(has("Learner").then_some(Self::Student))
    }
}

#[derive(Deserialize)]
pub(super) struct Launch {
    pub sub: String,
    pub exp: f64,
    aud: Value,
    azp: Option<String>,
    #[serde(flatten)]
    pub person: Person,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/message_type")]
    message_type: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/version")]
    version: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/deployment_id")]
    pub deployment: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/roles")]
    pub roles: Vec<String>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/context")]
    pub context: Option<Context>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice")]
    pub roster: Option<RosterService>,
}

#[derive(Deserialize)]
pub(super) struct Context {
    pub id: String,
    pub title: Option<String>,
    pub label: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct RosterService {
    pub context_memberships_url: String,
}

pub(super) fn is_id(text: &str) -> bool {
    (1..=ID_BYTES).contains(&text.len()) && !text.contains(char::is_control)
}

impl Launch {
    /// A fault is a clause that names the cause.
    pub fn verify(token: &str, keys: &Value, platform: &LtiSettings, nonce: &str) -> Result<Self, String> {
        let LtiSettings { issuer, client_id, .. } = platform;
        let expected = Expected { issuer, client_id, nonce, algorithms: &["RS256".into()], grace_seconds: 60 };
        let launch: Self = id_token::verify(token, keys, &expected)?;
        let has_one_audience = launch.aud.as_array().is_none_or(|all| all.len() == 1);
        let has_sound_ids = is_id(&launch.sub) && launch.context.iter().all(|context| is_id(&context.id));
        let checks = [
            (launch.azp.as_ref().map_or(has_one_audience, |it| *it == platform.client_id), id_token::FOR_ANOTHER),
            (launch.version == "1.3.0" && launch.message_type == "LtiResourceLinkRequest", "it is not an LTI 1.3 link"),
            (platform.deployments.contains(&launch.deployment), "its deployment is not registered"),
            (has_sound_ids && launch.exp < LATEST_EXPIRY, "an id or a time in it is impossible"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(launch), |(_, fault)| Err(fault.into()))
    }
}
