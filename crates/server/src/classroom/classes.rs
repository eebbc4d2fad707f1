//! A teacher's classes and their students.

use rapt_live::Event;
use rapt_protocol::{Class, ClassName, LessonId, Student};
use rapt_store::ClassRow;

use super::Classroom;
use crate::shared::prelude::*;

pub(super) fn describe(site: &Site, row: ClassRow) -> Class {
    Class {
        id: row.id,
        name: row.name,
        join_url: site.link(&format!("/join/{}", row.join_code)).into(),
        join_code: row.join_code,
        students: row.students as u32,
        running_lesson: row.running_lesson.map(LessonId),
        last_lesson_at: row.last_lesson_at,
    }
}

pub async fn list_classes(area: Classroom, teacher: Staff) -> Result<Json<Vec<Class>>> {
    Ok(Json(
        area.store.classes(teacher.account.id, None).await?.into_iter().map(|row| describe(&area.site, row)).collect(),
    ))
}

pub async fn add_class(
    area: Classroom,
    teacher: Staff,
    Body(body): Body<ClassName>,
) -> Result<(StatusCode, Json<Class>)> {
    let name = input::name(&area.site, "name", &body.name)?;
    loop {
        let join_code = secrets::new_join_code();
        if let Some(id) = area.store.add_class(teacher.account.id, &name, &join_code).await? {
            let row = ClassRow { id, name, join_code, students: 0, running_lesson: None, last_lesson_at: None };
            return Ok((StatusCode::CREATED, Json(describe(&area.site, row))));
        }
    }
}

pub async fn get_class(State(site): State<Site>, OwnClass(class): OwnClass) -> Json<Class> {
    Json(describe(&site, class))
}

pub async fn rename_class(
    area: Classroom,
    OwnClass(class): OwnClass,
    Body(body): Body<ClassName>,
) -> Result<Json<Class>> {
    let name = input::name(&area.site, "name", &body.name)?;
    area.store.rename_class(class.id, &name).await?;
    Ok(Json(describe(&area.site, ClassRow { name, ..class })))
}

pub async fn erase_class(area: Classroom, OwnClass(class): OwnClass) -> Result<StatusCode> {
    let running = || Failure::new(ErrorCode::Conflict, "End the class's lesson first.");
    area.live.announce(Event::Erased(area.store.erase_class(class.id).await?.ok_or_else(running)?));
    Ok(StatusCode::NO_CONTENT)
}

pub async fn list_students(State(store): State<Store>, OwnClass(class): OwnClass) -> Result<Json<Vec<Student>>> {
    Ok(Json(store.students(class.id).await?))
}

pub async fn erase_student(State(live): State<Live>, OwnStudent(_, id): OwnStudent) -> Result<StatusCode> {
    live.erase_student(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
