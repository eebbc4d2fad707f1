//! Set-up, and what holds for the whole school.

use std::ops::RangeInclusive;

use rapt_engagement::Mode;
use rapt_protocol::{Location, NewAccount, Role, School, SchoolChange, SettingName, Setup};

use super::{Administration, accounts};
use crate::shared::auth::SignedIn;
use crate::shared::prelude::*;

const RETENTION_DAYS: RangeInclusive<u16> = 1..=3650;

async fn read(store: &Store) -> Result<School> {
    store.school().await?.ok_or_else(|| Failure::not_found("school"))
}

fn check_mode(location: Location, mode: Mode) -> Result<()> {
    if (location, mode) == (Location::EuEea, Mode::Full) {
        return Err(Failure::invalid("mode", "A school in the EU or EEA runs in attention-only mode."));
    }
    Ok(())
}

pub async fn set_up(area: Administration, Body(body): Body<Setup>) -> Result<SignedIn> {
    let done = || Failure::new(ErrorCode::Conflict, "This school is set up already. Sign in.");
    if area.store.school().await?.is_some() {
        return Err(done());
    }
    if secrets::hash(&body.token) != area.setup_token {
        let message = "This set-up link does not work. Use the one that the server printed when it last started.";
        return Err(Failure::new(ErrorCode::Forbidden, message).in_field("token"));
    }
    let Setup { school_name, location, mode, name, email, password, .. } = body;
    let school_name = input::name(&area.site, "school_name", &school_name)?;
    check_mode(location, mode)?;
    let admin = accounts::checked(&area, NewAccount { name, email, password, role: Role::Admin }).await?;
    area.auth.sign_in_as(area.store.set_up(&school_name, location, mode, admin).await?.ok_or_else(done)?).await
}

pub async fn get_school(State(store): State<Store>, _: Staff) -> Result<Json<School>> {
    read(&store).await.map(Json)
}

pub async fn change_school(
    area: Administration,
    _: Admin,
    Body(mut change): Body<SchoolChange>,
) -> Result<Json<School>> {
    let school = read(&area.store).await?;
    let mode = change.mode.unwrap_or(school.mode);
    check_mode(school.location, mode)?;
    change.name = change.name.map(|name| input::name(&area.site, "name", &name)).transpose()?;
    if change.retention_days.is_some_and(|days| !RETENTION_DAYS.contains(&days)) {
        let message = format!("retention_days must be from {} to {}", RETENTION_DAYS.start(), RETENTION_DAYS.end());
        return Err(Failure::invalid("retention_days", message));
    }
    if let Some(locked) = &mut change.locked {
        locked.retain(|name| mode == Mode::Full || *name != SettingName::Weights);
        locked.sort();
        locked.dedup();
    }
    area.live.announce_lessons(area.store.change_school(&change).await?);
    if mode == Mode::AttentionOnly {
        area.live.recorder.forget_expression();
        area.store.finish_erasing_expression().await?;
    }
    read(&area.store).await.map(Json)
}
