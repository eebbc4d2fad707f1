//! A tutor's log, imported into a class and read by `rapt outcomes`.

use std::process::Command;

use rapt_protocol::problems::LogImport;

use super::*;

const OURS: &str = "student,problem,skill,time,event,correct
ada,p1,Sums,2026-03-01T09:00:03Z,attempt,true
ada,p1,Sums,2026-03-01T09:00:00Z,started,
S-2,p1,Sums,2026-03-01T09:00:00Z,started,
S-2,p1,Sums,at nine,hint,";
const ASSISTMENTS: &str =
    "order_id,user_id,problem_id,correct,attempt_count,hint_count,ms_first_response,first_action,skill_id
1,70,5,1,1,0,9000,0,3
1,70,5,1,1,0,9000,0,4
2,70,5,0,3,0,9000,0,3";

async fn import(app: &TestApp, query: &str, log: &str) -> rapt_client::Result<LogImport> {
    app.admin.raw(Method::POST, &format!("/api/classes/{}/problems{query}", app.class.id), log.into()).await?.json()
}

#[tokio::test]
async fn a_log_is_imported_once_and_what_is_left_out_is_named() {
    let app = TestApp::with(Mode::Full, |config| config.limits.max_log_bytes = 1000).await;
    app.join("Ada").await;
    app.db.execute("UPDATE students SET on_roster = true").await;
    let namesake = app.join("S-2").await;
    let first = import(&app, "", OURS).await.unwrap();
    assert_eq!((first.problems, first.students, first.outcomes.notr, first.refusals), (1, 1, 1, 2));
    assert_eq!(first.refused[0].message, "Row 4: student \"S-2\" is unknown.");
    assert!(first.refused[1].message.starts_with("Row 5: time \"at nine\""));

    for added in [1, 0] {
        for log in [OURS, ASSISTMENTS] {
            let result = import(&app, "?add_students=true", log).await.unwrap();
            assert_eq!((result.problems, result.students_added), (2, added));
        }
        let class = in_class(&app).await;
        assert_eq!((class.students.len(), class.outcomes.values()), (3, [1, 1, 0, 1, 0, 0, 1]));
    }
    assert_eq!(app.db.count(&format!("problems WHERE student_id = '{}'", namesake.id)).await, 0, "they only typed it");
    assert_eq!(app.db.count("students WHERE external_id IS NOT NULL").await, 0);
    assert_eq!(refusal(import(&app, "", "name\nAda").await), (400, "file".into()));
    assert_eq!(refusal(import(&app, "", &OURS.repeat(10)).await).0, 413);
}

#[test]
fn a_problem_that_is_never_ended_stays_open_for_the_fit_and_is_no_history_for_the_next() {
    let mut log = "student,problem,skill,time,event,correct".to_owned();
    for (student, minute) in (0..10).flat_map(|student| (0..10).map(move |minute| (student, minute))) {
        log += &format!("\n{student},{minute},,2026-03-01T09:0{minute}:00Z,started,");
        if student < 5 {
            log += &format!("\n{student},{minute},,2026-03-01T09:0{minute}:09Z,hint,");
        }
    }
    let log = rapt_formats::tutor_log::TutorLog::read(log.as_bytes()).unwrap();
    let scores = rapt_learn::evaluate_log(&log, std::time::Duration::from_secs(4), chrono::Utc::now()).scores;
    assert!(scores.iter().any(|row| row.seconds == 80 && row.score.examples == 100 && row.used));
    assert!(scores.iter().all(|row| row.seconds >= 10 || !row.score.wins), "{scores:?}");
}

#[test]
fn the_command_counts_a_logs_outcomes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let run = |log: &str, flags: &[&str]| {
        std::fs::write(&file, log).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_rapt"));
        let output = command.arg("outcomes").arg(file.path()).arg("--json").args(flags).output().unwrap();
        let printed = output.status.success().then(|| serde_json::from_slice::<Value>(&output.stdout).unwrap());
        (printed, String::from_utf8(output.stderr).unwrap())
    };
    let outcomes = json!({ "SKIP": 0, "NOTR": 0, "GIVEUP": 0, "SOF": 1, "SHINT": 0, "ATT": 0, "GUESS": 1 });
    assert_eq!(
        run(ASSISTMENTS, &[]),
        (Some(json!({ "problems": 2, "students": 1, "outcomes": outcomes })), String::new())
    );

    let (printed, complaint) = run(OURS, &["--reading-seconds", "2", "--evaluate"]);
    let printed = printed.unwrap();
    assert_eq!([&printed["outcomes"]["SOF"], &printed["refused"][0]["position"]], [1, 5]);
    assert!(complaint.contains("Row 5") && printed["evaluation"]["shortfall"].is_string());
    assert!(matches!(run("name\nAda", &[]), (None, complaint) if complaint.contains("student, problem")));
}
