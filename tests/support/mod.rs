//! `TestApp`, and the few things that most tests do with it.

mod database;
mod events;
mod rater;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

pub use rapt_camera::Act;
use rapt_camera::Actor;
use rapt_client::Film;
pub use rapt_client::{Api, Dashboard, Error, Method, PASSWORD, Socket, Student};
pub use rapt_engagement::{Attention, Cause, FlagKind, Mode};
use rapt_engagement::{ScoreSum, Summary, Totals};
use rapt_live::InProcessBus;
pub use rapt_policy::{Entry, Record, Released};
pub use rapt_protocol::*;
use rapt_server::{Config, Server};
use rapt_store::Store;
use rapt_vision::Models;
pub use serde_json::{Value, json};

pub use database::Database;
pub use events::EventStream;
pub use rater::{Rater, acted_frames};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(40);
static MODELS: LazyLock<Models> = LazyLock::new(|| Models::load(None).unwrap());

/// A school with one class. Its window is 4 s, so that flags come quickly.
pub struct TestApp {
    pub node: TestNode,
    /// Signed in. Teaches `class`.
    pub admin: Api,
    pub class: Class,
    pub db: Database,
    pub bus: Arc<InProcessBus>,
}

/// One server.
pub struct TestNode {
    pub server: Server,
    /// Not signed in.
    pub api: Api,
    metrics: Api,
}

fn any_port() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

impl TestNode {
    pub async fn start(db: &Database, bus: Arc<InProcessBus>, configure: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config { threads: NonZero::new(1), ..Config::default() };
        configure(&mut config);
        let [listener, metrics_listener] = [(); 2].map(|()| rapt_server::listen(any_port()).unwrap());
        let [api, metrics] =
            [&listener, &metrics_listener].map(|it| Api::new(&format!("http://{}", it.local_addr().unwrap())));
        let store = Store::open(db.through_link.clone()).await.unwrap();
        let server = Server::start(listener, config, store, bus, &MODELS).await.unwrap();
        server.serve_metrics(metrics_listener);
        Self { server, api, metrics }
    }

    /// `caller`, now talking to this server.
    pub fn reached_by(&self, caller: &Api) -> Api {
        let mut api = caller.clone();
        api.origin.clone_from(&self.api.origin);
        api
    }

    pub async fn metric(&self, name: &str) -> f64 {
        let text = self.metrics.raw(Method::GET, "/metrics", Vec::new()).await.unwrap().body;
        let value = str::from_utf8(&text).unwrap().lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.expect(name).parse().unwrap()
    }
}

impl TestApp {
    pub async fn new() -> Self {
        Self::with(Mode::Full, |_| {}).await
    }

    pub async fn with(mode: Mode, configure: impl FnOnce(&mut Config)) -> Self {
        let (db, bus) = (Database::new().await, Arc::<InProcessBus>::default());
        let node = TestNode::start(&db, bus.clone(), configure).await;
        let admin = node.api.set_up(node.server.setup_link().unwrap().as_str(), mode, PASSWORD).await.unwrap();
        let class = admin.add_class("Physics").await.unwrap();
        let app = Self { node, admin, class, db, bus };
        app.put("/api/school/settings", json!({ "window_seconds": 4 })).await.unwrap();
        app
    }

    /// Another server on the same database and bus.
    pub async fn add_node(&self) -> TestNode {
        TestNode::start(&self.db, self.bus.clone(), |_| {}).await
    }

    pub async fn store(&self) -> Store {
        Store::open(self.db.through_link.clone()).await.unwrap()
    }

    pub async fn start_lesson(&self) -> Lesson {
        self.admin.start_lesson(&self.class, "Forces").await.unwrap()
    }

    pub async fn watch(&self, lesson: &Lesson) -> Dashboard {
        Dashboard::open(&self.admin, lesson.id).await.unwrap()
    }

    pub async fn report(&self, lesson: &Lesson) -> Report {
        self.admin.get(&format!("/api/lessons/{}/report", lesson.id)).await.unwrap()
    }

    pub async fn put(&self, path: &str, overrides: Value) -> rapt_client::Result<SettingsLevel> {
        self.admin.send(Method::PUT, path, overrides).await
    }

    pub async fn change_school(&self, change: Value) -> rapt_client::Result<School> {
        self.admin.send(Method::PATCH, "/api/school", change).await
    }

    pub async fn add_teacher(&self, email: &str) -> Api {
        let account = json!({ "name": "Teacher", "email": email, "password": PASSWORD, "role": "teacher" });
        self.admin.send::<Account>(Method::POST, "/api/accounts", account).await.unwrap();
        self.node.api.sign_in(email, PASSWORD).await.unwrap()
    }

    pub async fn join(&self, name: &str) -> Identity {
        self.node.api.join(&self.class, name).await.unwrap()
    }

    pub async fn connect(&self, identity: &Identity, ticket: Option<String>) -> Student {
        Student::connect(&self.node.api, identity, ticket).await.unwrap()
    }

    /// Joins the running lesson, and watches the screen until a baseline is measured.
    pub async fn attend(&self, name: &str) -> (Identity, Student) {
        let identity = self.join(name).await;
        let student = settle_in(&self.node.api, &identity).await;
        (identity, student)
    }
}

pub async fn settle_in(api: &Api, identity: &Identity) -> Student {
    let mut student = Student::connect(api, identity, None).await.unwrap();
    student.socket.transcript = Some(String::new());
    student.take_seat().await.unwrap();
    act(&mut student, Act::Watching).await;
    hear(&mut student, |message| matches!(message, ToStudent::Calibrated).then_some(())).await;
    student
}

pub fn film(act: Act) -> Arc<Film> {
    static FILMS: LazyLock<Mutex<HashMap<Act, Arc<Film>>>> = LazyLock::new(Mutex::default);
    FILMS.lock().unwrap().entry(act).or_insert_with(|| Film::of_actor(Actor::new(0), act)).clone()
}

pub async fn act(student: &mut Student, act: Act) {
    student.show(Some(film(act))).await.unwrap();
}

pub async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.expect("it did not happen in time")
}

pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    soon(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    })
    .await;
}

/// Streams on until a message is the one wanted.
pub async fn hear<T>(student: &mut Student, wanted: impl Fn(ToStudent) -> Option<T>) -> T {
    soon(async {
        loop {
            if let Some(found) = wanted(student.hear().await.unwrap()) {
                return found;
            }
        }
    })
    .await
}

/// Whether the welcome said `consented` and `calibrated`.
pub async fn welcome(student: &mut Student) -> (bool, bool) {
    hear(student, |message| match message {
        ToStudent::Welcome { consented, calibrated, .. } => Some((consented, calibrated)),
        _ => None,
    })
    .await
}

pub async fn closed(student: &mut Student) -> (CloseReason, String) {
    match soon(student.run_until(tokio::time::Instant::now() + 2 * PATIENCE)).await {
        Err(Error::Closed(reason, message)) => (reason, message),
        other => panic!("the server gave no reason: {other:?}"),
    }
}

/// Waits until the dashboard shows what is wanted.
pub async fn shown(dashboard: &mut Dashboard, wanted: impl Fn(&Snapshot) -> bool) {
    let waiting = async {
        while !wanted(&dashboard.shown) {
            assert!(dashboard.update().await.unwrap(), "the lesson ended");
        }
    };
    let outcome = tokio::time::timeout(PATIENCE, waiting).await;
    outcome.unwrap_or_else(|_| panic!("the dashboard still shows {:?}", dashboard.shown));
}

/// The student streams frames until `work` is done.
pub async fn during<T>(student: &mut Student, work: impl Future<Output = T>) -> T {
    tokio::select! {
        result = work => result,
        ended = student.run_until(tokio::time::Instant::now() + 2 * PATIENCE) => panic!("the student stopped: {ended:?}"),
    }
}

/// The student streams frames until the first tile is as wanted.
pub async fn tile_becomes(dashboard: &mut Dashboard, student: &mut Student, wanted: impl Fn(&Status) -> bool) {
    during(student, shown(dashboard, |shown| shown.tiles.first().is_some_and(|tile| wanted(&tile.status)))).await;
}

pub fn is_engaged(status: &Status) -> bool {
    status.attention == Attention::Screen && status.on_task_share == Some(1.0) && status.flags.is_empty()
}

pub fn has_flag(kind: FlagKind) -> impl Fn(&Status) -> bool {
    move |status| status.flags.iter().any(|flag| flag.kind == kind)
}

/// The status, and the field that the error names.
pub fn refusal<T>(outcome: rapt_client::Result<T>) -> (u16, String) {
    match outcome {
        Err(Error::Refused { status, error }) => (status, error.field.unwrap_or_default()),
        Err(error) => panic!("it failed in another way: {error}"),
        Ok(_) => panic!("it was not refused"),
    }
}

/// As a pipeline under the default settings would let it out.
pub fn released(record: Record) -> Released<Record> {
    rapt_policy::Policy::for_student(&rapt_engagement::Settings::default().into(), false).record(record).unwrap()
}

pub fn record(lesson: &Lesson, student: &Identity, entry: Entry) -> Released<Record> {
    released(Record { lesson: lesson.id, student: student.id, epoch: 1, entry })
}

/// Five seconds at the screen, with a score of 4.
pub fn summary(lesson: &Lesson, student: &Identity, epoch: i64, period: u32) -> Released<Record> {
    let expression = Some(ScoreSum { ms: 5000, sum: 20_000.0 });
    let totals = Totals { screen_ms: 5000, engaged_sum: 4500.0, expression, ..Totals::default() };
    released(Record {
        lesson: lesson.id,
        student: student.id,
        epoch,
        entry: Entry::Summary(Summary { period, totals }),
    })
}

/// A flag raised at one second, and its clearing at three.
pub fn flag(lesson: &Lesson, student: &Identity, kind: FlagKind, cause: Option<Cause>) -> [Released<Record>; 2] {
    use rapt_engagement::{Flag, FlagChange};
    let flag = Flag { kind, cause, raised_at: Duration::from_secs(1) };
    [FlagChange::Raised(flag), FlagChange::Cleared { flag, at: Duration::from_secs(3) }]
        .map(|change| record(lesson, student, Entry::Flag(change)))
}
