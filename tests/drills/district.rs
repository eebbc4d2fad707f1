//! What a district of 100,000 students costs Postgres and each server, apart from the frames.

use std::time::Duration;

use rapt_store::Store;
use tokio::time::sleep;

use super::site::{Site, cpu_ms};
use crate::support::*;

const LESSONS: usize = 3334;
/// What a server of 1,000 students saves each second.
const BATCH: usize = 200;
const BATCHES: usize = 100;
const WINDOW: Duration = Duration::from_secs(15);

const FILL: &str = "
    INSERT INTO accounts (name, email, password_hash, role)
    SELECT n::text, n || '@school.example', '', 'teacher' FROM generate_series(2, LESSONS) n;
    INSERT INTO sessions (token_hash, account_id, expires_at)
    SELECT sha256(name::bytea), id, now() + '1 day' FROM accounts WHERE role = 'teacher';
    INSERT INTO classes (id, name, join_code) SELECT id, name, name FROM accounts WHERE role = 'teacher';
    INSERT INTO class_teachers SELECT id, id FROM accounts WHERE role = 'teacher';
    INSERT INTO students (class_id, name, simulated) SELECT id, 'Student', true FROM classes, generate_series(1, 30);
    INSERT INTO lessons (id, class_id) SELECT id, id FROM accounts WHERE role = 'teacher';
    INSERT INTO lesson_settings (lesson_id, settings) SELECT id, settings FROM accounts, lesson_settings WHERE role = 'teacher';
    INSERT INTO attendances (lesson_id, student_id) SELECT l.id, s.id FROM lessons l JOIN students s USING (class_id);
    ANALYZE";

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "a measurement"]
async fn its_costs() {
    let site = Site::new(1).await;
    site.db.execute(&FILL.replace("LESSONS", &LESSONS.to_string())).await;
    // The server finds the lessons, and reads each one's line.
    sleep(WINDOW).await;
    let costs = async || [cpu_ms(&[site.pid(0).as_raw()]), site.postgres_cpu_ms().await];
    let before = costs().await;
    sleep(WINDOW).await;
    let after = costs().await;
    let [server, postgres] = [0, 1].map(|part| (after[part] - before[part]) / WINDOW.as_secs_f64());
    let memory = site.peak_memory_mb(0);

    let pairs = sqlx::query_as("SELECT lesson_id, student_id FROM attendances ORDER BY student_id");
    let pairs: Vec<(uuid::Uuid, uuid::Uuid)> = pairs.fetch_all(&site.db.pool).await.unwrap();
    let model = summary(&site.lesson, &site.admin.join(&site.class, "Ada").await.unwrap(), 1, 0);
    let store = Store::open(site.db.through_link.clone()).await.unwrap();
    let log_bytes = async || {
        let position = sqlx::query_scalar::<_, f64>("SELECT (pg_current_wal_lsn() - '0/0')::float8");
        position.fetch_one(&site.db.pool).await.unwrap()
    };
    store.write(vec![model.clone()]).await.unwrap();
    let (before, start) = ([site.postgres_cpu_ms().await, log_bytes().await], std::time::Instant::now());
    for batch in pairs.chunks(BATCH).take(BATCHES) {
        let record = |&(lesson, student)| {
            released(Record { lesson: LessonId(lesson), student: StudentId(student), ..(*model).clone() })
        };
        store.write(batch.iter().map(record).collect()).await.unwrap();
    }
    let (rows, each_batch) = ((BATCH * BATCHES) as f64, start.elapsed() / BATCHES as u32);
    let (each_row, log) = ((site.postgres_cpu_ms().await - before[0]) / rows, (log_bytes().await - before[1]) / rows);
    assert_eq!(site.db.count("summaries").await, rows as i64 + 1);
    println!(
        "A district: following {LESSONS} lessons costs a server {server:.0} ms of processor time a second and {memory} MB in \
         all, and Postgres {postgres:.0} ms a second for each server. Saving costs Postgres {each_row:.3} ms and {log:.0} bytes \
         of log a summary; a batch of {BATCH} takes {each_batch:.0?}"
    );
}
