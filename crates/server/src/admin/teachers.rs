//! Co-teachers. Any teacher of a class may add or remove one, and so may an admin.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use rapt_protocol::admin::{Colleague, NewCoTeacher, SchoolClass};
use rapt_protocol::{AccountId, ClassId, Role};
use serde::Deserialize;

use super::Administration;
use crate::shared::prelude::*;

/// The class in the path, if the caller teaches it or is an admin.
pub(super) struct ManagedClass(pub SchoolClass);

#[derive(Deserialize)]
struct InPath {
    id: ClassId,
}

impl FromRequestParts<Administration> for ManagedClass {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, area: &Administration) -> Result<Self> {
        let caller = Staff::from_request_parts(parts, area).await?.account;
        let Param(InPath { id }) = Param::from_request_parts(parts, area).await?;
        let may =
            |class: &SchoolClass| caller.role == Role::Admin || class.teachers.iter().any(|it| it.id == caller.id);
        let class = area.store.school_classes(Some(id)).await?.pop();
        class.filter(may).map(Self).ok_or_else(|| Failure::not_found("class"))
    }
}

pub async fn list_school_classes(State(store): State<Store>, _: Admin) -> Result<Json<Vec<SchoolClass>>> {
    Ok(Json(store.school_classes(None).await?))
}

pub async fn list_teachers(ManagedClass(class): ManagedClass) -> Json<Vec<Colleague>> {
    Json(class.teachers)
}

pub async fn add_teacher(
    State(store): State<Store>,
    ManagedClass(class): ManagedClass,
    Body(body): Body<NewCoTeacher>,
) -> Result<StatusCode> {
    let email = input::email(&body.email)?;
    if !store.add_teacher(class.id, &email).await? {
        return Err(Failure::invalid("email", "No account has that address. Your school's admin can invite them."));
    }
    audit::detail(email);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn remove_teacher(
    State(store): State<Store>,
    ManagedClass(class): ManagedClass,
    Param((_, account)): Param<(ClassId, AccountId)>,
) -> Result<StatusCode> {
    if !store.remove_teacher(class.id, account).await? {
        return Err(Failure::new(ErrorCode::Conflict, "A class needs a teacher. Add another first."));
    }
    class.teachers.into_iter().filter(|teacher| teacher.id == account).for_each(|teacher| audit::detail(teacher.email));
    Ok(StatusCode::NO_CONTENT)
}
