//! The server is killed, Postgres crashes, the disk fills, a model breaks, and the clock jumps.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::Signal;
use tokio::time::sleep;

use super::crowd::Crowd;
use super::site::{OwnPostgres, Site, binary, rapt};
use super::{class_size, is_full_size, until};
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_killed_server_loses_seconds_and_nothing_that_it_acknowledged() {
    let mut site = Site::new(1).await;
    let crowd = Crowd::gather(&site).await;
    until("the flags are saved", async || site.db.count("flags").await == crowd.dreamers() as i64).await;

    let (api, other_class) = (site.direct(0), site.admin.add_class("Chemistry").await.unwrap());
    let joining = tokio::spawn(async move {
        let mut acknowledged = Vec::new();
        while let Ok(identity) = api.join(&other_class, "Newcomer").await {
            acknowledged.push(identity);
        }
        acknowledged
    });
    until("some have joined", async || site.db.count("students").await > crowd.len() as i64 + 20).await;
    crowd.longest_gap();
    site.end(0, Signal::SIGKILL);
    let acknowledged = joining.await.unwrap();
    site.start_again(0);
    crowd.all_live().await;
    let away = crowd.longest_gap();
    for identity in &acknowledged {
        site.admin.as_student(identity).get::<Value>("/api/me").await.unwrap();
    }

    crowd.all_shown().await;
    let (students, flags) = (crowd.len(), crowd.dreamers() as i64);
    let lost = crowd.conclude(&site, 10.0).await;
    assert_eq!(site.db.count("flags WHERE interrupted").await, flags);
    assert_eq!(site.db.count("attendances WHERE consented_at IS NOT NULL").await, students as i64);
    println!(
        "kill -9: {students} students were read again within {away:.1?} and lost at most {lost:.1} s; {flags} flags closed \
         as interrupted; all {} joins that were acknowledged were kept",
        acknowledged.len()
    );
}

/// The lesson goes on, the teacher is told, and a dashboard can be opened.
async fn ride_out(site: &Site, crowd: &Crowd, time: Duration) -> Duration {
    let told = crowd.dashboard("the teacher is told", |shown| shown.health.saving != Saving::Ok).await;
    assert!(site.admin.get::<Session>("/api/session").await.unwrap().account.is_some());
    site.admin.get::<Lesson>(&format!("/api/lessons/{}", site.lesson.id)).await.unwrap();
    assert!(crowd.is_whole(&Dashboard::open(&site.admin, site.lesson.id).await.unwrap().shown));
    sleep(time).await;
    crowd.all_live().await;
    crowd.all_shown().await;
    assert_eq!(crowd.connections(), crowd.len());
    told
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_crash_of_postgres_delays_saving_and_loses_nothing() {
    let mut postgres = OwnPostgres::start(&std::env::temp_dir()).await;
    let site = Site::with(Database::in_cluster(&postgres.cluster).await, 1, rapt).await;
    let crowd = Crowd::gather(&site).await;
    let outage = Duration::from_secs(if is_full_size() { 120 } else { 2 });
    postgres.crash();
    let told = ride_out(&site, &crowd, outage).await;
    let saved =
        postgres.kept_running_during(crowd.dashboard("all is saved", |shown| shown.health.saving == Saving::Ok)).await;
    crowd.line_is_as_saved(&site).await;
    let lost = crowd.conclude(&site, 0.0).await;
    assert_eq!(site.db.count("flags WHERE interrupted").await, 0);
    println!(
        "Postgres down for over {outage:?}: the teacher was told in {told:.1?}, all was saved {saved:.1?} after its restart \
         began, and totals were within {lost:.1} s of each student's own count"
    );
    drop(site);
    postgres.stop().await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "long"]
async fn an_outage_longer_than_the_buffer_shows_as_a_gap() {
    let small_buffer = || {
        let mut command = rapt();
        command.args(["--write-buffer-rows", &(4 * class_size()).to_string()]);
        command
    };
    let site = Site::with(Database::new().await, 1, small_buffer).await;
    let crowd = Crowd::gather(&site).await;
    site.db.set_reachable(false);
    crowd.dashboard("the teacher is told of the loss", |shown| shown.health.saving == Saving::Losing).await;
    ride_out(&site, &crowd, Duration::from_secs(12)).await;
    site.db.set_reachable(true);
    crowd.dashboard("saving goes on", |shown| shown.health.saving == Saving::Ok).await;
    site.play_on(Duration::from_secs(6)).await;
    let lost = crowd.conclude(&site, 60.0).await;
    let line = site.report().await.unwrap().line;
    let gap = line.windows(2).map(|pair| pair[1].at_ms - pair[0].at_ms - 5000).max().unwrap() / 1000;
    assert!(gap >= 5 && lost >= f64::from(gap), "{line:?}");
    println!("A full buffer: the teacher was told, and the report's line has a gap of {gap} s");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs a small file system of its own"]
async fn a_full_disk_delays_saving_and_loses_nothing() {
    let disk = PathBuf::from(std::env::var_os("RAPT_SMALL_DISK").expect("scripts/drills mounts one"));
    let size = nix::sys::statvfs::statvfs(&disk).unwrap();
    assert!((size.blocks() as f64) * (size.fragment_size() as f64) < 3e8, "this would fill a real disk");
    let mut postgres = OwnPostgres::start(&disk).await;
    let site = Site::with(Database::in_cluster(&postgres.cluster).await, 1, rapt).await;
    let drill = async {
        let crowd = Crowd::gather(&site).await;
        let mut filler = tempfile::tempfile_in(&disk).unwrap();
        while filler.write_all(&[1; 4096]).is_ok() {}
        let told = ride_out(&site, &crowd, Duration::from_secs(20)).await;
        drop(filler);
        let saved = crowd.dashboard("all is saved", |shown| shown.health.saving == Saving::Ok).await;
        crowd.line_is_as_saved(&site).await;
        let lost = crowd.conclude(&site, 0.0).await;
        println!(
            "A full disk: the teacher was told in {told:.1?}, all was saved {saved:.1?} after room was made, and totals \
             were within {lost:.1} s of each student's own count"
        );
    };
    postgres.kept_running_during(drill).await;
    drop(site);
    postgres.stop().await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_failing_model_costs_only_the_frames_that_meet_it() {
    let models = tempfile::tempdir().unwrap();
    let (model, folder) = (models.path().join("emotion.onnx"), models.path().to_owned());
    fs::write(&model, "not a model").unwrap();
    let with_model = move || {
        let mut command = rapt();
        command.arg("--models").arg(&folder).stderr(std::process::Stdio::null());
        command
    };
    let site = Site::with(Database::new().await, 1, with_model).await;
    let mut student =
        Student::connect(&site.admin, &site.admin.join(&site.class, "Ada").await.unwrap(), None).await.unwrap();
    student.take_seat().await.unwrap();
    act(&mut student, Act::Watching).await;
    for _ in 0..3 {
        hear(&mut student, |message| matches!(message, ToStudent::Error { frame: Some(_), .. }).then_some(())).await;
    }
    fs::remove_file(model).unwrap();
    hear(&mut student, |message| matches!(message, ToStudent::Calibrated).then_some(())).await;
    let failed = student.tally.errors;
    hear(&mut student, |message| {
        matches!(message, ToStudent::Reading { status, .. } if is_engaged(&status)).then_some(())
    })
    .await;
    assert_eq!((student.tally.errors, site.db.count("flags").await), (failed, 0));
    println!("A failing model: {failed} frames each got an error, and the same connection went on with no flag");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs libfaketime"]
async fn a_step_in_the_servers_clock_makes_no_flag() {
    let offset = tempfile::NamedTempFile::new().unwrap();
    let path = offset.path().to_owned();
    fs::write(&path, "+0").unwrap();
    let with_false_clock = move || {
        let mut command = Command::new(binary());
        command.env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1").env("FAKETIME_TIMESTAMP_FILE", &path);
        command.env("FAKETIME_CACHE_DURATION", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        command
    };
    let site = Site::with(Database::new().await, 1, with_false_clock).await;
    let crowd = Crowd::gather(&site).await;
    let other_class = site.admin.add_class("Chemistry").await.unwrap();
    site.admin.start_lesson(&other_class, "Acids").await.unwrap();
    for hours in [13, -13] {
        fs::write(offset.path(), format!("{hours:+}h")).unwrap();
        until("the server's clock has stepped", async || {
            // A consent is dated by it.
            let identity = site.admin.join(&other_class, "Witness").await.unwrap();
            let mut witness = Student::connect(&site.admin, &identity, None).await.unwrap();
            witness.take_seat().await.unwrap();
            sleep(Duration::from_secs(1)).await;
            site.db
                .count(&format!("attendances WHERE round(extract(epoch FROM consented_at - now()) / 3600) = {hours}"))
                .await
                > 0
        })
        .await;
        site.play_on(Duration::from_secs(8)).await;
        crowd.all_shown().await;
    }
    assert_eq!((crowd.connections(), crowd.errors()), (crowd.len(), 0));
    let lost = crowd.conclude(&site, 0.0).await;
    println!("The clock stepped 13 h on and 26 h back: no flag came of it, and totals were within {lost:.1} s");
}
