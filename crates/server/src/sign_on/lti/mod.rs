//! LTI 1.3: launches from a learning platform, and its rosters. Nothing is ever sent back.

mod claims;
pub(super) mod key;
pub(super) mod launch;
pub(super) mod roster;

use rapt_protocol::sign_on::LtiPlatform;
use uuid::Uuid;

use crate::shared::prelude::*;

pub async fn platform(store: &Store, id: Uuid) -> Result<LtiPlatform> {
    let found = store.lti_platforms().await?.into_iter().find(|platform| platform.id.0 == id);
    found.ok_or_else(|| Failure::not_found("learning platform"))
}
