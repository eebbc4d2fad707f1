//! The demo's school: a roster, colleagues, a consent text and a token.

use anyhow::Result;
use rapt_client::{Api, Method};
use rapt_formats::CsvWriter;
use rapt_protocol::admin::RosterChanges;
use rapt_protocol::{Class, Identity};
use serde_json::{Value, json};

const ABSENT: [&str; 2] = ["Nadia Rahman", "Oscar Lindgren"];
const CO_TEACHER: &str = "sam.whitfield@school.example";
const CONSENT: &str = "This is a demonstration, and all of it is deleted when it stops. A real school names its \
                       contact for data protection here.";

/// `password` is for the co-teacher.
pub async fn fill(admin: &Api, class: &Class, students: &[Identity], password: &str) -> Result<()> {
    let send = async |method, path: &str, body: Value| admin.send::<Value>(method, path, body).await;
    let in_class = |rest: &str| format!("/api/classes/{}/{rest}", class.id);

    // The last one stays a joiner whom the roster does not know.
    let listed = &students[..students.len().saturating_sub(1)];
    for student in listed {
        send(Method::PATCH, &format!("/api/students/{}", student.id), json!({ "on_roster": true })).await?;
    }
    let mut roster = CsvWriter::new(["Name", "Email", "Student ID"]);
    for (name, number) in listed.iter().map(|student| student.name.as_str()).chain(ABSENT).zip(1001..) {
        roster.row([name.into(), format!("s{number}@school.example").into(), format!("S{number}").into()]);
    }
    admin.raw(Method::POST, &in_class("roster"), roster.finish()).await?.json::<RosterChanges>()?;

    let colleague = json!({ "name": "Sam Whitfield", "email": CO_TEACHER, "password": password, "role": "teacher" });
    for (method, path, body) in [
        (Method::POST, "/api/accounts", colleague),
        (Method::POST, &in_class("teachers"), json!({ "email": CO_TEACHER })),
        (Method::POST, "/api/school/invitations", json!({ "email": "ines.duarte@school.example", "role": "teacher" })),
        (Method::POST, "/api/tokens", json!({ "name": "Weekly report script", "scope": "read", "days": 90 })),
        (Method::PATCH, "/api/school/consent", json!({ "text": CONSENT })),
    ] {
        send(method, path, body).await?;
    }
    Ok(())
}
