//! What a student may do: join a class, and see or erase their own data.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use rapt_protocol::{ClassId, Identity, Invitation, Join, OwnData};

use super::Classroom;
use crate::shared::auth::limiter;
use crate::shared::prelude::*;

async fn look_up(area: &Classroom, peer: SocketAddr, typed: &str) -> Result<(ClassId, Invitation)> {
    let (limiters, network, code) = (&area.auth.limiters, limiter::network(peer), secrets::tidy_join_code(typed));
    let found = area.store.invitation(&code).await?;
    // Judged after the look-up, so that of many guesses made at once each finds the earlier ones counted.
    let Some(found) = found else {
        limiters.wrong_code.take(network)?;
        return Err(Failure::new(ErrorCode::NotFound, "No class has that code. Check it with your teacher."));
    };
    let is_new_here = limiters.right_code.check((network, &code)).is_ok();
    if is_new_here {
        limiters.wrong_code.check(network)?;
        let _ = limiters.right_code.take((network, &code));
    }
    Ok(found)
}

pub async fn get_invitation(
    area: Classroom,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Param(code): Param<String>,
) -> Result<Json<Invitation>> {
    Ok(Json(look_up(&area, peer, &code).await?.1))
}

pub async fn join(
    area: Classroom,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Param(code): Param<String>,
    Body(body): Body<Join>,
) -> Result<(StatusCode, Json<Identity>)> {
    let (name, secret) = (input::name(&area.site, "name", &body.name)?, secrets::new_token());
    let (class, _) = look_up(&area, peer, &code).await?;
    area.auth.limiters.new_student.take(class)?;
    let id = area.store.add_student(class, &name, body.simulated == Some(true), &secrets::hash(&secret)).await?;
    Ok((StatusCode::CREATED, Json(Identity { id, name, secret })))
}

pub async fn get_own_data(State(store): State<Store>, Student(student): Student) -> Result<Json<OwnData>> {
    Ok(Json(store.own_data(student).await?))
}

pub async fn erase_own_data(State(live): State<Live>, Student(student): Student) -> Result<StatusCode> {
    live.erase_student(student.id).await?;
    Ok(StatusCode::NO_CONTENT)
}
