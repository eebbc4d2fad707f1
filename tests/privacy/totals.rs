//! What totals-only hides, for how long, and how small a group may be.

use rapt_camera::Actor;

use super::*;
use crate::classroom::seated;
use crate::problems::{lesson_an_hour_old, report, story, tutor};

async fn class_row(app: &TestApp, lesson: &Lesson) -> Value {
    let csv = app.admin.raw(Method::GET, &format!("/api/lessons/{}/report.csv", lesson.id), Vec::new()).await.unwrap();
    let [row] = csv_rows(str::from_utf8(&csv.body).unwrap()).try_into().unwrap();
    row
}

/// The names of the cells that are not empty.
fn filled(row: &Value) -> Vec<&str> {
    row.as_object().unwrap().iter().filter(|(_, cell)| !cell.is_null()).map(|(name, _)| name.as_str()).collect()
}

async fn line_reaches(dashboard: &mut Dashboard, at_ms: u32) {
    shown(dashboard, |shown| shown.line.last().is_some_and(|point| point.at_ms >= at_ms)).await;
}

#[tokio::test]
async fn no_summary_on_the_bus_can_be_traced_to_a_student() {
    let app = TestApp::new().await;
    keep_to_totals(&app, &app.class, true).await;
    let (mut bus, lesson) = (BusTap::new(&app), app.start_lesson().await);
    let (ada, mut student) = app.attend("Ada").await;
    during(&mut student, eventually(async || app.db.count("pooled_periods").await > 0)).await;
    // The period that is open holds time from under totals-only. Leaving closes it.
    keep_to_totals(&app, &app.class, false).await;
    hear(&mut student, |message| matches!(message, ToStudent::Settings { .. }).then_some(())).await;
    app.admin.end_lesson(&lesson).await.unwrap();

    let (summaries, others): (Vec<_>, Vec<_>) = bus.drain().into_iter().partition(|event| mentions(event, "screen_ms"));
    let epoch = others.iter().filter(|event| mentions(event, ada.id)).find_map(|tile| find(tile, "epoch")).unwrap();
    assert!(!summaries.is_empty());
    for summary in summaries {
        assert!(!mentions(&summary, ada.id) && !mentions(&summary, "Ada") && !mentions(&summary, epoch), "{summary}");
    }
}

/// Ada watches throughout. Two others show for one frame, which counts for 2 s, and in a later period come to stay.
/// Returns the dashboard once it shows that period, and when that began.
async fn two_pass_by_and_then_stay(app: &TestApp, lesson: &Lesson) -> (Dashboard, u32) {
    let mut dashboard = app.watch(lesson).await;
    let mut streams = vec![keep_streaming(app.attend("Ada").await.1)];
    let mut passing = Vec::new();
    for name in ["Bo", "Cy"] {
        passing.push(Shutter::open(app, &app.join(name).await).await);
    }
    sleep_until_ms(lesson, lesson_ms(lesson).next_multiple_of(PERIOD_MS) + 500).await;
    for shutter in &mut passing {
        let shot = shutter.shoot(Actor::new(0).photo(Act::Watching), Duration::ZERO).await;
        assert_eq!(shot.status.unwrap().attention, Attention::Screen);
    }
    // A frame may be dated a second before it arrives.
    let group_from = (lesson_ms(lesson) + 2000).next_multiple_of(PERIOD_MS);
    sleep_until_ms(lesson, group_from).await;
    for Shutter { mut student, .. } in passing {
        student.socket.say(json!({ "type": "camera", "on": false })).await.unwrap();
        act(&mut student, Act::Watching).await;
        streams.push(keep_streaming(student));
    }
    let has_group = |shown: &Snapshot| shown.line.iter().any(|point| point.at_ms >= group_from && point.covered == 3);
    shown(&mut dashboard, has_group).await;
    app.admin.end_lesson(lesson).await.unwrap();
    (dashboard, group_from)
}

#[tokio::test]
async fn one_student_and_two_passing_faces_are_no_group() {
    let app = TestApp::new().await;
    keep_to_totals(&app, &app.class, true).await;
    let lesson = app.start_lesson().await;
    let (dashboard, group_from) = two_pass_by_and_then_stay(&app, &lesson).await;
    let (live, stored) = (dashboard.shown.line, app.report(&lesson).await.line);
    assert!(live[0].at_ms >= group_from && stored.starts_with(&live), "live {live:?}, stored {stored:?}");

    let row = class_row(&app, &lesson).await;
    assert!(row["screen_seconds"].as_f64() > Some(7.5), "{row}");
    assert!(!filled(&row).iter().any(|name| name.ends_with("flags")), "nobody could be flagged: {row}");
}

#[tokio::test]
async fn passing_faces_make_no_group_of_readings_that_were_stored_by_name_either() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (dashboard, group_from) = two_pass_by_and_then_stay(&app, &lesson).await;
    let (live, stored) = (dashboard.shown.line, app.report(&lesson).await.line);
    assert!(live[0].at_ms < group_from && stored.starts_with(&live), "live {live:?}, stored {stored:?}");

    keep_to_totals(&app, &app.class, true).await;
    let line = app.report(&lesson).await.line;
    assert!(line[0].at_ms >= group_from, "{line:?}");
}

#[tokio::test]
async fn one_students_pooled_periods_stay_hidden_once_totals_only_is_off() {
    let app = TestApp::new().await;
    keep_to_totals(&app, &app.class, true).await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, (_, mut student)) = (app.watch(&lesson).await, app.attend("Ada").await);
    during(&mut student, eventually(async || app.db.count("pooled_periods WHERE covered = 1").await > 0)).await;
    let last_pooled = lesson_ms(&lesson) / PERIOD_MS * PERIOD_MS;

    keep_to_totals(&app, &app.class, false).await;
    hear(&mut student, |message| matches!(message, ToStudent::Settings { .. }).then_some(())).await;
    student.socket.say(json!({ "type": "consent", "mode": "full", "totals_only": false })).await.unwrap();
    student.socket.say(json!({ "type": "camera", "on": true })).await.unwrap();
    during(&mut student, line_reaches(&mut dashboard, last_pooled + PERIOD_MS)).await;
    let reopened = app.watch(&lesson).await.shown.line;
    app.admin.end_lesson(&lesson).await.unwrap();
    for line in [dashboard.shown.line, reopened, app.report(&lesson).await.line] {
        assert!(line[0].at_ms >= last_pooled, "{line:?}");
    }
}

/// Ada is read by name and flagged, and then the lesson goes over to totals and ends.
async fn lesson_that_ends_under_totals(app: &TestApp, level: impl Fn(&Lesson) -> String) -> (Lesson, Identity) {
    let lesson = app.start_lesson().await;
    let (ada, mut student) = app.attend("Ada").await;
    act(&mut student, Act::LookingAway).await;
    let is_saved = async || app.db.count("flags").await > 0 && app.db.count("summaries WHERE screen_ms > 0").await > 0;
    during(&mut student, eventually(is_saved)).await;
    app.put(&format!("/api/{}/settings", level(&lesson)), json!({ "totals_only": true })).await.unwrap();
    assert!(app.report(&lesson).await.students.is_empty());
    app.admin.end_lesson(&lesson).await.unwrap();
    (lesson, ada)
}

async fn assert_shows(app: &TestApp, lesson: &Lesson, ada: &Identity, by_name: bool) {
    let (report, row) = (app.report(lesson).await, class_row(app, lesson).await);
    assert_eq!((report.totals_only, report.students.len()), (!by_name, by_name.into()), "{report:?}");
    assert_eq!(report.lesson.figures.screen_seconds > 0.0, by_name);
    let timeline = app.admin.get::<Value>(&format!("/api/lessons/{}/timeline?student={}", lesson.id, ada.id)).await;
    assert_eq!(timeline.is_ok_and(|timeline| mentions(&timeline, "low_engagement")), by_name);
    assert_eq!(mentions(&read(app, &format!("/api/classes/{}/trends", app.class.id)).await, "Ada"), by_name);
    match by_name {
        true => assert_eq!((&row["name"], &row["low_engagement_flags"]), (&json!("Ada"), &json!(1))),
        false => assert_eq!(filled(&row), ["name"], "what is hidden is not zero"),
    }
}

#[tokio::test]
async fn earlier_readings_are_hidden_only_while_the_class_keeps_to_totals() {
    let app = TestApp::new().await;
    let (lesson, ada) = lesson_that_ends_under_totals(&app, |lesson| format!("classes/{}", lesson.class_id)).await;
    for totals_only in [false, true] {
        keep_to_totals(&app, &app.class, totals_only).await;
        assert_shows(&app, &lesson, &ada, !totals_only).await;
    }
}

#[tokio::test]
async fn a_lessons_own_totals_only_hides_its_earlier_readings_only_while_it_runs() {
    let app = TestApp::new().await;
    let (lesson, ada) = lesson_that_ends_under_totals(&app, |lesson| format!("lessons/{}", lesson.id)).await;
    assert_shows(&app, &lesson, &ada, true).await;
}

#[tokio::test]
async fn a_lesson_that_was_all_totals_never_shows_a_student_nor_zeros_for_what_it_hides() {
    let app = TestApp::new().await;
    keep_to_totals(&app, &app.class, true).await;
    let lesson = app.start_lesson().await;
    let (ada, _) = app.attend("Ada").await;
    app.admin.end_lesson(&lesson).await.unwrap();
    for totals_only in [true, false] {
        keep_to_totals(&app, &app.class, totals_only).await;
        assert_shows(&app, &lesson, &ada, false).await;
    }
}

#[tokio::test]
async fn nudge_tables_say_how_many_they_cover_and_under_totals_only_need_a_group() {
    let app = TestApp::new().await;
    let (tutor, lesson, mut students) = (tutor(&app).await, lesson_an_hour_old(&app).await, Vec::new());
    let start = lesson.started_at - chrono::TimeDelta::hours(1);
    for name in ["Ada", "Bo", "Cy"] {
        let (student, _) = seated(&app, name).await;
        report(&tutor, &story(student.id, "p", start, "-+")).await;
        students.push(student);
    }
    eventually(async || app.db.count("attendances").await == 3).await;
    app.admin.end_lesson(&lesson).await.unwrap();

    let (of_lesson, of_class) = (format!("/api/lessons/{}", lesson.id), format!("/api/classes/{}", app.class.id));
    for (student, covered) in students.iter().zip(1..) {
        // Three draws of one student are still one student.
        let draws = format!(
            "INSERT INTO nudges (lesson_id, student_id, at_ms, kind, automatic, came_back)
             SELECT '{}', '{}', 1000 * second, 'circle', true, true FROM generate_series(1, 3) second",
            lesson.id, student.id
        );
        app.db.execute(&draws).await;
        for totals_only in [true, false] {
            keep_to_totals(&app, &app.class, totals_only).await;
            let in_report = read(&app, &format!("{of_lesson}/report")).await["nudges"].take();
            for table in [in_report, read(&app, &format!("{of_class}/nudges")).await] {
                let arms = Vec::from_iter(table.as_array().unwrap().iter().map(|arm| arm["students"].as_u64()));
                assert_eq!(arms, vec![Some(covered); if totals_only && covered < 3 { 0 } else { 4 }], "{table}");
            }
            for path in [&of_lesson, &of_class] {
                let outcomes = read(&app, &format!("{path}/problems")).await["nudges"].take();
                assert_eq!(outcomes.is_null(), totals_only, "{path}: {outcomes}");
                assert!(totals_only || outcomes["students"] == covered, "{path}: {outcomes}");
            }
        }
    }
}

#[tokio::test]
async fn a_new_kind_of_flag_does_not_count_as_expression() {
    let app = TestApp::new().await;
    for (flag, from_expression) in [
        ("'head_down', NULL", 0),
        ("'not_in_view', NULL", 0),
        ("'low_engagement', 'looking_away'", 0),
        ("'low_engagement', NULL", 1),
        ("'expression', NULL", 1),
    ] {
        let found = app.db.count(&format!("is_from_expression({flag}) verdict WHERE verdict")).await;
        assert_eq!(found, from_expression, "{flag}");
    }
}
