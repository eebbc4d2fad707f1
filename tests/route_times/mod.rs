//! Times every route in a school with a month of history. `scripts/bench rest` runs it at full size.

mod admin;
mod classroom;
mod problems;
mod sign_on;
mod studies;

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rapt_client::{Api, Dashboard, Method, PASSWORD, ServerProcess, Student};
use rapt_protocol::{Class, Lesson, Report};
use serde_json::{Value, json};
use sqlx::ConnectOptions;

use crate::support::{Database, Mode};

const CLASS_SIZE: i32 = 25;
const DAYS: i32 = 30;
/// The title of each class's lesson that has summaries.
const WITH_SUMMARIES: &str = "With summaries";
const ROUNDS: usize = 40;
/// One works once, in an empty school, and the other only in the demo.
const NOT_TIMED: [&str; 2] = ["POST /api/setup", "POST /api/session/link"];

#[derive(Default)]
struct Stopwatch(BTreeMap<String, Vec<Duration>>);

impl Stopwatch {
    async fn time<T>(&mut self, route: &str, call: impl Future<Output = rapt_client::Result<T>>) -> Result<T> {
        let start = Instant::now();
        let answer = call.await.with_context(|| format!("{route} failed"))?;
        self.0.entry(route.to_owned()).or_default().push(start.elapsed());
        Ok(answer)
    }

    /// `route` is a method and a path, whose parameter `id` fills in.
    async fn call(&mut self, api: &Api, route: &str, id: impl ToString, body: Value) -> Result<()> {
        let (method, path) = route.split_once(' ').context("a route has a method")?;
        let path = path.replace("{id}", &id.to_string()).replace("{code}", &id.to_string());
        let body = if body.is_null() { Vec::new() } else { serde_json::to_vec(&body)? };
        let answer = self.time(route, api.raw(method.parse::<Method>()?, &path, body)).await?;
        ensure!(answer.status < 300, "{route} answered {}", answer.status);
        Ok(())
    }

    async fn get_each(&mut self, api: &Api, id: impl ToString, paths: &[&str]) -> Result<()> {
        for path in paths {
            self.call(api, &format!("GET {path}"), id.to_string(), Value::Null).await?;
        }
        Ok(())
    }
}

/// It fails by itself if it leaves a route out.
#[tokio::test(flavor = "multi_thread")]
async fn every_route_is_timed() -> Result<()> {
    let mut schools = BTreeMap::new();
    for students in std::env::var("RAPT_SCHOOL_SIZES").unwrap_or("5".into()).split_whitespace() {
        schools.insert(students.parse::<i32>()?, measure(students.parse()?).await?);
    }
    println!("{:<50}{}", "p95 in ms, by students", schools.keys().map(|size| format!("{size:>9}")).collect::<String>());
    for route in schools.values().take(1).flat_map(BTreeMap::keys) {
        let cells = schools.values().map(|times| format!("{:>9.1}", times[route].as_secs_f64() * 1000.0));
        println!("{route:<50}{}", cells.collect::<String>());
    }
    Ok(())
}

/// Each route's 95th percentile, by the nearest rank.
async fn measure(students: i32) -> Result<BTreeMap<String, Duration>> {
    let db = Database::new().await;
    let mut command = Command::new(std::env::var("RAPT_BIN").unwrap_or(env!("CARGO_BIN_EXE_rapt").into()));
    command.args(["--listen", "127.0.0.1:0"]).env("DATABASE_URL", db.pool.connect_options().to_url_lossy().as_str());
    let mut server = ServerProcess::start(&mut command)?;
    let admin = Api::new(&server.url).set_up(&server.next_link()?, Mode::Full, PASSWORD).await?;
    let class_size = CLASS_SIZE.min(students);
    eprintln!("filling a school of {students} students with {DAYS} days of lessons");
    let sizes = json!({ "classes": students / class_size, "class_size": class_size, "days": DAYS });
    db.execute(&format!("SET LOCAL rapt.sample = '{sizes}'; {}", include_str!("sample.sql"))).await;
    db.execute("VACUUM ANALYZE").await;

    let (classes, mut watch) = (admin.get::<Vec<Class>>("/api/classes").await?, Stopwatch::default());
    for (round, class) in classes.iter().cycle().take(ROUNDS).enumerate() {
        read(&mut watch, &admin, class).await?;
        teach(&mut watch, &admin, class).await?;
        administer(&mut watch, &admin, round).await?;
        self::admin::time(&mut watch, &admin, class, round).await?;
        classroom::time(&mut watch, &admin, class, round).await?;
        problems::time(&mut watch, &admin, class, round).await?;
        sign_on::time(&mut watch, &admin, class, round).await?;
        studies::time(&mut watch, &admin, class, round).await?;
    }
    // Last, because these use the history up. A small school has fewer classes to erase than there are rounds.
    for class in classes.iter().cycle().take(ROUNDS) {
        let students: Vec<rapt_protocol::Student> = admin.get(&format!("/api/classes/{}/students", class.id)).await?;
        if let Some(student) = students.last() {
            watch.call(&admin, "DELETE /api/students/{id}", student.id, Value::Null).await?;
        }
    }
    for class in classes.iter().take(ROUNDS) {
        watch.call(&admin, "DELETE /api/classes/{id}", class.id, Value::Null).await?;
    }

    let document: Value = admin.get("/api/openapi.json").await?;
    for (path, methods) in document["paths"].as_object().context("the API has no paths")? {
        for method in methods.as_object().into_iter().flat_map(|methods| methods.keys()) {
            let route = format!("{} {path}", method.to_uppercase());
            let is_excused = NOT_TIMED.iter().chain(&sign_on::NOT_TIMED).any(|excused| *excused == route);
            ensure!(watch.0.contains_key(&route) || is_excused, "the benchmark leaves out {route}");
        }
    }
    let p95 = |times: &mut [Duration]| *times.select_nth_unstable((times.len() * 95).div_ceil(100) - 1).1;
    Ok(watch.0.into_iter().map(|(route, mut times)| (route, p95(&mut times))).collect())
}

async fn read(watch: &mut Stopwatch, admin: &Api, class: &Class) -> Result<()> {
    watch
        .get_each(admin, "", &["/", "/healthz", "/readyz", "/api/openapi.json", "/api/session", "/api/accounts"])
        .await?;
    watch.get_each(admin, "", &["/api/school", "/api/school/settings", "/api/classes"]).await?;
    watch.get_each(admin, &class.join_code, &["/join/{code}", "/api/join/{code}"]).await?;
    watch.get_each(admin, class.id, &["/api/classes/{id}", "/api/classes/{id}/settings"]).await?;
    watch.get_each(admin, class.id, &["/api/classes/{id}/students", "/api/classes/{id}/lessons"]).await?;
    for lesson in admin.get::<Vec<Lesson>>(&format!("/api/classes/{}/lessons", class.id)).await? {
        if lesson.title.as_deref() == Some(WITH_SUMMARIES) {
            watch.get_each(admin, lesson.id, &["/api/lessons/{id}", "/api/lessons/{id}/settings"]).await?;
            let path = format!("/api/lessons/{}/report", lesson.id);
            let report = watch.time("GET /api/lessons/{id}/report", admin.get::<Report>(&path)).await?;
            ensure!(!report.line.is_empty(), "the report has no summaries behind it");
        }
    }
    Ok(())
}

async fn teach(watch: &mut Stopwatch, teacher: &Api, class: &Class) -> Result<()> {
    watch.time("POST /api/classes", teacher.add_class("New")).await?;
    watch.call(teacher, "PATCH /api/classes/{id}", class.id, json!({ "name": class.name })).await?;
    let lesson = watch.time("POST /api/classes/{id}/lessons", teacher.start_lesson(class, "Today")).await?;
    let _dashboard = watch.time("GET /api/lessons/{id}/socket", Dashboard::open(teacher, lesson.id)).await?;
    let identity = watch.time("POST /api/join/{code}", teacher.join(class, "Newcomer")).await?;
    let seated = async {
        let mut student = Student::connect(teacher, &identity, None).await?;
        student.take_seat().await.map(|()| student)
    };
    let _student = watch.time("GET /api/student/socket", seated).await?;
    watch.call(teacher, "PUT /api/school/settings", "", json!({ "window_seconds": 20 })).await?;
    watch.call(teacher, "PUT /api/classes/{id}/settings", class.id, json!({ "threshold": 2.5 })).await?;
    watch.call(teacher, "PUT /api/lessons/{id}/settings", lesson.id, json!({ "threshold": 3.5 })).await?;
    watch.time("POST /api/lessons/{id}/end", teacher.end_lesson(&lesson)).await?;

    let number = fastrand::usize(..class.students as usize) + 1;
    let secret = format!("{}{number}", class.join_code);
    let old_hand = teacher.as_student(&rapt_protocol::Identity { secret, ..identity.clone() });
    watch.call(&old_hand, "GET /api/me", "", Value::Null).await?;
    watch.call(&teacher.as_student(&identity), "DELETE /api/me", "", Value::Null).await
}

async fn administer(watch: &mut Stopwatch, admin: &Api, round: usize) -> Result<()> {
    watch.call(admin, "PATCH /api/school", "", json!({ "retention_days": 60 + round })).await?;
    let email = format!("teacher{round}@school.example");
    let account = json!({ "name": "Teacher", "email": email, "password": PASSWORD, "role": "teacher" });
    watch.call(admin, "POST /api/accounts", "", account).await?;
    let teacher = watch.time("POST /api/session", admin.sign_in(&email, PASSWORD)).await?;
    watch.call(&teacher, "PUT /api/session/password", "", json!({ "current": PASSWORD, "password": PASSWORD })).await?;
    watch.call(&teacher, "DELETE /api/session", "", Value::Null).await
}
