//! Clients that flood, never read, or never finish a request.

use std::time::Duration;

use futures_util::future::join_all;
use rapt_camera::{Actor, capture};
use rapt_protocol::View;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::crowd::Crowd;
use super::site::Site;
use super::{PATIENCE, is_full_size};
use crate::support::*;

/// Sends the start of a request and no more. Returns how long the server put up with that.
async fn stall(address: String, start: &'static str) -> Duration {
    let (mut stream, opened) = (TcpStream::connect(address).await.unwrap(), Instant::now());
    stream.write_all(start.as_bytes()).await.unwrap();
    let _ = stream.read_to_end(&mut Vec::new()).await;
    opened.elapsed()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn they_harm_nobody_else() {
    let site = Site::new(1).await;
    let crowd = Crowd::gather(&site).await;
    let (api, many) = (site.direct(0), if is_full_size() { 100 } else { 5 });
    let address = api.origin.replace("http://", "");
    let class = api.add_class("Rude").await.unwrap();
    api.start_lesson(&class, "Rude").await.unwrap();

    let mut rude = JoinSet::new();
    let (region, camera, jpeg) = capture(Actor::new(0).photo(Act::Watching), View::WHOLE);
    let frame = FrameHeader { number: 1, captured_ms: 0.0, region, camera }.encode(&jpeg);
    for _ in 0..many / 25 + 1 {
        let mut student = Student::connect(&api, &api.join(&class, "Flood").await.unwrap(), None).await.unwrap();
        student.take_seat().await.unwrap();
        student.socket.say(FromStudent::Camera { on: true }).await.unwrap();
        let frame = frame.clone();
        // It never reads the answers either.
        rude.spawn(async move {
            while student.socket.send_bytes(frame.clone()).await.is_ok() {
                sleep(Duration::from_millis(2)).await;
            }
        });
    }
    let path = format!("/api/lessons/{}/socket", site.lesson.id);
    let _deaf: Vec<_> = join_all((0..many / 5).map(async |_| Socket::open(&api, &path).await.unwrap())).await;
    let mut never_reads = TcpStream::connect(&address).await.unwrap();
    never_reads.write_all("GET /api/openapi.json HTTP/1.1\r\nhost: a\r\n\r\n".repeat(500).as_bytes()).await.unwrap();

    crowd.longest_gap();
    let starts = [
        "",
        "GET / HTTP/1.1\r\nhost: a\r\nx-never-",
        "POST /api/session HTTP/1.1\r\nhost: a\r\ncontent-length: 99\r\n\r\n{",
    ];
    let stalls = join_all(starts.iter().cycle().take(3 * many).map(|start| stall(address.clone(), start)));
    let longest = tokio::time::timeout(PATIENCE, stalls).await.expect("they are dropped").into_iter().max().unwrap();
    let gap = crowd.longest_gap();
    crowd.all_shown().await;
    assert_eq!((crowd.errors(), crowd.connections()), (0, crowd.len()));
    rude.shutdown().await;
    crowd.conclude(&site, 0.0).await;
    println!(
        "Rude clients: {} unfinished requests were dropped within {longest:.1?}; beside floods and dashboards that never \
         read, nobody waited over {gap:.1?} between readings",
        3 * many
    );
    assert!(!is_full_size() || gap < Duration::from_secs(3), "{gap:?}");
}
