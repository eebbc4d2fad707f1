//! Settings by school, class and lesson.

use crate::support::*;

#[tokio::test]
async fn a_threshold_changed_over_rest_takes_effect_live() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (_, mut student) = app.attend("Ada").await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;

    let path = format!("/api/lessons/{}/settings", lesson.id);
    app.put(&path, json!({ "threshold": 6 })).await.unwrap();
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::Expression)).await;
    assert_eq!(dashboard.shown.settings.threshold, 6.0);
    app.put(&path, json!({})).await.unwrap();
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
}

#[tokio::test]
async fn settings_resolve_downward_obey_locks_and_stay_with_their_lesson() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (class_path, lesson_path) =
        (format!("/api/classes/{}/settings", app.class.id), format!("/api/lessons/{}/settings", lesson.id));
    let in_force = async || {
        let effective = app.admin.get::<SettingsLevel>(&lesson_path).await.unwrap().effective;
        (effective.threshold, effective.window_seconds)
    };
    app.put(&class_path, json!({ "threshold": 2, "window_seconds": 10 })).await.unwrap();
    let level = app.put(&lesson_path, json!({ "threshold": 1 })).await.unwrap();
    assert_eq!((level.own.threshold, level.inherited.threshold, in_force().await), (Some(1.0), 2.0, (1.0, 10)));

    app.change_school(json!({ "locked": ["threshold"] })).await.unwrap();
    assert_eq!(in_force().await, (3.0, 10));
    assert_eq!(refusal(app.put(&class_path, json!({ "threshold": 4 })).await), (403, "threshold".into()));
    app.put("/api/school/settings", json!({ "threshold": 3.5 })).await.unwrap();

    app.admin.end_lesson(&lesson).await.unwrap();
    app.put("/api/school/settings", json!({ "threshold": 5 })).await.unwrap();
    assert_eq!(refusal(app.put(&lesson_path, json!({})).await).0, 409);
    assert_eq!(in_force().await, (3.5, 10));
    let history = app.report(&lesson).await.settings;
    assert!(history.iter().map(|entry| entry.settings.threshold).eq([3.0, 2.0, 1.0, 3.0, 3.5]));
    assert!(history.is_sorted_by_key(|entry| entry.since));
}

#[tokio::test]
async fn a_bad_setting_names_its_field_and_changes_nothing() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let before = app.db.dump().await;
    let weights = |sad: Value| json!({ "angry": 1, "disgust": 1, "fear": 1, "happy": 1, "sad": sad, "surprise": 1, "neutral": 1 });
    let cases = [
        (json!({ "window_seconds": 10, "threshold": 7 }), "threshold"),
        (json!({ "threshold": "high" }), "threshold"),
        (json!({ "window_seconds": 3 }), "window_seconds"),
        (json!({ "window_seconds": -1 }), "window_seconds"),
        (json!({ "formula": "mine" }), "formula"),
        (json!({ "weights": weights(json!(9)) }), "weights.sad"),
        (json!({ "weights": weights(json!(null)) }), "weights.sad"),
        (json!({ "weights": { "angry": 1 } }), "weights.disgust"),
        (json!({ "treshold": 3 }), "treshold"),
    ];
    for level in ["school".into(), format!("classes/{}", app.class.id), format!("lessons/{}", lesson.id)] {
        for (overrides, field) in &cases {
            assert_eq!(
                refusal(app.put(&format!("/api/{level}/settings"), overrides.clone()).await),
                (400, field.to_string())
            );
        }
    }
    let change = json!({ "name": "Renamed", "retention_days": 0 });
    assert_eq!(refusal(app.change_school(change).await), (400, "retention_days".into()));
    assert_eq!(app.db.dump().await, before);
}
