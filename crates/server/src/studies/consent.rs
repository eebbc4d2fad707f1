//! What a student may do about studies: agree, withdraw, and let a clip begin.

use rapt_live::Event;
use rapt_protocol::StudentId;
use rapt_protocol::admin::AuditActor;
use rapt_protocol::classroom::Topic;
use rapt_protocol::studies::{OwnStudy, StudyConsent, StudyId};
use rapt_store::admin::AuditRecord;

use super::Studies;
use super::access::ended;
use crate::shared::prelude::*;

/// Pages that are in a lesson ask again which studies there are.
pub(super) fn tell_students(live: &Live) {
    live.running().into_iter().for_each(|lesson| live.announce(Event::Changed { lesson, topic: Topic::Study }));
}

/// The school must be able to show when consent was given, and that a withdrawal was honoured.
fn log(area: &Studies, what: &str, student: StudentId, study: StudyId) {
    let (actor, ids, other_id) = (AuditActor::Student, vec![student.0], Some(study.0));
    area.audit.push(AuditRecord { actor, ids, other_id, ..AuditRecord::of_system(what, None) });
}

async fn find(store: &Store, student: StudentId, study: StudyId) -> Result<OwnStudy> {
    let studies = store.own_studies(student).await?;
    studies.into_iter().find(|own| own.id == study).ok_or_else(|| Failure::not_found("study"))
}

pub async fn list_own_studies(State(store): State<Store>, Student(student): Student) -> Result<Json<Vec<OwnStudy>>> {
    Ok(Json(store.own_studies(student.id).await?))
}

pub async fn consent_to_study(
    area: Studies,
    Student(student): Student,
    Param(id): Param<StudyId>,
    Body(given): Body<StudyConsent>,
) -> Result<Json<OwnStudy>> {
    let OwnStudy { asks, ended: has_ended, .. } = find(&area.store, student.id, id).await?;
    if has_ended {
        return Err(ended());
    }
    if student.camera_barred {
        let message = "Your school needs a parent’s or guardian’s consent before you can take part.";
        return Err(Failure::new(ErrorCode::Forbidden, message));
    }
    let consent = StudyConsent {
        clips: given.clips && asks.clips,
        uploads: given.uploads && asks.uploads,
        embedding: given.embedding && asks.embedding,
    };
    area.store.consent_to_study(id, student.id, consent).await?;
    log(&area, "study consent", student.id, id);
    find(&area.store, student.id, id).await.map(Json)
}

pub async fn withdraw_from_study(
    area: Studies,
    Student(student): Student,
    Param(id): Param<StudyId>,
) -> Result<StatusCode> {
    if area.store.withdraw_from_study(id, student.id).await? {
        log(&area, "study withdrawal", student.id, id);
    }
    Ok(StatusCode::NO_CONTENT)
}

pub async fn start_clip(
    State(store): State<Store>,
    Student(student): Student,
    Param(id): Param<StudyId>,
) -> Result<(StatusCode, Json<OwnStudy>)> {
    if !store.start_clip(id, student.id).await? {
        return Err(Failure::new(ErrorCode::Conflict, "No clip is due."));
    }
    Ok((StatusCode::CREATED, Json(find(&store, student.id, id).await?)))
}
