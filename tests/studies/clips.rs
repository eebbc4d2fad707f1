//! Who is recorded, who may watch, and every way in which a clip goes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

/// Whether these bytes are anywhere in the files of the database's tables.
async fn is_on_disk(app: &TestApp, bytes: &[u8]) -> bool {
    run_sql(app, "CHECKPOINT").await;
    let search = "SELECT bool_or(position($1 IN pg_read_binary_file(folder || file, 0, 1 << 28, true)) > 0)
                  FROM (SELECT format('base/%s/', oid) AS folder FROM pg_database WHERE datname = current_database()) own,
                      pg_ls_dir(folder) file";
    sqlx::query_scalar(search).bind(bytes).fetch_one(&app.db.pool).await.unwrap()
}

async fn next_clip(rater: &Rater) -> Option<String> {
    rater.desk().await.unwrap().passes[0].next_clip.map(|clip| format!("/api/rater/clips/{clip}"))
}

#[tokio::test]
async fn a_clip_is_recorded_with_consent_for_qualified_raters_alone_and_withdrawal_erases_it() {
    let app = TestApp::new().await;
    // It shares only the database.
    let other = TestNode::start(&app.db, Default::default(), |_| {}).await;
    let (study, _lesson) = (open_study(&app, &["attention"]).await, app.start_lesson().await);
    let (rater, novice) =
        (qualified_rater(&app, &study, "Rae").await, Rater::join(&app.admin, &study, "New").await.unwrap());
    let outsider = qualified_rater(&app, &open_study(&app, &["attention"]).await, "Out").await;
    let (ada, mut student) = app.attend("Ada").await;
    let (own, own_path) = (other.api.as_student(&ada), format!("/api/me/studies/{}", study.id));
    let start = async || own.send::<OwnStudy>(Method::POST, &format!("{own_path}/clips"), ()).await;

    let path = during(&mut student, async {
        eventually(async || app.db.count("attendances").await == 1).await;
        assert_eq!(refusal(start().await).0, 409);
        assert!(!consent(&app, &study, &ada, StudyConsent::default()).await.unwrap().clip_due);
        assert_eq!(refusal(start().await).0, 409);
        assert!(consent(&app, &study, &ada, EVERYTHING).await.unwrap().clip_due);
        assert!(start().await.unwrap().recording_ms > 0);
        assert_eq!(refusal(start().await).0, 409);
        let steps = "ARRAY[now_ms + 2500, now_ms + 3000], '{started,hint}', NULL, NULL, 1, 0, false";
        let now = "(SELECT (extract(epoch FROM ends_at) * 1000)::bigint - 6000 AS now_ms FROM study_clips) clip";
        run_sql(&app, &format!("INSERT INTO problems SELECT '{}', 'p', now_ms, 'Area', {steps} FROM {now}", ada.id))
            .await;
        eventually(async || next_clip(&rater).await.is_some()).await;
        next_clip(&rater).await.unwrap()
    })
    .await;

    let clip: RaterClip = other.reached_by(&rater.api).get(&path).await.unwrap();
    let picture = STANDARD.decode(&clip.frames[0].image).unwrap();
    assert!(clip.frames.len() > 1 && clip.sound.is_none() && image::load_from_memory(&picture).is_ok());
    for frame in &clip.frames {
        let crop = image::load_from_memory(&STANDARD.decode(&frame.image).unwrap()).unwrap();
        assert_eq!(crop.width(), crop.height(), "the frame at {} ms is the whole camera's", frame.at_ms);
    }
    assert_eq!(clip.events.iter().map(|event| &*event.step).collect::<Vec<_>>(), ["started", "hint"]);
    for (caller, status) in
        [(&app.admin, 401), (&own, 401), (&app.node.api, 401), (&novice.api, 403), (&outsider.api, 404)]
    {
        assert_eq!(refusal(caller.get::<RaterClip>(&path).await).0, status);
    }
    assert_eq!(next_clip(&novice).await, None);

    let mark = |at_ms, label| json!({ "question": "attention", "at_ms": at_ms, "label": label });
    let save =
        async |marks| rater.api.send::<()>(Method::PUT, &path, json!({ "scheme": "attention", "marks": marks })).await;
    assert_eq!(refusal(save(vec![mark(500, "paper")]).await), (400, "marks".into()));
    save(vec![mark(0, "paper"), mark(900, "screen")]).await.unwrap();
    assert_eq!((next_clip(&rater).await, analysis(&app, &study).await.readings.len()), (None, 0));
    let agreeing = json!({ "scheme": "attention", "marks": [mark(0, "screen")] });
    qualified_rater(&app, &study, "Sol").await.api.send::<()>(Method::PUT, &path, agreeing).await.unwrap();
    assert_eq!(analysis(&app, &study).await.readings[0].accuracy, Some(1.0));

    let (marks, labels) = (export(&app, &study, "marks").await, export(&app, &study, "labels").await);
    assert!(marks.contains("\"rater-1\",\"attention\",900,\"screen\""));
    let clip_name = &marks[marks.find("\"c-").unwrap()..][..15];
    assert!(labels.contains(clip_name) && !path.contains(&clip_name[3..]), "{clip_name}");
    run_sql(&app, "UPDATE school SET requires_guardian_consent = true").await;
    for file in ["marks", "labels", "items"] {
        assert_eq!(export(&app, &study, file).await.lines().count(), 1, "{file}");
    }
    run_sql(&app, "UPDATE school SET requires_guardian_consent = false").await;
    eventually(async || app.db.count("audit_log WHERE route = 'clip watched' AND detail ^@ 'Rae'").await == 1).await;

    let key: Vec<u8> = sqlx::query_scalar("SELECT key FROM study_keys").fetch_one(&app.db.pool).await.unwrap();
    assert!(is_on_disk(&app, &key).await && !is_on_disk(&app, &picture[picture.len() - 40..]).await);
    own.delete(&own_path).await.unwrap();
    assert_eq!(refusal(rater.api.get::<RaterClip>(&path).await).0, 404);
    assert_eq!(import(&app, &study, &labels).await.unwrap().imported, 0);
    for (table, rows) in app.db.dump().await {
        assert!(rules::erasure(&table) != Some(crate::erasure::Rule::Erased) || rows == "[]", "{table}");
    }
    eventually(async || !is_on_disk(&app, &key).await).await;
}

#[tokio::test]
async fn every_other_way_out_erases_an_uploaded_clip() {
    let app = TestApp::new().await;
    let (study, frames) = (open_study(&app, &["expressivity"]).await, acted_frames(&[Act::Watching]));
    let hum: Vec<u8> =
        (0..32_000).flat_map(|at| (((f64::from(at) / 9.0).sin() * 9000.0) as i16).to_le_bytes()).collect();
    let upload = async |frames: &[ClipFrame]| {
        let participant = detail(&app, &study).await.participants[0].id;
        let clip = json!({ "participant": participant, "frames": frames, "sound": STANDARD.encode(&hum) });
        app.admin.send::<()>(Method::POST, &format!("/api/studies/{}/clips", study.id), clip).await
    };
    let (ada, rater) = (app.join("Ada").await, qualified_rater(&app, &study, "Rae").await);
    let record = async |student: &Identity| {
        consent(&app, &study, student, EVERYTHING).await.unwrap();
        upload(&frames).await.unwrap();
        let face =
            "'p', 1, '{}', '{}', '{1}') ON CONFLICT (student_id, problem, began_ms) DO UPDATE SET embedding = '{1}'";
        run_sql(&app, &format!("INSERT INTO problem_faces VALUES ('{}', {face}", student.id)).await;
    };
    let kept = async || {
        let (pictures, keys) = (app.db.count("study_media").await, app.db.count("study_keys").await);
        [
            pictures + keys,
            app.db.count("study_items").await,
            app.db.count("problem_faces WHERE embedding <> '{}'").await,
        ]
    };

    record(&ada).await;
    assert_eq!(
        (kept().await, app.db.count("study_items WHERE jsonb_typeof(measures -> 'sound') = 'array'").await),
        ([6, 1, 1], 1)
    );
    let clip: RaterClip = rater.api.get(&next_clip(&rater).await.unwrap()).await.unwrap();
    assert!(clip.sound == Some(STANDARD.encode(&hum)) && clip.frames[3].image == frames[3].image);
    app.put("/api/school/settings", json!({ "totals_only": true })).await.unwrap();
    assert!(message(upload(&frames).await).contains("totals-only"));
    app.put("/api/school/settings", json!({})).await.unwrap();
    run_sql(&app, "UPDATE students SET exempt = true").await;
    assert!(message(upload(&frames).await).contains("exempt"));
    run_sql(&app, "UPDATE students SET exempt = false").await;
    let not_a_picture = ClipFrame { at_ms: 1900, image: STANDARD.encode("text") };
    assert!(message(upload(&[not_a_picture]).await).contains("The frame at 1900 ms"));
    consent(&app, &study, &ada, StudyConsent { clips: true, ..Default::default() }).await.unwrap();
    assert_eq!((kept().await, refusal(upload(&frames).await).0), ([0; 3], 409));

    record(&ada).await;
    run_sql(&app, "UPDATE school SET requires_guardian_consent = true").await;
    assert_eq!((next_clip(&rater).await, refusal(consent(&app, &study, &ada, EVERYTHING).await).0), (None, 403));
    run_sql(&app, "UPDATE students SET guardian_consent_at = now()").await;
    assert!(next_clip(&rater).await.is_some());
    run_sql(
        &app,
        "UPDATE students SET guardian_consent_at = NULL; UPDATE school SET requires_guardian_consent = false",
    )
    .await;
    assert_eq!(kept().await, [0; 3]);

    record(&ada).await;
    for (days, left) in [(9, [6, 1, 1]), (2, [0; 3])] {
        let age = format!("SET ends_at = ends_at - interval '{days} days'");
        run_sql(&app, &format!("UPDATE study_clips {age}; UPDATE study_items {age}")).await;
        run_sql(&app, &format!("UPDATE problem_faces SET stored_at = stored_at - interval '{days} days'")).await;
        app.store().await.apply_study_retention().await.unwrap();
        assert_eq!(kept().await, left);
    }

    record(&ada).await;
    app.admin.as_student(&ada).delete("/api/me").await.unwrap();
    assert_eq!(kept().await, [0; 3]);

    let bo = app.join("Bo").await;
    record(&bo).await;
    app.admin.send::<()>(Method::POST, &format!("/api/studies/{}/end", study.id), ()).await.unwrap();
    assert_eq!((kept().await, refusal(rater.desk().await).0, refusal(upload(&frames).await).0), ([0, 1, 0], 401, 409));
    app.admin.as_student(&bo).delete(&format!("/api/me/studies/{}", study.id)).await.unwrap();
    assert_eq!(kept().await, [0; 3]);
}

#[tokio::test]
async fn a_student_who_is_merged_during_a_lesson_can_still_withdraw() {
    let app = TestApp::new().await;
    let (study, lesson) = (open_study(&app, &["affect"]).await, app.start_lesson().await);
    let (ada, twin, store) = (app.join("Ada").await, app.join("Ada again").await, app.store().await);
    consent(&app, &study, &ada, EVERYTHING).await.unwrap();
    store.write(vec![summary(&lesson, &ada, 1, 0), summary(&lesson, &twin, 1, 0)]).await.unwrap();
    assert_eq!(store.merge_students(ada.id, twin.id).await.unwrap(), Some(twin.id));

    let own = app.admin.as_student(&ada);
    assert_eq!(own.get::<Vec<OwnStudy>>("/api/me/studies").await.unwrap()[0].consent, Some(EVERYTHING));
    own.delete(&format!("/api/me/studies/{}", study.id)).await.unwrap();
    assert_eq!(app.db.count("study_participants").await, 0);
}

#[tokio::test]
async fn a_withdrawal_stands_and_is_logged_though_shredding_fails() {
    let app = TestApp::new().await;
    let (study, ada) = (open_study(&app, &["affect"]).await, app.join("Ada").await);
    consent(&app, &study, &ada, EVERYTHING).await.unwrap();
    run_sql(&app, "ALTER TABLE study_shreds RENAME since TO broken").await;
    assert!(app.store().await.shred_clips().await.is_err());
    app.admin.as_student(&ada).delete(&format!("/api/me/studies/{}", study.id)).await.unwrap();
    assert_eq!(app.db.count("study_participants").await, 0);
    eventually(async || app.db.count("audit_log WHERE route = 'study withdrawal'").await == 1).await;
}
