//! How students get in: the class's code, and personal links.

use std::collections::HashSet;

use rapt_formats::CsvWriter;
use rapt_protocol::admin::{PersonalLink, PersonalLinkRequest, PersonalLinks};
use rapt_protocol::{Class, Invitation};
use rapt_store::ClassRow;

use super::Classroom;
use super::classes::describe;
use crate::shared::prelude::*;

pub async fn renew_join_code(area: Classroom, OwnClass(class): OwnClass) -> Result<Json<Class>> {
    let join_code = secrets::new_join_code();
    if !area.store.renew_join_code(class.id, &join_code).await? {
        return Err(Failure::new(ErrorCode::Conflict, "The code could not be renewed. Try again."));
    }
    Ok(Json(describe(&area.site, ClassRow { join_code, ..class })))
}

pub async fn issue_personal_links(
    area: Classroom,
    OwnClass(class): OwnClass,
    Body(request): Body<PersonalLinkRequest>,
) -> Result<(StatusCode, Json<PersonalLinks>)> {
    let chosen = request.students.map(HashSet::<_>::from_iter);
    let mut students = area.store.members(class.id, None).await?;
    students.retain(|it| chosen.as_ref().map_or(it.on_roster && !it.has_link, |chosen| chosen.contains(&it.id)));
    if chosen.is_some_and(|chosen| chosen.len() != students.len()) {
        return Err(Failure::invalid("students", "One of those students is not in this class."));
    }
    let (mut links, mut hashes, mut csv) =
        (Vec::new(), Vec::new(), CsvWriter::new(["Name", "Email", "External ID", "Link"]));
    for student in students {
        let secret = secrets::new_token();
        let url: String = area.site.link(&format!("/join/{}#key={secret}", class.join_code)).into();
        hashes.push((student.id, secrets::hash(&secret)));
        csv.row([(&student.name).into(), student.email.into(), student.external_id.into(), (&url).into()]);
        links.push(PersonalLink { student_id: student.id, name: student.name, url });
    }
    area.store.set_personal_links(&hashes).await?;
    audit::about_students(links.iter().map(|link| link.student_id));
    let csv = String::from_utf8(csv.finish()).map_err(Failure::internal)?;
    Ok((StatusCode::CREATED, Json(PersonalLinks { links, csv })))
}

pub async fn get_own_invitation(State(store): State<Store>, Student(student): Student) -> Result<Json<Invitation>> {
    let found = store.invitation(&store.join_code(student.class).await?).await?;
    found.map(|(_, invitation)| Json(invitation)).ok_or_else(|| Failure::not_found("class"))
}
