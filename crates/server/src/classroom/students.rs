//! Exempting a student, and sending one out of a lesson.

use rapt_protocol::classroom::{Exemption, Removal};

use super::{Classroom, still_running};
use crate::shared::prelude::*;

pub async fn exempt_student(
    area: Classroom,
    OwnStudent(_, student): OwnStudent,
    Body(body): Body<Exemption>,
) -> Result<StatusCode> {
    area.store.set_exempt(student, body.exempt).await?;
    area.live.refresh_students(&[student]).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn remove_student(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(removal): Body<Removal>,
) -> Result<StatusCode> {
    still_running(&lesson)?;
    let ids = area.store.set_removal(lesson.id, &removal).await?;
    if ids.is_empty() {
        return Err(Failure::not_found("student"));
    }
    area.live.refresh_students(&ids).await?;
    Ok(StatusCode::NO_CONTENT)
}
