//! The teacher's four questions, and what nudges do to outcomes.

use rapt_problems::Readiness;
use rapt_protocol::problems::HelpReason;

use super::*;

/// One problem a minute, the last of them `until` seconds ago.
fn run(student: &Identity, until: i64, stories: &[&str]) -> Vec<Value> {
    let seconds = (0..).map(|back| until + 60 * back);
    stories.iter().rev().zip(seconds).flat_map(|(steps, back)| story(student.id, back, ago(back), steps)).collect()
}

#[tokio::test]
async fn each_question_is_answered_with_its_evidence() {
    let app = TestApp::new().await;
    let (tutor, lesson) = (tutor(&app).await, lesson_an_hour_old(&app).await);
    let mut students = Vec::new();
    for name in ["Calm", "Fine", "Skipper", "Spinner", "Stuck"] {
        students.push(app.join(name).await);
    }
    let [calm, fine, skipper, spinner, stuck] = &students[..] else { unreachable!() };
    let events = [
        run(spinner, 90_000, &["+", "+", "-+", "+", "+", "h+", "+"]),
        run(spinner, 30, &["+", "-+"]),
        run(fine, 30, &["-+", "-+", "-+", "-+", "-+", "-+", "-+", "+", "+", "+"]),
        run(skipper, 30, &["+", ".", "--+", "-."]),
        run(stuck, 30, &["--h"]),
        run(calm, 30, &["+", ""]),
    ];
    report(&tutor, &events.concat()).await;
    assert!(in_lesson(&app, &lesson).await.spinning.is_empty(), "nine problems are not yet ten");
    report(&tutor, &run(spinner, 10, &["+"])).await;

    let live = in_lesson(&app, &lesson).await;
    let [spin] = &live.spinning[..] else { panic!("{:?}", live.spinning) };
    let marks: String = spin.latest.iter().map(|mark| if mark.clean { '+' } else { '-' }).collect();
    assert_eq!((&*spin.name, &*spin.skill, &*marks), ("Spinner", "Sums", "++-++-++-+"));
    assert_eq!(in_class(&app).await.spinning, live.spinning);

    assert_eq!(Vec::from_iter(live.needs_help.iter().map(|need| &*need.name)), ["Spinner", "Stuck", "Skipper"]);
    assert!(matches!(live.needs_help[1].reasons[..], [HelpReason::Stuck { mistakes: 2, hints: 1, seconds: 30.. }]));
    assert_eq!(live.needs_help[2].reasons, [HelpReason::Struggling { problems: 3, of: 4 }]);
    let habits = live.students.iter().find(|student| student.name == "Skipper").unwrap();
    assert_eq!((habits.outcomes.values(), live.in_progress), ([1, 0, 1, 1, 0, 0, 1], 2));
    assert_eq!((live.topics[0].readiness, live.topics[0].standing.got_it), (Readiness::NotYet, 3));
    report(&tutor, &run(skipper, 10, &["+"])).await;
    assert_eq!(in_lesson(&app, &lesson).await.topics[0].readiness, Readiness::Ready);

    app.put(&format!("/api/lessons/{}/settings", lesson.id), json!({ "reading_seconds": 5 })).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();
    report(&tutor, &story(calm.id, "after the lesson", ago(-5), "+")).await;
    let ended = in_lesson(&app, &lesson).await;
    assert_eq!((ended.outcomes.values(), ended.in_progress), ([1, 18, 0, 0, 0, 0, 0], 2), "two were cut short");
    app.store().await.note_problems_cut_short().await.unwrap();
    let counted = in_class(&app).await.outcomes;
    app.db
        .execute("UPDATE problems SET at_ms = ARRAY[began_ms - 3600000], steps = '{started}' WHERE closed_ms IS NULL")
        .await;
    assert_eq!(in_class(&app).await.outcomes, counted, "nor do they count as abandoned later");
}

#[tokio::test]
async fn a_student_is_slow_only_beside_those_who_solved_it() {
    let app = TestApp::new().await;
    let (tutor, lesson) = (tutor(&app).await, lesson_an_hour_old(&app).await);
    report(&tutor, &story(app.join("Slow").await.id, "p", ago(100), "")).await;
    for _ in 0..5 {
        assert!(in_lesson(&app, &lesson).await.needs_help.is_empty());
        report(&tutor, &story(app.join("Quick").await.id, "p", ago(100), "+")).await;
    }
    let needs = in_lesson(&app, &lesson).await.needs_help;
    assert!(matches!(needs[0].reasons[..], [HelpReason::Slow { seconds: 100.., usual_seconds: 4 }]), "{needs:?}");
}

#[tokio::test]
async fn nudges_are_compared_with_those_held_back_on_the_problem_at_hand() {
    let app = TestApp::new().await;
    let (tutor, lesson, ada) = (tutor(&app).await, lesson_an_hour_old(&app).await, app.join("Ada").await);
    app.store().await.write(vec![summary(&lesson, &ada, 1, 0)]).await.unwrap();
    let start = lesson.started_at - TimeDelta::hours(1);
    for minute in 0..20 {
        let (kind, steps) =
            if minute < 10 { ("'circle'", "-+") } else { ("NULL", if minute < 12 { "-+" } else { "-." }) };
        report(&tutor, &story(ada.id, minute, start + TimeDelta::minutes(minute), steps)).await;
        // The second finds its problem counted, and the third finds none open.
        for (second, kind) in [(2, kind), (3, "NULL"), (30, "NULL")] {
            let at_ms = 1000 * (60 * minute + second);
            let row = format!("'{}', '{}', {at_ms}, {kind}, true", lesson.id, ada.id);
            app.db
                .execute(&format!("INSERT INTO nudges (lesson_id, student_id, at_ms, kind, automatic) VALUES ({row})"))
                .await;
        }
    }
    app.admin.end_lesson(&lesson).await.unwrap();
    let nudges = in_lesson(&app, &lesson).await.nudges.unwrap();
    assert_eq!([nudges.nudged, nudges.held_back].map(|arm| (arm.solved, arm.outcomes.total())), [(10, 10), (2, 10)]);
    assert!(nudges.interval.is_some_and(|[low, high]| 0.0 < low && low < 0.8 && 0.8 < high));
    assert_eq!(in_class(&app).await.nudges, Some(nudges));
}
