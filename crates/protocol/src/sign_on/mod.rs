//! Signing in through the school's own systems.

mod flow;
mod registration;

pub use flow::*;
pub use registration::*;

crate::ids::ids!(OidcProviderId, LtiPlatformId);
