//! The small files that cost most, sent to a capped server in the middle of a lesson.

#[path = "../../crates/vision/tests/hostile/mod.rs"]
mod frames;
#[path = "../../crates/formats/tests/support/hostile.rs"]
mod tables;
#[expect(dead_code, reason = "only the hostile workbooks are made here")]
#[path = "../../crates/formats/tests/support/mod.rs"]
mod workbooks;

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::Instant;
use workbooks::{workbook_of, workbook_with};

use super::crowd::Crowd;
use super::limits::{MEMORY_MB, answer, capped, frame};
use super::site::Site;
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs a release build and prlimit"]
async fn hostile_files_take_under_a_second_beside_a_lesson() {
    let frames = [
        ("a PNG with a vast profile", frames::png_with_vast("iCCP")),
        ("a PNG with a vast text", frames::png_with_vast("zTXt")),
        ("a PNG with surplus pixels", frames::png(64, &[("IDAT", &frames::packed_zeros(600))])),
        ("a JPEG of 20 scans", frames::jpeg_of_scans(1920, 20)),
        ("a JPEG of 99 scans", frames::jpeg_of_scans(1920, 99)),
    ];
    let mut files: Vec<_> = tables::workbooks(7_500_000).into_iter().map(|(what, file, _)| (what, file)).collect();
    for (what, part) in [("only short rows", "a\n"), ("only cells", ","), ("one cell", "\u{fdfa}")] {
        files.push((
            what,
            format!("student,problem,time,event,correct\n{}", part.repeat(9_000_000 / part.len())).into(),
        ));
    }
    let site = Site::with(Database::new().await, 1, capped).await;
    let (api, class) = (site.direct(0), site.admin.add_class("Chemistry").await.unwrap());
    api.start_lesson(&class, "Salts").await.unwrap();
    let crowd = Crowd::gather(&site).await;
    let pace_since = |(start, readings): (Instant, usize)| {
        (crowd.readings() - readings) as f64 / start.elapsed().as_secs_f64() / crowd.len() as f64
    };
    let calm = (Instant::now(), crowd.readings());
    tokio::time::sleep(Duration::from_secs(10)).await;
    let (usual_pace, usual_memory, _) = (pace_since(calm), site.peak_memory_mb(0), crowd.longest_gap());

    let (harassed, mut times) = ((Instant::now(), crowd.readings()), Vec::new());
    for (what, image) in &frames {
        let send = async |_| {
            let mut sender = Student::connect(&api, &api.join(&class, "Mallory").await.unwrap(), None).await.unwrap();
            sender.take_seat().await.unwrap();
            sender.socket.say(FromStudent::Camera { on: true }).await.unwrap();
            let start = Instant::now();
            answer(&mut sender, frame(1920, image)).await;
            (start.elapsed(), *what)
        };
        times.extend(join_all((0..2).map(send)).await);
    }
    let class = format!("/api/classes/{}", class.id);
    for (what, file) in &files {
        for path in [format!("{class}/roster"), format!("{class}/problems"), "/api/study-tools/agreement".into()] {
            let start = Instant::now();
            assert_eq!(api.raw(Method::POST, &path, file.clone()).await.unwrap().status, 400, "{what} to {path}");
            times.push((start.elapsed(), what));
        }
    }
    tokio::time::sleep(Duration::from_secs(1)).await;
    let ((slowest, what), pace, gap) = (*times.iter().max().unwrap(), pace_since(harassed), crowd.longest_gap());
    println!(
        "Hostile files: the slowest of {} answers took {slowest:.2?} ({what}). Under a cap of {MEMORY_MB} MB, memory peaked at \
         {} MB, from {usual_memory}. {} students went from {usual_pace:.2} to {pace:.2} frames a second, with a longest gap of {gap:.2?}",
        times.len(),
        site.peak_memory_mb(0),
        crowd.len(),
    );
    assert!(slowest < Duration::from_secs(1) && pace > 0.8 * usual_pace && crowd.errors() == 0);
}
