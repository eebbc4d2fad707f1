//! Rosters and the school's administration.

use anyhow::{Context, Result};
use rapt_client::{Api, Method, PASSWORD};
use rapt_protocol::admin::{IssuedApiToken, OneTimeLink, RosterChanges, StaffInvitation};
use rapt_protocol::{Class, Identity, Session, Student};

use serde_json::{Value, json};

use super::{CLASS_SIZE, Stopwatch};

pub(super) async fn time(watch: &mut Stopwatch, admin: &Api, class: &Class, round: usize) -> Result<()> {
    read(watch, admin, class).await?;
    let scratch = admin.add_class("Scratch").await?;
    manage_students(watch, admin, &scratch).await?;
    manage_staff(watch, admin, &scratch, round).await?;
    Ok(admin.delete(&format!("/api/classes/{}", scratch.id)).await?)
}

async fn read(watch: &mut Stopwatch, admin: &Api, class: &Class) -> Result<()> {
    let lists = ["/api/school/staff", "/api/school/classes", "/api/school/invitations", "/api/school/consent"];
    watch.get_each(admin, "", &lists).await?;
    watch.get_each(admin, "", &["/api/school/audit", "/api/tokens"]).await?;
    watch.get_each(admin, class.id, &["/api/classes/{id}/roster", "/api/classes/{id}/teachers"]).await?;
    watch.time("GET /api/school/students", admin.get::<Value>("/api/school/students?q=student+7")).await?;

    let students: Vec<Student> = admin.get(&format!("/api/classes/{}/students", class.id)).await?;
    let student = students.iter().find(|student| student.name == "Student 1").context("the sample has changed")?;
    watch.get_each(admin, student.id, &["/api/school/students/{id}/export"]).await?;
    let identity = Identity { id: student.id, name: String::new(), secret: format!("{}1", class.join_code) };
    watch.get_each(&admin.as_student(&identity), "", &["/api/me/export", "/api/me/invitation"]).await
}

async fn manage_students(watch: &mut Stopwatch, admin: &Api, class: &Class) -> Result<()> {
    let file: String = (0..CLASS_SIZE).map(|number| format!("Pupil {number}\n")).collect();
    let path = format!("/api/classes/{}/roster", class.id);
    let import = async { admin.raw(Method::POST, &path, file.into()).await?.json::<RosterChanges>() };
    watch.time("POST /api/classes/{id}/roster", import).await?;
    watch.call(admin, "POST /api/classes/{id}/links", class.id, json!({})).await?;

    let (one, other) = (admin.join(class, "One").await?.id, admin.join(class, "Other").await?.id);
    watch.call(admin, "PATCH /api/students/{id}", one, json!({ "name": "Renamed" })).await?;
    let consent = json!({ "students": [one, other], "given": true });
    watch.call(admin, "PUT /api/classes/{id}/guardian-consent", class.id, consent).await?;
    watch.call(admin, "POST /api/students/{id}/merge", other, json!({ "into": one })).await?;
    watch.call(admin, "DELETE /api/school/students/{id}", one, Value::Null).await?;
    watch.call(admin, "POST /api/classes/{id}/code", class.id, Value::Null).await
}

async fn manage_staff(watch: &mut Stopwatch, admin: &Api, class: &Class, round: usize) -> Result<()> {
    watch.call(admin, "PATCH /api/school/consent", "", json!({ "text": format!("Version {round}") })).await?;
    let token = admin.send::<IssuedApiToken>(Method::POST, "/api/tokens", json!({ "name": "Script", "scope": "read" }));
    let token = watch.time("POST /api/tokens", token).await?;
    watch.call(admin, "DELETE /api/tokens/{id}", token.id, Value::Null).await?;

    let email = "invited@school.example";
    let invitation = json!({ "email": email, "role": "teacher" });
    watch.call(admin, "POST /api/school/invitations", "", invitation.clone()).await?;
    for open in admin.get::<Vec<StaffInvitation>>("/api/school/invitations").await? {
        watch.call(admin, "DELETE /api/school/invitations/{id}", open.id, Value::Null).await?;
    }
    let link: OneTimeLink = admin.send(Method::POST, "/api/school/invitations", invitation).await?;
    let token = link.url.rsplit('#').next();
    watch.call(admin, "POST /api/welcome/check", "", json!({ "token": token })).await?;
    let welcome = json!({ "token": token, "name": "Invited", "password": PASSWORD });
    let teacher = watch.time("POST /api/welcome", admin.open_session("/api/welcome", welcome)).await?;

    let id_of = async |staff: &Api| staff.get::<Session>("/api/session").await?.account.context("nobody is signed in");
    let (id, own) = (id_of(&teacher).await?.id, id_of(admin).await?.id);
    watch.call(admin, "POST /api/classes/{id}/teachers", class.id, json!({ "email": email })).await?;
    let path = format!("/api/classes/{}/teachers/{id}", class.id);
    watch.time("DELETE /api/classes/{id}/teachers/{account}", admin.delete(&path)).await?;
    watch.call(admin, "POST /api/accounts/{id}/reset-link", id, Value::Null).await?;
    watch.call(admin, "POST /api/accounts/{id}/hand-over", id, json!({ "to": own })).await?;
    watch.call(admin, "PATCH /api/accounts/{id}", id, json!({ "disabled": true })).await?;
    watch.call(admin, "DELETE /api/accounts/{id}", id, Value::Null).await
}
