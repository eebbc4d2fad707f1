//! The report, its exports and the trends.

use std::time::Duration;

use rapt_engagement::{ScoreSum, Summary, Totals};
use rapt_policy::Nudge;
use rapt_protocol::classroom::NudgeKind;
use rapt_protocol::classroom::*;

use super::*;

async fn csv(app: &TestApp, lesson: &Lesson) -> String {
    let answer =
        app.admin.raw(Method::GET, &format!("/api/lessons/{}/report.csv", lesson.id), Vec::new()).await.unwrap();
    String::from_utf8(answer.body.into()).unwrap()
}

#[tokio::test]
async fn every_total_equals_the_sum_of_the_stored_rows() {
    let (app, mut random) = (TestApp::new().await, fastrand::Rng::with_seed(7));
    let (lesson, mut records) = (app.start_lesson().await, Vec::new());
    for number in 0..12 {
        let student = app.join(&format!("Student {number}")).await;
        for period in (0..60).filter(|period| period % 13 != number) {
            let [screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms] = [(); 5].map(|()| random.u64(1..1000));
            let ms = screen_ms + paper_ms + wandering_ms + eyes_closed_ms;
            let expression = Some(ScoreSum { ms, sum: ms as f64 * 5.0 * random.f64() });
            let totals = Totals {
                screen_ms,
                paper_ms,
                wandering_ms,
                eyes_closed_ms,
                absent_ms,
                expression,
                ..Totals::default()
            };
            records.push(record(&lesson, &student, Entry::Summary(Summary { period, totals })));
        }
    }
    app.store().await.write(records).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();

    let report = app.report(&lesson).await;
    let recomputed =
        "SELECT sum(screen_ms)::float8 / 1000, sum(paper_ms)::float8 / 1000, sum(wandering_ms)::float8 / 1000,
                          sum(absent_ms)::float8 / 1000, sum(score_sum) / sum(score_ms)
                      FROM summaries WHERE student_id = coalesce($1, student_id)";
    let students = report.students.iter().map(|student| (Some(student.id.0), student.figures));
    for (student, figures) in students.chain([(None, report.lesson.figures)]) {
        let (screen, paper, wandering, absent, mes): (f64, f64, f64, f64, f64) =
            sqlx::query_as(recomputed).bind(student).fetch_one(&app.db.pool).await.unwrap();
        let seconds =
            [figures.screen_seconds, figures.paper_seconds, figures.wandering_seconds, figures.absent_seconds];
        assert_eq!(seconds, [screen, paper, wandering, absent]);
        assert!((figures.mes.unwrap() - mes).abs() < 1e-9);
    }
    assert_eq!(report.line.iter().map(|point| i64::from(point.covered)).sum::<i64>(), app.db.count("summaries").await);

    let first = &report.students[0];
    let timeline: StudentTimeline =
        app.admin.get(&format!("/api/lessons/{}/timeline?student={}", lesson.id, first.id)).await.unwrap();
    let paper: f64 = timeline.periods.iter().map(|period| period.figures.paper_seconds).sum();
    assert!((paper - first.figures.paper_seconds).abs() < 1e-9);
    let trends: Trends = app.admin.get(&format!("/api/classes/{}/trends", app.class.id)).await.unwrap();
    assert_eq!((trends.lessons.len(), trends.students[0].lessons[0].unwrap().mes), (1, first.figures.mes));
}

#[tokio::test]
async fn names_stay_text_in_the_csv_and_attention_only_mode_has_no_mes_in_it() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    for name in ["=SUM(A1)", "李 \"明\", <b>"] {
        let student = app.join(name).await;
        let flags = flag(&lesson, &student, FlagKind::LowEngagement, Some(Cause::LookingAway));
        app.store().await.write([summary(&lesson, &student, 1, 0)].into_iter().chain(flags).collect()).await.unwrap();
    }
    let table = csv(&app, &lesson).await;
    assert!(
        table.contains("\"'=SUM(A1)\",4,1,5,0,0,0,0,0,1,0,0") && table.contains("\"李 \"\"明\"\", <b>\",4,"),
        "{table}"
    );
    app.change_school(json!({ "mode": "attention_only" })).await.unwrap();
    let table = csv(&app, &lesson).await;
    assert!(table.contains("\"name\",\"on_task_share\",") && !table.contains("expression"), "{table}");
}

#[tokio::test]
async fn nudges_are_set_against_the_control_and_notes_come_and_go() {
    let app = TestApp::new().await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    let arms = [
        (Some(NudgeKind::Circle), Some(true), 56),
        (Some(NudgeKind::Circle), Some(false), 14),
        (None, Some(true), 48),
        (None, Some(false), 32),
        (None, None, 9),
    ];
    let draws = arms.into_iter().flat_map(|(kind, came_back, times)| std::iter::repeat_n((kind, came_back), times));
    let records = draws.zip(0..).flat_map(|((kind, result), second)| {
        // The draw comes again after its result, as when a batch is tried twice.
        [result, None].map(|came_back| {
            let nudge = Nudge { at: Duration::from_secs(second), kind, automatic: true, came_back };
            record(&lesson, &ada, Entry::Nudge(nudge))
        })
    });
    app.store().await.write(records.collect()).await.unwrap();
    let effects = app.report(&lesson).await.nudges;
    assert_eq!(
        effects.iter().map(|arm| (arm.came_back, arm.draws)).collect::<Vec<_>>(),
        [(56, 70), (0, 0), (0, 0), (48, 80)]
    );
    let gain = effects[0].gain.unwrap();
    assert_eq!([gain.low, gain.value, gain.high].map(|share| (share * 100.0).round()), [5.0, 20.0, 33.0]);

    assert_eq!(call(&app, &lesson, Method::POST, "/markers", json!({ "text": " " })).await, 400);
    assert_eq!(call(&app, &lesson, Method::POST, "/markers", json!({ "text": "Recap" })).await, 204);
    let marker = app.report(&lesson).await.markers.remove(0);
    assert_eq!(marker.what, Marked::Note { text: "Recap".into() });
    let route = format!("/markers?at_ms={}", marker.at_ms);
    for status in [204, 404] {
        assert_eq!(call(&app, &lesson, Method::DELETE, &route, json!({})).await, status);
    }
}
