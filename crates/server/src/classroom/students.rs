//! Keeps each seated student as the database has them: their name, exemption, removal and guardian's consent.

use axum::extract::State;
use axum::http::StatusCode;
use rapt_live::{Entrant, Event};
use rapt_protocol::classroom::{Exemption, Removal};
use rapt_protocol::{LessonId, StudentId};
use rapt_store::StudentRow;

use super::still_running;
use crate::app::{App, Shared};
use crate::auth::{OwnLesson, OwnStudent};
use crate::error::{Failure, Result};
use crate::input::Body;

pub(crate) fn entrant(row: StudentRow) -> Entrant {
    let StudentRow { id, class_id, name, simulated, exempt, camera_allowed, removed_from } = row;
    Entrant {
        id,
        class: class_id,
        name,
        simulated,
        exempt,
        camera_barred: !camera_allowed,
        removed_from: removed_from.map(LessonId),
    }
}

impl App {
    /// Tells every server at once. Without it they would know within a few seconds.
    pub async fn refresh_student(&self, student: StudentId) -> rapt_store::Result<()> {
        for row in self.store.students_by_id(&[student]).await? {
            self.live.announce(Event::Student(entrant(row)));
        }
        Ok(())
    }
}

pub(super) async fn follow(app: &App) -> rapt_store::Result<()> {
    for row in app.store.students_by_id(&app.live.seated()).await? {
        app.live.apply(Event::Student(entrant(row)));
    }
    app.open_secrets.check(&app.store).await
}

pub(super) async fn exempt_student(
    State(app): Shared,
    OwnStudent(_, student): OwnStudent,
    Body(body): Body<Exemption>,
) -> Result<StatusCode> {
    app.store.set_exempt(student, body.exempt).await?;
    app.refresh_student(student).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn remove_student(
    State(app): Shared,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(removal): Body<Removal>,
) -> Result<StatusCode> {
    still_running(&lesson)?;
    let ids = app.store.set_removal(lesson.id, &removal).await?;
    if ids.is_empty() {
        return Err(Failure::not_found("student"));
    }
    for id in ids {
        app.refresh_student(id).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}
