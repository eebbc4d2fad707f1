//! API tokens. A teacher manages their own, and an admin everybody's.

use std::ops::RangeInclusive;

use rapt_protocol::admin::{ApiToken, ApiTokenId, IssuedApiToken, NewApiToken, TokenScope};
use rapt_protocol::{AccountId, Role};
use rapt_store::admin::NewTokenRow;

use super::Administration;
use crate::shared::auth::TOKEN_PREFIX;
use crate::shared::prelude::*;

const DAYS: RangeInclusive<u16> = 1..=3650;

/// None for everybody's.
fn whose(staff: &Staff) -> Option<AccountId> {
    (staff.account.role != Role::Admin).then_some(staff.account.id)
}

pub async fn list_tokens(State(store): State<Store>, staff: Staff) -> Result<Json<Vec<ApiToken>>> {
    Ok(Json(store.tokens(whose(&staff)).await?))
}

pub async fn add_token(
    area: Administration,
    staff: Staff,
    Body(body): Body<NewApiToken>,
) -> Result<(StatusCode, Json<IssuedApiToken>)> {
    if staff.by_token {
        return Err(Failure::new(ErrorCode::Forbidden, "A token cannot make another. Sign in to make one."));
    }
    let NewApiToken { name, scope, classes, days } = body;
    let (name, classes) = (input::name(&area.site, "name", &name)?, classes.unwrap_or_default());
    if scope == TokenScope::Admin && staff.account.role != Role::Admin {
        return Err(Failure::new(ErrorCode::Forbidden, "Only an admin may make an admin token.").in_field("scope"));
    }
    if (scope == TokenScope::Tutor) == classes.is_empty() {
        return Err(Failure::invalid("classes", "A tutor token needs at least one class, and no other token has any."));
    }
    if days.is_some_and(|days| !DAYS.contains(&days)) {
        return Err(Failure::invalid("days", format!("days must be from {} to {}", DAYS.start(), DAYS.end())));
    }
    audit::detail(format!("{name} ({scope:?})"));
    let secret = format!("{TOKEN_PREFIX}{}", secrets::new_token());
    let row = NewTokenRow { hash: secrets::hash(&secret), account: staff.account.id, name, scope, classes, days };
    let id = area.store.add_token(row).await?.ok_or_else(|| Failure::not_found("class").in_field("classes"))?;
    Ok((StatusCode::CREATED, Json(IssuedApiToken { id, secret })))
}

pub async fn revoke_token(
    State(store): State<Store>,
    staff: Staff,
    Param(id): Param<ApiTokenId>,
) -> Result<StatusCode> {
    audit::detail(store.revoke_token(id, whose(&staff)).await?.ok_or_else(|| Failure::not_found("token"))?);
    Ok(StatusCode::NO_CONTENT)
}
