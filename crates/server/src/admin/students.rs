//! Renaming and merging students.

use rapt_protocol::admin::{ClassMember, StudentChange, StudentMerge};
use rapt_protocol::{ClassId, StudentId};

use super::Administration;
use crate::shared::prelude::*;

async fn announce(area: &Administration, class: ClassId, student: StudentId) -> Result<Json<ClassMember>> {
    area.live.refresh_students(&[student]).await?;
    area.store.members(class, Some(student)).await?.pop().map(Json).ok_or_else(|| Failure::not_found("student"))
}

pub async fn change_student(
    area: Administration,
    OwnStudent(class, student): OwnStudent,
    Body(mut change): Body<StudentChange>,
) -> Result<Json<ClassMember>> {
    change.name = change.name.map(|name| input::name(&area.site, "name", &name)).transpose()?;
    area.store.change_student(student, &change).await?;
    announce(&area, class, student).await
}

pub async fn merge_student(
    area: Administration,
    OwnStudent(class, student): OwnStudent,
    Body(StudentMerge { into }): Body<StudentMerge>,
) -> Result<Json<ClassMember>> {
    // So that the database knows who is in the running lesson.
    area.live.recorder.flush().await?;
    let kept = area.store.merge_students(student, into).await?;
    let kept = kept.ok_or_else(|| Failure::invalid("into", "Choose another student of the same class."))?;
    audit::about(kept.0);
    announce(&area, class, kept).await
}
