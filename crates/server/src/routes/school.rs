//! Set-up, and what holds for the whole school.

use std::ops::RangeInclusive;

use axum::Json;
use axum::extract::State;
use rapt_engagement::Mode;
use rapt_protocol::{ErrorCode, Location, NewAccount, Role, School, SchoolChange, SettingName, Setup};

use super::accounts;
use super::session::{SignedIn, sign_in_as};
use crate::app::{App, Shared};
use crate::auth::{Admin, Staff};
use crate::error::{Failure, Result};
use crate::input::{self, Body};
use crate::secrets;

const RETENTION_DAYS: RangeInclusive<u16> = 1..=3650;

pub(super) async fn read(app: &App) -> Result<School> {
    app.store.school().await?.ok_or_else(|| Failure::not_found("school"))
}

fn check_mode(location: Location, mode: Mode) -> Result<()> {
    if (location, mode) == (Location::EuEea, Mode::Full) {
        return Err(Failure::invalid("mode", "A school in the EU or EEA runs in attention-only mode."));
    }
    Ok(())
}

pub(super) async fn set_up(State(app): Shared, Body(body): Body<Setup>) -> Result<SignedIn> {
    let done = || Failure::new(ErrorCode::Conflict, "This school is set up already. Sign in.");
    if app.store.school().await?.is_some() {
        return Err(done());
    }
    if secrets::hash(&body.token) != app.setup_token {
        let message = "This set-up link does not work. Use the one that the server printed when it last started.";
        return Err(Failure::new(ErrorCode::Forbidden, message).in_field("token"));
    }
    let Setup { school_name, location, mode, name, email, password, .. } = body;
    let school_name = input::name(&app, "school_name", &school_name)?;
    check_mode(location, mode)?;
    let admin = accounts::checked(&app, NewAccount { name, email, password, role: Role::Admin }).await?;
    sign_in_as(&app, app.store.set_up(&school_name, location, mode, admin).await?.ok_or_else(done)?).await
}

pub(super) async fn get_school(State(app): Shared, _: Staff) -> Result<Json<School>> {
    read(&app).await.map(Json)
}

pub(super) async fn change_school(
    State(app): Shared,
    _: Admin,
    Body(mut change): Body<SchoolChange>,
) -> Result<Json<School>> {
    let school = read(&app).await?;
    let mode = change.mode.unwrap_or(school.mode);
    check_mode(school.location, mode)?;
    change.name = change.name.map(|name| input::name(&app, "name", &name)).transpose()?;
    if change.retention_days.is_some_and(|days| !RETENTION_DAYS.contains(&days)) {
        let message = format!("retention_days must be from {} to {}", RETENTION_DAYS.start(), RETENTION_DAYS.end());
        return Err(Failure::invalid("retention_days", message));
    }
    if let Some(locked) = &mut change.locked {
        locked.retain(|name| mode == Mode::Full || *name != SettingName::Weights);
        locked.sort();
        locked.dedup();
    }
    app.announce_lessons(app.store.change_school(&change).await?);
    if mode == Mode::AttentionOnly {
        app.recorder.forget_expression();
    }
    read(&app).await.map(Json)
}
