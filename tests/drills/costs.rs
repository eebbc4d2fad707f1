//! Ordinary requests of a large size. Their work is counted in processor time and memory, which load does not change.

use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use rapt_protocol::problems::ClassProblems;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::site::{Site, cpu_ms};
use super::until;
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn replacing_a_new_roster_costs_a_few_times_its_import() {
    let site = Site::new(1).await;
    site.db.execute("ALTER TABLE students SET (autovacuum_enabled = false)").await;
    let cost_of = async |year: u32| {
        let roster: String = (0..20_000).map(|row| format!("Ada {year} {row},{year}-{row}\n")).collect();
        let (path, before) = (format!("/api/classes/{}/roster", site.class.id), site.postgres_cpu_ms().await);
        let answer = site.admin.raw(Method::POST, &path, format!("Name,Student ID\n{roster}").into()).await.unwrap();
        assert_eq!((answer.status, site.db.count("students").await), (200, 20_000));
        site.postgres_cpu_ms().await - before
    };
    let (import, replacement) = (cost_of(2026).await, cost_of(2027).await);
    println!("Rosters: 20,000 rows took Postgres {import} ms to import, and {replacement} ms to replace");
    assert!(replacement < 12.0 * import);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_classs_problems_are_counted_without_being_loaded() {
    let site = Site::new(1).await;
    join_all((0..30).map(async |_| site.admin.join(&site.class, "Ada").await.unwrap())).await;
    let log = "INSERT INTO problems (
                   student_id, problem, began_ms, skill, at_ms, steps, closed_ms, first_action_ms, hints, mistakes, solved
               )
               SELECT id, n, n, n % 20, '{}', '{}', n, 1000 * (n % 5 + 4), 0, (n % 20 = 0)::int * 12, true
               FROM students, generate_series(1, 5000) n";
    site.db.execute(log).await;
    let before = site.peak_memory_mb(0);
    let read: ClassProblems = site.admin.get(&format!("/api/classes/{}/problems", site.class.id)).await.unwrap();
    assert_eq!((read.outcomes.notr, read.outcomes.sof, read.spinning.len()), (30_000, 120_000, 30));
    let growth = site.peak_memory_mb(0) - before;
    assert!(growth < 10, "{growth} MB");
}

/// Runs `meanwhile` once ten lessons have been asked for, and then waits for them.
async fn start_ten_lessons(site: &Site, meanwhile: impl Future<Output = ()>) {
    let classes = join_all((0..10).map(async |_| site.admin.add_class("Maths").await.unwrap())).await;
    let starts = join_all(classes.iter().map(async |class| site.admin.start_lesson(class, "Sums").await.unwrap()));
    soon(async { tokio::join!(starts, meanwhile) }).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn lessons_that_wait_to_start_leave_connections_for_others() {
    let site = Site::new(1).await;
    let mut change = site.db.pool.begin().await.unwrap();
    sqlx::raw_sql("SELECT pg_advisory_xact_lock(x'72617001'::bigint)").execute(&mut *change).await.unwrap();
    let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
    start_ten_lessons(&site, async {
        until("a lesson waits", async || site.db.count(waiting).await > 0).await;
        site.admin.join(&site.class, "Ada").await.unwrap();
        assert_eq!(site.admin.raw(Method::GET, "/readyz", Vec::new()).await.unwrap().status, 200);
        assert_eq!(site.db.count(waiting).await, 1);
        change.commit().await.unwrap();
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn erasing_expression_holds_up_no_lesson_and_goes_on_after_a_crash() {
    let mut site = Site::new(1).await;
    site.admin.join(&site.class, "Ada").await.unwrap();
    let saved = "INSERT INTO attendances (lesson_id, student_id, score_ms, score_sum) SELECT l.id, s.id, 1, 1 FROM lessons l, students s;
                 INSERT INTO summaries (
                     lesson_id, student_id, epoch, day, period, engaged_sum, score_sum, score_ms, screen_ms, paper_ms,
                     wandering_ms, eyes_closed_ms, absent_ms, unknown_ms
                 )
                 SELECT l.id, s.id, 1, day, n, 0, 1, 1, 0, 0, 0, 0, 0, 0 FROM lessons l, students s, generate_series(1, 10000) n";
    site.db.execute(saved).await;
    // One row in use makes the erasure last as long as millions would.
    let mut in_use = site.db.pool.begin().await.unwrap();
    sqlx::raw_sql("SELECT FROM summaries WHERE period = 5000 FOR UPDATE").execute(&mut *in_use).await.unwrap();
    let left = "(SELECT score_ms FROM summaries UNION ALL SELECT score_ms FROM attendances) rows WHERE score_ms > 0";
    let switch = site.admin.send::<School>(Method::PATCH, "/api/school", json!({ "mode": "attention_only" }));
    let meanwhile = async {
        until("all other rows are erased", async || site.db.count(left).await == 1).await;
        start_ten_lessons(&site, async { drop(site.admin.join(&site.class, "Bo").await.unwrap()) }).await;
    };
    tokio::select! {
        answer = switch => panic!("it was answered with a row left: {answer:?}"),
        () = meanwhile => {}
    }
    site.end(0, Signal::SIGKILL);
    in_use.rollback().await.unwrap();
    site.start_again(0);
    until("the last row is erased", async || site.db.count(left).await == 0).await;
    assert_eq!(site.db.count("summaries").await, 10_000);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_file_is_not_read_on_after_its_sender_has_left() {
    let site = Site::new(1).await;
    let (api, path) = (site.direct(0), format!("/api/classes/{}/problems?add_students=true", site.class.id));
    let rows: String = (0..600_000).map(|row| format!("Ada,{row},01.03.2026 09:30:05,started,\n")).collect();
    let log = format!("student,problem,time,event,correct\n{rows}");
    let (cookie, length) = (api.session_token().unwrap(), log.len());
    let head =
        format!("POST {path} HTTP/1.1\r\nhost: a\r\ncookie: rapt_session={cookie}\r\ncontent-length: {length}\r\n\r\n");
    let spent = || cpu_ms(&[site.pid(0).as_raw()]);
    let mut sender = TcpStream::connect(api.origin.replace("http://", "")).await.unwrap();
    sender.write_all((head + &log).as_bytes()).await.unwrap();
    let sent = spent();
    while spent() < sent + 100.0 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    drop(sender);
    until("the server rests", async || {
        let before = spent();
        tokio::time::sleep(Duration::from_secs(1)).await;
        spent() - before < 30.0
    })
    .await;
    assert_eq!(site.db.count("students").await, 0, "it went on for {} ms", spent() - sent);
}
