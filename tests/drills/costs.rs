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
