//! A school goes from one Postgres to another, and back.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use rapt_client::ServerProcess;

use super::printed;
use crate::commands::{complaint, rapt, serve};
use crate::support::*;

fn on_external(verb: &str, file: &Path, db: &Database) -> Command {
    let (port, name) = (db.through_link.get_port(), db.through_link.get_database().unwrap());
    let mut command = rapt(&[verb, file.to_str().unwrap()]);
    command.env("DATABASE_URL", format!("postgres://rapt:p%40ss@127.0.0.1:{port}/{name}?sslmode=disable"));
    command
}

fn on_private(verb: &str, file: &Path, data_dir: &Path) -> Command {
    rapt(&[verb, file.to_str().unwrap(), "--data-dir", data_dir.to_str().unwrap()])
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_school_comes_back_whole_and_none_is_written_over() {
    let (app, folder) = (TestApp::new().await, tempfile::tempdir().unwrap());
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada O'Brien").await);
    let records = [summary(&lesson, &ada, 1, 0)].into_iter().chain(flag(&lesson, &ada, FlagKind::NotInView, None));
    app.store().await.write(records.collect()).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();
    let [first, second, cut, data_dir] = ["first", "second", "cut", "data"].map(|name| folder.path().join(name));
    printed(&mut on_external("backup", &first, &app.db));
    assert_eq!(fs::metadata(&first).unwrap().mode() & 0o077, 0);
    assert!(complaint(&mut on_external("restore", &first, &app.db)).contains("was not touched"));
    assert!(complaint(&mut on_private("backup", &second, &data_dir)).contains("no school") && !second.exists());

    // A package starts the server before anybody can restore.
    let server = ServerProcess::start(&mut serve(&data_dir)).unwrap();
    assert!(complaint(&mut on_private("restore", &first, &data_dir)).contains("another rapt is using"));
    drop(server);
    printed(&mut on_private("restore", &first, &data_dir));
    let server = ServerProcess::start(&mut serve(&data_dir)).unwrap();
    printed(&mut on_private("backup", &second, &data_dir));
    let mut old_session = app.admin.clone();
    old_session.origin = Api::new(&server.url).origin;
    assert_eq!(refusal(old_session.get::<Value>("/api/classes").await).0, 401);
    let admin = old_session.sign_in("admin@school.example", PASSWORD).await.unwrap();
    let report: Value = admin.get(&format!("/api/lessons/{}/report", lesson.id)).await.unwrap();
    assert_eq!(report["students"][0]["figures"]["screen_seconds"], 5.0);

    let (copy, bytes) = (Database::new().await, fs::read(&second).unwrap());
    fs::write(&cut, &bytes[..bytes.len() - 200]).unwrap();
    assert!(complaint(&mut on_external("restore", &cut, &copy)).contains("pg_restore"));
    assert_eq!(copy.dump().await, []);
    printed(&mut on_external("restore", &second, &copy));
    let kept = async |db: &Database| -> Vec<_> {
        db.dump()
            .await
            .into_iter()
            .filter(|(table, _)| !["sessions", "audit"].iter().any(|it| table.starts_with(it)))
            .collect()
    };
    assert_eq!(kept(&copy).await, kept(&app.db).await);
}
