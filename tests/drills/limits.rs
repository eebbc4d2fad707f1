//! Input at and past each default limit, for a server whose memory and processor time the kernel caps.

use std::process::Command;

use futures_util::future::join_all;
use nix::sys::signal::{Signal, kill};
use rapt_camera::encode;
use rapt_protocol::{Region, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::site::{Site, binary};
use super::until;
use crate::support::*;

pub const MEMORY_MB: u32 = 768;
const CPU_SECONDS: u32 = 60;
const MIB: usize = 1 << 20;

pub fn capped() -> Command {
    let mut command = Command::new("prlimit");
    command.args([format!("--data={}", MEMORY_MB << 20), format!("--cpu={CPU_SECONDS}")]).arg(binary());
    // Enough threads for the server to think that it can serve a lesson of the largest size.
    command.args(["--threads", "6"]);
    command
}

pub fn frame(side: u16, image: &[u8]) -> Vec<u8> {
    let camera = Size { width: side, height: side };
    FrameHeader { number: 1, captured_ms: 0.0, region: Region::whole(camera), camera }.encode(image)
}

/// A small file that says it is `side` pixels square.
fn claiming(side: u16) -> Vec<u8> {
    let mut jpeg = encode(&image::RgbImage::new(16, 16), 80);
    let at = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
    jpeg[at..at + 4].copy_from_slice(&[side.to_be_bytes(); 2].concat());
    jpeg
}

/// The error, or nothing if the frame was read or dropped.
pub async fn answer(student: &mut Student, message: Vec<u8>) -> String {
    student.socket.send_bytes(message).await.unwrap();
    hear(student, |message| match message {
        ToStudent::Error { message, .. } => Some(message),
        ToStudent::Reading { frame: Some(_), .. } | ToStudent::Dropped { .. } => Some(String::new()),
        _ => None,
    })
    .await
}

/// Sends a body of `mebibytes` without ever holding it, and returns the answer.
async fn upload(api: &Api, path: &str, mebibytes: usize) -> String {
    let (mut from, mut to) = TcpStream::connect(api.origin.replace("http://", "")).await.unwrap().into_split();
    let (cookie, length) = (api.session_token().unwrap(), mebibytes * MIB);
    let head =
        format!("POST {path} HTTP/1.1\r\nhost: a\r\ncookie: rapt_session={cookie}\r\ncontent-length: {length}\r\n\r\n");
    to.write_all(head.as_bytes()).await.unwrap();
    let sending = async {
        for _ in 0..mebibytes {
            if to.write_all(&vec![b' '; MIB]).await.is_err() {
                break;
            }
        }
    };
    let mut answer = Vec::new();
    let _ = soon(async { tokio::join!(from.read_to_end(&mut answer), sending) }).await;
    String::from_utf8(answer).unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "long, and needs prlimit"]
async fn each_limit_holds_under_a_cap_on_memory_and_time() {
    let site = Site::with(Database::new().await, 1, capped).await;
    let api = site.direct(0);

    assert!(upload(&api, "/api/classes", 2048).await.contains("limit of 1048576 bytes"));
    assert!(upload(&api, &format!("/api/classes/{}/roster", site.class.id), 2048).await.contains("10485760"));
    // Of the largest size, in the shapes that cost most: many rows, many cells, and one long name.
    let path = format!("/api/classes/{}/roster", site.class.id);
    let rosters = ["a\n", "a,", "\u{e9}\u{301}"].map(|part| part.repeat(10 * MIB / part.len()));
    for answer in join_all(rosters.map(|roster| api.raw(Method::POST, &path, roster.into()))).await {
        assert!([400, 413].contains(&answer.unwrap().status));
    }
    let padded = |length: usize| r#"{"name":"A"}"#.to_owned() + &" ".repeat(length - 12);
    for (body, status) in
        [(padded(MIB), 201), (padded(MIB + 1), 413), (r#"{"name":"#.to_owned() + &"[".repeat(MIB - 9), 400)]
    {
        assert_eq!(api.raw(Method::POST, "/api/classes", body.into()).await.unwrap().status, status);
    }
    api.add_class(&"é".repeat(200)).await.unwrap();
    assert!(api.add_class(&"é".repeat(201)).await.unwrap_err().to_string().contains("limit of 200"));

    let mut students = Vec::new();
    for _ in 0..40 {
        students.extend(
            join_all((0..50).map(async |_| {
                let mut student =
                    Student::connect(&api, &api.join(&site.class, "Student").await.unwrap(), None).await.unwrap();
                student.take_seat().await.unwrap();
                student.socket.say(FromStudent::Camera { on: true }).await.unwrap();
                student
            }))
            .await,
        );
    }
    let mut one_more = Student::connect(&api, &api.join(&site.class, "Student").await.unwrap(), None).await.unwrap();
    assert!(closed(&mut one_more).await.1.contains("limit of 2000"));

    let mut largest = encode(&image::RgbImage::from_fn(1920, 1920, |x, y| [(x ^ y) as u8; 3].into()), 50);
    let end = largest.split_off(largest.len() - 2);
    largest.resize(MIB - 2, 0xff);
    largest.extend(end);
    let cases = [
        (frame(1920, &largest), ""),
        (frame(1920, &vec![0; MIB + 1]), "limit of 1048576"),
        (frame(1920, &claiming(1921)), "limit of 1920"),
        (frame(1920, &claiming(65_000)), "limit of 1920"),
    ];
    for (student, (message, words)) in students[1600..].iter_mut().zip(cases) {
        let error = answer(student, message).await;
        assert!(error.contains(words) && error.is_empty() == words.is_empty(), "{error}");
    }
    // Several times the budget for waiting frames. The server is held still, so that they all reach it at once.
    let burst = &mut students[1700..];
    kill(site.pid(0), Signal::SIGSTOP).unwrap();
    let sending = join_all(burst.iter_mut().map(|student| student.socket.send_bytes(frame(1920, &largest))));
    let release = async {
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        kill(site.pid(0), Signal::SIGCONT).unwrap();
    };
    assert!(tokio::join!(sending, release).0.iter().all(Result::is_ok));
    let was_dropped = join_all(burst.iter_mut().map(|student| {
        hear(student, |message| match message {
            ToStudent::Dropped { .. } => Some(1),
            ToStudent::Reading { frame: Some(_), .. } => Some(0),
            _ => None,
        })
    }));
    let dropped: usize = was_dropped.await.iter().sum();
    assert!(dropped > 0);

    site.db.execute("UPDATE lessons SET started_at = started_at - interval '12 hours'").await;
    until("the lesson ends", async || site.report().await.unwrap().lesson.ended_at.is_some()).await;
    println!(
        "Limits: each held under caps of {MEMORY_MB} MB and {CPU_SECONDS} s of processor time. With 2,000 students seated and \
         300 frames of 1 MiB at once, {dropped} were dropped and the server's memory peaked at {} MB",
        site.peak_memory_mb(0)
    );
}
