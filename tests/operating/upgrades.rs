//! Each release leaves a database in `tests/fixtures`, which every later one must open whole.

use std::collections::BTreeSet;
use std::process::Command;

use sqlx::{AssertSqlSafe, ConnectOptions};

use super::printed;
use crate::support::*;

fn rows(dump: &[(String, String)], table: &str) -> Vec<Value> {
    serde_json::from_str(&dump.iter().find(|(name, _)| name == table).expect(table).1).unwrap()
}

/// A migration may add columns and rows, or move a column to another table, but every value must still be there.
fn assert_kept(old: &[Value], new: &[Value], everything: &[(String, String)], table: &str) {
    let columns = |rows: &[Value]| -> BTreeSet<_> {
        rows.iter().flat_map(|row| row.as_object().unwrap().keys().cloned()).collect()
    };
    let (old_columns, new_columns) = (columns(old), columns(new));
    let shared =
        |row: &Value| json!(Vec::from_iter(old_columns.intersection(&new_columns).map(|name| &row[name]))).to_string();
    let kept: BTreeSet<_> = new.iter().map(shared).collect();
    assert!(new.len() >= old.len(), "{table}");
    for row in old {
        assert!(kept.contains(&shared(row)), "{table} lost {row}");
        for value in old_columns.difference(&new_columns).filter_map(|name| row.get(name)) {
            assert!(everything.iter().any(|(_, rows)| rows.contains(&value.to_string())), "{table} lost {value}");
        }
    }
}

#[tokio::test]
async fn the_database_of_each_release_opens_whole() {
    let fixtures = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures")).unwrap();
    let fixtures: Vec<_> = fixtures.map(|entry| entry.unwrap().path()).collect();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let db = Database::new().await;
        let sql = printed(Command::new("gzip").arg("-dc").arg(&fixture));
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut db.through_link.connect().await.unwrap()).await.unwrap();
        let before = db.dump().await;
        rapt_store::Store::open(db.through_link.clone()).await.unwrap();

        let after = db.dump().await;
        for (table, _) in &before {
            assert_kept(&rows(&before, table), &rows(&after, table), &after, table);
        }

        // However old the fixture is by now, retention must not take what is to be read.
        db.execute("UPDATE school SET retention_days = 36500").await;
        let node = TestNode::start(&db, Default::default(), |_| {}).await;
        let mut seconds_read = 0.0;
        for lesson in rows(&before, "lessons") {
            let teachers = rows(&before, "class_teachers");
            let teacher = &teachers.iter().find(|row| row["class_id"] == lesson["class_id"]).unwrap()["account_id"];
            let (teacher, id) = (teacher.as_str().unwrap(), lesson["id"].as_str().unwrap());
            let session = format!("(sha256('{id}'), '{teacher}', now() + '1 hour')");
            db.execute(&format!("INSERT INTO sessions (token_hash, account_id, expires_at) VALUES {session}")).await;
            let api = node.api.with_header("cookie", &format!("rapt_session={id}"));
            let report: Report = api.get(&format!("/api/lessons/{id}/report")).await.unwrap();
            seconds_read += report.students.iter().map(|student| student.figures.screen_seconds).sum::<f64>();
        }
        let seconds_saved =
            rows(&before, "attendances").iter().map(|row| row["screen_ms"].as_f64().unwrap() / 1000.0).sum::<f64>();
        assert!(seconds_saved > 0.0 && (seconds_read - seconds_saved).abs() < 0.01, "{fixture:?}");
    }
}
