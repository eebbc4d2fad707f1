//! The binary itself: `serve` with its private Postgres, `demo` and `bench`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rapt_client::ServerProcess;

use crate::support::*;

pub fn rapt(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rapt"));
    command.args(arguments).env_remove("DATABASE_URL").env_remove("NATS_URL");
    command
}

pub fn serve(data_dir: &Path) -> Command {
    rapt(&["serve", "--listen", "127.0.0.1:0", "--data-dir", data_dir.to_str().unwrap()])
}

/// The one line that a failing command prints.
pub fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty() && text.lines().count() == 1, "{text}");
    text
}

fn postgres_pid(data_dir: &Path) -> Option<Pid> {
    let text = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).ok()?;
    Some(Pid::from_raw(text.lines().next()?.parse().ok()?))
}

#[tokio::test]
async fn data_survives_a_stop_a_kill_and_a_crash_of_postgres_and_logs_hold_nothing_private() {
    // A closed parent, as /root is, and a path too long for a Unix socket.
    let parent =
        tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir().unwrap();
    let (data_dir, log) = (parent.path().join("a long name ".repeat(12)).join("data"), parent.path().join("log"));
    let start = || {
        ServerProcess::start(serve(&data_dir).stderr(File::options().create(true).append(true).open(&log).unwrap()))
            .unwrap()
    };

    let mut server = start();
    let setup_link = server.next_link().unwrap();
    let mut admin = Api::new(&server.url).set_up(&setup_link, Mode::Full, PASSWORD).await.unwrap();
    let class = admin.add_class("Secret Physics").await.unwrap();
    let lesson = admin.start_lesson(&class, "Secret Forces").await.unwrap();
    let ada = admin.join(&class, "Ada Lovelace").await.unwrap();
    let mut student = settle_in(&admin, &ada).await;
    student.socket.say("Ada Lovelace").await.unwrap();
    assert_eq!(refusal(admin.sign_in("admin@school.example", "a wrong password").await).0, 401);
    assert!(complaint(&mut serve(&data_dir)).contains("another rapt is using"));

    let mut logs = String::new();
    for (signal, is_orderly) in [(Signal::SIGTERM, true), (Signal::SIGKILL, false), (Signal::SIGINT, true)] {
        assert_eq!(server.end_with(signal).unwrap().success(), is_orderly);
        assert_eq!(postgres_pid(&data_dir).is_none(), is_orderly);
        logs += &fs::read_to_string(data_dir.join("postgres.log")).unwrap();
        server = start();
        admin.origin = Api::new(&server.url).origin;
        let report: Report = admin.get(&format!("/api/lessons/{}/report", lesson.id)).await.unwrap();
        assert!(report.students[0].name == "Ada Lovelace" && report.students[0].figures.screen_seconds > 1.0);
        let mut resumed = Student::connect(&admin, &ada, student.ticket.clone()).await.unwrap();
        assert_eq!(welcome(&mut resumed).await, (true, true));
    }

    let crashed = postgres_pid(&data_dir);
    kill(crashed.unwrap(), Signal::SIGKILL).unwrap();
    eventually(async || postgres_pid(&data_dir) != crashed && admin.get::<School>("/api/school").await.is_ok()).await;
    drop(server);

    logs += &fs::read_to_string(log).unwrap();
    assert!(logs.contains("left behind") && logs.contains("ready to accept connections"));
    let (setup_token, ticket) = (setup_link.rsplit('#').next().unwrap(), student.ticket.unwrap());
    let tokens = [setup_token, &ada.secret, &ticket, admin.session_token().unwrap(), &class.join_code];
    for private in ["Lovelace", "Rivera", "Secret", "school.example", "password", PASSWORD].iter().chain(&tokens) {
        assert!(!logs.contains(private), "the logs hold {private}");
    }
}

#[test]
fn a_cluster_of_another_version_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = folder.path().join("postgres");
    fs::create_dir(&cluster).unwrap();
    fs::write(cluster.join("PG_VERSION"), "11\n").unwrap();
    let line = complaint(&mut serve(folder.path()));
    assert!(line.contains("Postgres 11") && line.contains("pg_upgrade"), "{line}");
    assert_eq!(fs::read_dir(cluster).unwrap().count(), 1);
}

#[test]
fn a_busy_port_or_a_missing_postgres_gets_one_line_that_says_what_to_do() {
    let (folder, taken) = (tempfile::tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let line = complaint(&mut rapt(&["--listen", &taken.local_addr().unwrap().to_string()]));
    assert!(line.contains("is in use") && line.contains("--listen"), "{line}");

    let line = complaint(serve(folder.path()).arg("--postgres-bin").arg(folder.path()));
    assert!(line.contains("apt install postgresql") && line.contains("DATABASE_URL"), "{line}");

    for url in [format!("postgres://rapt:hunter2@localhost/rapt?host={}", folder.path().display()), "hunter2".into()] {
        let line = complaint(serve(folder.path()).env("DATABASE_URL", url));
        assert!(line.contains("DATABASE_URL") && !line.contains("hunter2"), "{line}");
    }
}

#[tokio::test]
async fn the_demo_prints_a_link_to_a_lesson_of_simulated_students() {
    let mut demo = ServerProcess::start(&mut rapt(&["demo", "--listen", "127.0.0.1:0", "--students", "3"])).unwrap();
    let link = demo.url.clone();
    let (origin, rest) = link.split_once("/lessons/").unwrap();
    let (lesson, token) = rest.split_once("#signin=").unwrap();
    assert!(demo.next_link().unwrap().starts_with(&format!("{origin}/join/")));

    let teacher = Api::new(origin).open_session("/api/session/link", json!({ "token": token })).await.unwrap();
    let mut dashboard = Dashboard::open(&teacher, LessonId(lesson.parse().unwrap())).await.unwrap();
    let anyone = |shown: &Snapshot, attention| shown.tiles.iter().any(|tile| tile.status.attention == attention);
    shown(&mut dashboard, |shown| anyone(shown, Attention::Screen) && anyone(shown, Attention::Wandering)).await;
    assert!(dashboard.shown.tiles.len() == 3 && dashboard.shown.tiles.iter().all(|tile| tile.simulated));
    assert!(demo.end_with(Signal::SIGINT).unwrap().success());
}

fn bench(arguments: &[&str]) -> Value {
    let output = rapt(&["bench", "--json"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn bench_plays_a_folder_and_prints_its_figures() {
    let (folder, actor) = (tempfile::tempdir().unwrap(), rapt_camera::Actor::new(1));
    let frames = folder.path().to_str().unwrap();
    for (second, lacking) in (0..).zip(["holds no JPEG or PNG files", "at least two"]) {
        assert!(complaint(&mut rapt(&["bench", "--frames", frames])).contains(lacking));
        let picture = actor.picture(Act::Watching, std::time::Duration::from_secs(second));
        picture.save(folder.path().join(format!("{second}.png"))).unwrap();
    }
    let figures = bench(&["--students", "2", "--seconds", "2", "--frames", frames]);
    assert_eq!([&figures["students"], &figures["dashboard_students"], &figures["errors"]], [2, 2, 0]);
    for name in [
        "fps_median",
        "fps_min",
        "latency_p50_ms",
        "latency_p99_ms",
        "server_cpu_ms_per_frame",
        "server_rss_mb",
        "kbit_per_student",
    ] {
        assert!(figures[name].as_f64() > Some(0.0), "{name} in {figures}");
    }
}
