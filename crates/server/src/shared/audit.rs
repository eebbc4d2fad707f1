//! Puts requests in the audit log, by their route and the ids in their path. A new route is in it without a word.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::Response;
use parking_lot::Mutex;
use rapt_protocol::admin::AuditActor;
use rapt_protocol::{Account, StudentId};
use rapt_store::admin::AuditRecord;
use rapt_store::{Store, within};
use uuid::Uuid;

/// When this many wait for the database, further entries are only counted, and the log says how many.
const CAPACITY: usize = 20_000;
const BATCH: usize = 1000;
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

/// Every page reads these, and they hold nothing of a student.
const UNLOGGED_READS: [&str; 9] = [
    "/api/school",
    "/api/school/classes",
    "/api/school/staff",
    "/api/school/invitations",
    "/api/school/consent",
    "/api/classes",
    "/api/classes/{id}",
    "/api/classes/{id}/teachers",
    "/api/tokens",
];
/// A student's own clicks are not the school's business, but it must be able to show that it honoured their rights.
const LOGGED_OF_STUDENTS: [(Method, &str); 2] = [(Method::DELETE, "/api/me"), (Method::GET, "/api/me/export")];

tokio::task_local! {
    /// The entry for the request being served, and whether anybody is known to be behind it.
    static DRAFT: RefCell<(AuditRecord, bool)>;
}

fn amend(change: impl FnOnce(&mut AuditRecord)) {
    let _ = DRAFT.try_with(|draft| change(&mut draft.borrow_mut().0));
}

fn acting(actor: AuditActor) {
    let _ = DRAFT.try_with(|draft| draft.borrow_mut().1 = true);
    amend(|record| record.actor = actor);
}

pub(crate) fn by_staff(account: &Account, token_name: Option<&str>) {
    acting(AuditActor::Staff);
    amend(|record| {
        (record.actor_id, record.actor_name) = (Some(account.id), Some(account.name.clone()));
        record.token_name = token_name.map(str::to_owned);
    });
}

pub(crate) fn by_student(student: StudentId) {
    acting(AuditActor::Student);
    about(student.0);
}

/// Names a class, lesson or student that the path does not.
pub(crate) fn about(id: Uuid) {
    amend(|record| record.ids.push(id));
}

/// One is named, and several are counted.
pub(crate) fn about_students(students: impl IntoIterator<Item = StudentId>) {
    match students.into_iter().collect::<Vec<_>>()[..] {
        [student] => about(student.0),
        ref all => amend(|record| {
            let parts: Vec<_> = record.detail.take().into_iter().chain([format!("{} students", all.len())]).collect();
            record.detail = Some(parts.join(", "));
        }),
    }
}

/// Says what the route does not. It outlives an erasure, so it must hold nothing of a student.
pub(crate) fn detail(text: impl Into<String>) {
    amend(|record| record.detail = Some(text.into()));
}

fn draft(method: &Method, route: &str, uri: &Uri) -> AuditRecord {
    let mut record = AuditRecord { method: method.to_string(), ..AuditRecord::of_system(route, None) };
    for (kind, id) in route.split('/').zip(uri.path().split('/').skip(1)) {
        let Ok(id) = id.parse() else { continue };
        record.ids.push(id);
        if !["classes", "lessons", "students"].contains(&kind) {
            record.other_id = Some(id);
        }
    }
    let in_query = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("student="));
    record.ids.extend(in_query.and_then(|id| id.parse::<Uuid>().ok()));
    record
}

fn is_worth_keeping(record: &AuditRecord, method: &Method, status: StatusCode) -> bool {
    let (route, is_done) = (record.route.as_str(), status.as_u16() < 400);
    if record.actor == AuditActor::Student {
        return is_done && LOGGED_OF_STUDENTS.contains(&(method.clone(), route));
    }
    let is_routine = method.is_safe() && (UNLOGGED_READS.contains(&route) || route.ends_with("/settings"));
    // What is somebody else's is "not found", and a change that failed may have been saved first.
    let is_telling = status == StatusCode::NOT_FOUND || (status.is_server_error() && !method.is_safe());
    status == StatusCode::FORBIDDEN || ((is_done || is_telling) && !is_routine)
}

pub(crate) async fn record(
    State(audit): State<Arc<Audit>>,
    route: MatchedPath,
    request: Request,
    next: Next,
) -> Response {
    let method = request.method().clone();
    let draft = RefCell::new((draft(&method, route.as_str(), request.uri()), false));
    let served = DRAFT.scope(draft, async { (next.run(request).await, DRAFT.with(|draft| draft.borrow().clone())) });
    let (response, (record, has_actor)) = served.await;
    if has_actor && is_worth_keeping(&record, &method, response.status()) {
        audit.push(AuditRecord { status: response.status().as_u16(), ..record });
    }
    response
}

/// Entries wait here, so that no request waits for the database on their account.
#[derive(Default)]
pub(crate) struct Audit {
    waiting: Mutex<Waiting>,
    flushing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Waiting {
    records: Vec<AuditRecord>,
    lost: u32,
}

impl Audit {
    pub fn push(&self, record: AuditRecord) {
        let mut waiting = self.waiting.lock();
        if waiting.records.len() < CAPACITY {
            waiting.records.push(record);
        } else {
            waiting.lost = waiting.lost.saturating_add(1);
        }
    }

    pub async fn flush(&self, store: &Store) -> rapt_store::Result<()> {
        let (_alone, mut size) = (self.flushing.lock().await, BATCH);
        loop {
            let batch: Vec<_> = self.waiting.lock().records.iter().take(size).cloned().collect();
            if batch.is_empty() {
                return Ok(());
            }
            let outcome = within(WRITE_TIMEOUT, store.write_audit(&batch)).await;
            match &outcome {
                Err(error) if error.is_transient() => return outcome,
                // One that is refused must not take the others with it.
                Err(_) if batch.len() > 1 => {
                    size = batch.len() / 2;
                    continue;
                }
                _ => {}
            }
            let mut waiting = self.waiting.lock();
            waiting.records.drain(..batch.len());
            let lost = std::mem::take(&mut waiting.lost) + if outcome.is_err() { batch.len() as u32 } else { 0 };
            if lost > 0 {
                waiting.records.push(AuditRecord { times: lost, ..AuditRecord::of_system("lost entries", None) });
            }
            if outcome.is_err() || batch.len() < size {
                return outcome;
            }
        }
    }
}
