//! Three servers share a lesson, by way of NATS.

use std::time::Duration;

use nix::sys::signal::Signal;
use rapt_live::{Bus, Event, Interest, NatsBus};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};

use super::crowd::Crowd;
use super::is_full_size;
use super::site::{Nats, Site, cpu_ms};
use crate::support::*;

/// The subject and size of each message on the bus, for a while.
async fn overhear(nats: &Nats, time: Duration) -> Vec<(String, usize)> {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{}", nats.port)).await.unwrap();
    stream.write_all(b"CONNECT {\"user\":\"rapt\",\"pass\":\"p@ss\"}\r\nSUB > 1\r\n").await.unwrap();
    let (mut lines, mut heard) = (BufReader::new(stream).lines(), Vec::new());
    let _ = timeout(time, async {
        while let Some(line) = lines.next_line().await.expect("only text crosses the bus") {
            if let ["MSG", subject, _, bytes] = line.split(' ').collect::<Vec<_>>()[..] {
                heard.push((subject.to_owned(), bytes.parse().unwrap()));
            }
        }
    })
    .await;
    heard
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn three_servers_hold_one_lesson_with_correct_totals_and_no_frame_between_them() {
    let site = Site::new(3).await;
    let crowd = Crowd::gather(&site).await;
    let (time, readings) = (Duration::from_secs(if is_full_size() { 30 } else { 6 }), crowd.readings());
    crowd.longest_gap();
    let nats = site.nats.as_ref().unwrap();
    let costs = || [cpu_ms(&[0, 1, 2].map(|number| site.pid(number).as_raw())), cpu_ms(&[nats.pid()])];
    let (before, heard, after) = (costs(), overhear(nats, time).await, costs());
    let each_second = |count: usize| count as f64 / crowd.len() as f64 / time.as_secs_f64();
    let [servers_ms, nats_ms] = [0, 1].map(|part| each_second((after[part] - before[part]) as usize));
    let (fps, gap) = (each_second(crowd.readings() - readings), crowd.longest_gap());
    let largest = heard.iter().map(|(_, bytes)| *bytes).max().unwrap();
    assert!(largest < 1000, "a frame is several times that");
    let state = each_second(heard.iter().filter(|(subject, _)| subject.ends_with("state")).count());
    let (messages, bytes) = (each_second(heard.len()), each_second(heard.iter().map(|(_, bytes)| bytes).sum()));

    for number in 0..3 {
        shown(&mut Dashboard::open(&site.direct(number), site.lesson.id).await.unwrap(), |it| crowd.is_whole(it)).await;
    }
    crowd.line_is_as_saved(&site).await;
    let leaders =
        "pg_locks l JOIN pg_database d ON d.oid = database WHERE datname = current_database() AND objid = 1918988288";
    assert_eq!(site.db.count(leaders).await, 1, "one server runs the jobs");
    assert_eq!((crowd.errors(), crowd.connections()), (0, crowd.len()));
    let students = crowd.len();
    let lost = crowd.conclude(&site, 0.0).await;
    println!(
        "Three servers: {students} students at {fps:.2} frames a second, none waiting over {gap:.1?}; totals within \
         {lost:.1} s of each student's own count. For each student and second the servers spent {servers_ms:.2} ms \
         and NATS {nats_ms:.3} ms, and the bus carried {messages:.2} messages ({state:.2} of them state) and {bytes:.0} bytes; \
         the largest was {largest} bytes"
    );
    assert!(!is_full_size() || fps > 0.95, "{fps}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn what_is_done_on_one_server_holds_on_the_others() {
    let site = Site::new(3).await;
    let [first, second, third] = [0, 1, 2].map(|number| site.direct(number));
    let (ada, bo) = (first.join(&site.class, "Ada").await.unwrap(), first.join(&site.class, "Bo").await.unwrap());
    let mut student = settle_in(&first, &ada).await;
    drop(settle_in(&first, &bo).await);

    // The third has heard nothing of this lesson's students, so it must ask.
    let mut dashboard = Dashboard::open(&third, site.lesson.id).await.unwrap();
    let presences =
        |shown: &Snapshot| shown.tiles.iter().filter(|it| it.status.presence == Presence::Disconnected).count();
    during(&mut student, shown(&mut dashboard, |shown| shown.tiles.len() == 2 && presences(shown) == 1)).await;

    let path = format!("/api/lessons/{}/settings", site.lesson.id);
    second.send::<Value>(Method::PUT, &path, json!({ "window_seconds": 9 })).await.unwrap();
    let settings = hear(&mut student, |message| match message {
        ToStudent::Settings { settings } => Some(settings),
        _ => None,
    });
    assert_eq!(json!(settings.await)["window_seconds"].as_f64(), Some(9.0));

    let nudge = json!({ "type": "nudge", "student": ada.id, "kind": "circle" });
    third.send::<Value>(Method::POST, &format!("/api/lessons/{}/actions", site.lesson.id), nudge).await.unwrap();
    hear(&mut student, |message| matches!(message, ToStudent::Nudge { .. }).then_some(())).await;

    let mut other_tab = Student::connect(&second, &ada, student.ticket.clone()).await.unwrap();
    assert_eq!(closed(&mut student).await.0, CloseReason::Replaced);
    third.as_student(&ada).delete("/api/me").await.unwrap();
    assert_eq!(closed(&mut other_tab).await.0, CloseReason::UnknownStudent);
    shown(&mut dashboard, |shown| shown.tiles.len() == 1).await;

    first.delete("/api/session").await.unwrap();
    soon(async { while dashboard.update().await.is_ok() {} }).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_killed_server_then_a_rolling_restart_cost_no_lesson() {
    let mut site = Site::new(3).await;
    let crowd = Crowd::gather(&site).await;
    crowd.longest_gap();
    // The first has led since before the others started.
    site.end(0, Signal::SIGKILL);
    crowd.all_live().await;
    let (moved, away) = (crowd.connections() - crowd.len(), crowd.longest_gap());
    crowd.all_shown().await;
    site.start_again(0);

    let start = Instant::now();
    for number in [1, 2, 0] {
        site.end(number, Signal::SIGTERM);
        site.start_again(number);
        crowd.all_live().await;
    }
    let (rolled, rolling_gap) = (start.elapsed(), crowd.longest_gap());
    crowd.all_shown().await;
    let students = crowd.len();
    let lost = crowd.conclude(&site, 10.0).await;
    println!(
        "One of three killed: its {moved} of {students} students were read again within {away:.1?}. A rolling restart then \
         took {rolled:.1?}, and nobody waited over {rolling_gap:.1?}. Over both, a student lost at most {lost:.1} s"
    );
    assert!(moved > 0 && (!is_full_size() || away < Duration::from_secs(10)), "{moved} in {away:?}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn without_nats_dashboards_say_that_they_are_stale_and_then_catch_up() {
    let mut site = Site::new(3).await;
    let crowd = Crowd::gather(&site).await;
    let port = site.nats.take().unwrap().port.clone();
    let told = crowd.dashboard("the dashboard is stale", |shown| shown.health.stale).await;
    let outage = Duration::from_secs(if is_full_size() { 25 } else { 5 });
    site.play_on(outage).await;
    crowd.all_live().await;
    site.nats = Some(Nats::start(&port));
    let caught_up = crowd.dashboard("it has caught up", |shown| !shown.health.stale && crowd.is_whole(shown)).await;
    let start = Instant::now();
    crowd.line_is_as_saved(&site).await;
    let line = caught_up + start.elapsed();
    assert_eq!(crowd.connections(), crowd.len());
    let lost = crowd.conclude(&site, 0.0).await;
    println!(
        "NATS down for {outage:?}: the dashboard said so in {told:.1?}; its tiles were right {caught_up:.1?} after the \
         restart and its line after {line:.1?}; totals within {lost:.1} s"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_server_hears_notices_and_a_lesson_only_while_it_wants_them() {
    let nats = Nats::start("-1");
    let (here, there) = (NatsBus::connect(&nats.url()).await.unwrap(), NatsBus::connect(&nats.url()).await.unwrap());
    let (lesson, mut node) = (LessonId(uuid::Uuid::new_v4()), here.subscribe());
    // Whether a notice and a lesson's event come before a message for everyone does.
    let mut heard = async || {
        there.publish(Event::Signals(Vec::new()));
        there.publish(Event::Changed { lesson, topic: classroom::Topic::Markers });
        there.publish(Event::Erased(Vec::new()));
        let mut heard = (false, false);
        loop {
            match soon(node.recv()).await.unwrap() {
                Event::Erased(_) => return heard,
                Event::Signals(_) => heard.0 = true,
                _ => heard.1 = true,
            }
        }
    };
    for _ in 0..20 {
        assert_eq!(heard().await, (false, false));
    }
    let stream = here.subscribe();
    here.follow([(lesson, Interest::Attended)].into());
    eventually(async || heard().await == (true, true)).await;
    drop(stream);
    here.follow([(lesson, Interest::None)].into());
    eventually(async || heard().await == (false, false)).await;
}
