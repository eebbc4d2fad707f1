//! Signing in through the school's own systems.

mod flow;
mod registration;

pub use flow::*;
pub use registration::*;

use crate::export;

crate::ids::ids!(OidcProviderId, LtiPlatformId);

pub fn export(config: &ts_rs::Config) {
    export!(config; SignOnSetup, OidcRegistration, LinkedCourse);
    export!(config; SignOnOption, OidcStart, OidcFinish, LtiStart, LtiFinish, SignOnDeparture, SignOnOutcome);
}
