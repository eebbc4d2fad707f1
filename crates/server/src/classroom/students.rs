//! Keeps each seated student as the database has them: their name, their exemption and their guardian's consent.

use axum::extract::State;
use axum::http::StatusCode;
use rapt_live::{Entrant, Event};
use rapt_protocol::StudentId;
use rapt_protocol::classroom::Exemption;
use rapt_store::StudentRow;

use crate::app::{App, Shared};
use crate::auth::Staff;
use crate::error::{Failure, Result};
use crate::input::{Body, Param};

pub(crate) fn entrant(row: StudentRow) -> Entrant {
    let StudentRow { id, class_id, name, simulated, exempt, camera_allowed, .. } = row;
    Entrant { id, class: class_id, name, simulated, exempt, camera_barred: !camera_allowed }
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
    Ok(())
}

/// Exempts a student from flags and nudges, in this lesson and all later ones, or ends that.
#[utoipa::path(
    put, path = "/api/students/{id}/exempt", params(("id" = StudentId, Path)), security(("session" = [])),
    request_body = Exemption, responses((status = NO_CONTENT))
)]
pub(super) async fn exempt_student(
    State(app): Shared,
    teacher: Staff,
    Param(student): Param<StudentId>,
    body: Result<Body<Exemption>>,
) -> Result<StatusCode> {
    if !app.store.teaches_student(teacher.account.id, student).await? {
        return Err(Failure::not_found("student"));
    }
    app.store.set_exempt(student, body?.0.exempt).await?;
    app.refresh_student(student).await?;
    Ok(StatusCode::NO_CONTENT)
}
