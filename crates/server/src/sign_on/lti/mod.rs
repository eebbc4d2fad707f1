//! LTI 1.3: launches from a learning platform, and its rosters. Nothing is ever sent back.

mod claims;
pub(super) mod key;
pub(super) mod launch;
pub(super) mod roster;

use rapt_protocol::sign_on::LtiPlatform;
use uuid::Uuid;

use crate::app::App;
use crate::error::{Failure, Result};

pub(super) async fn platform(app: &App, id: Uuid) -> Result<LtiPlatform> {
    let found = app.store.lti_platforms().await?.into_iter().find(|platform| platform.id.0 == id);
    found.ok_or_else(|| Failure::not_found("learning platform"))
}
