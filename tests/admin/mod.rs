//! Rosters and the school's administration.

mod accounts;
mod audit;
mod merging;
mod privacy;
mod rosters;
pub mod rules;
mod tokens;

use rapt_protocol::admin::*;

use crate::support::*;

async fn post(caller: &Api, path: &str, body: Value) -> Value {
    caller.send(Method::POST, path, body).await.unwrap()
}

/// 0 if it worked.
async fn refused_with(caller: &Api, method: Method, path: &str, body: Value) -> u16 {
    caller.send::<Value>(method, path, body).await.map_or_else(|error| refusal::<()>(Err(error)).0, |_| 0)
}

async fn id_of(staff: &Api) -> AccountId {
    staff.get::<Session>("/api/session").await.unwrap().account.unwrap().id
}

/// Waits for the server to hang up.
async fn is_shut_out(dashboard: &mut Dashboard) {
    soon(async { while dashboard.update().await.is_ok_and(|goes_on| goes_on) {} }).await;
}

trait Rosters {
    fn class_path(&self, rest: &str) -> String;
    async fn import(&self, query: &str, file: impl Into<Vec<u8>>) -> rapt_client::Result<RosterChanges>;
    async fn members(&self) -> Vec<ClassMember>;
    /// The student as whom a new personal link opens.
    async fn link_for(&self, student: StudentId) -> Identity;
    async fn who_is(&self, student: &Identity) -> rapt_client::Result<OwnData>;
    async fn audit(&self, query: &str) -> AuditPage;
}

impl Rosters for TestApp {
    fn class_path(&self, rest: &str) -> String {
        format!("/api/classes/{}/{rest}", self.class.id)
    }

    async fn import(&self, query: &str, file: impl Into<Vec<u8>>) -> rapt_client::Result<RosterChanges> {
        self.admin.raw(Method::POST, &self.class_path(&format!("roster{query}")), file.into()).await?.json()
    }

    async fn members(&self) -> Vec<ClassMember> {
        self.admin.get(&self.class_path("roster")).await.unwrap()
    }

    async fn link_for(&self, student: StudentId) -> Identity {
        let (path, body) = (self.class_path("links"), json!({ "students": [student] }));
        let link = self.admin.send::<PersonalLinks>(Method::POST, &path, body).await.unwrap().links.remove(0);
        Identity { id: link.student_id, name: link.name, secret: link.url.split_once("#key=").unwrap().1.into() }
    }

    async fn who_is(&self, student: &Identity) -> rapt_client::Result<OwnData> {
        self.node.api.as_student(student).get("/api/me").await
    }

    async fn audit(&self, query: &str) -> AuditPage {
        self.admin.get(&format!("/api/school/audit{query}")).await.unwrap()
    }
}
