//! Raters, live observation, imports, the analysis and the export.

use super::*;

#[tokio::test]
async fn a_rater_gets_in_once_and_sees_students_only_after_practice() {
    let app = TestApp::new().await;
    let mut new = terms(&app, &[]);
    let label =
        |title: &str| json!({ "title": title, "definition": "As it says.", "example": format!("She is {title}.") });
    new["own_scheme"] =
        json!({ "title": "Posture", "level": "nominal", "labels": [label("Upright"), label("Leaning back")] });
    let study: Study = app.admin.send(Method::POST, "/api/studies", new).await.unwrap();
    let path = format!("/api/studies/{}/raters", study.id);
    let invitation: RaterInvitation = app.admin.send(Method::POST, &path, json!({ "name": "Rae" })).await.unwrap();
    let token = json!({ "token": invitation.link.rsplit('#').next() });
    let accept = async || app.node.api.send::<LinkToken>(Method::POST, "/api/rater", &token).await;
    let api = app.node.api.with_header("authorization", &format!("Bearer {}", accept().await.unwrap().token));
    assert_eq!(refusal(accept().await).0, 404);

    let (rater, lesson) = (Rater { id: invitation.rater, api }, app.start_lesson().await);
    let prompt =
        async || rater.api.send::<LivePrompt>(Method::POST, "/api/rater/prompts", json!({ "lesson": lesson.id })).await;
    assert!(rater.desk().await.unwrap().passes[0].scheme.labels.iter().all(|label| label.examples.is_empty()));
    let guesses = json!({ "scheme": "own", "labels": ["upright", "upright"] });
    assert!(!rater.api.send::<PracticeResult>(Method::POST, "/api/rater/practice", guesses).await.unwrap().passed);
    assert_eq!(refusal(prompt().await).0, 403);
    rater.qualify(&study).await.unwrap();
    assert_eq!(refusal(prompt().await).0, 404);
    let listed = detail(&app, &study).await.raters.remove(0);
    assert_eq!((listed.access, listed.qualified, listed.failed_rounds), (RaterAccess::Joined, vec!["own".into()], 1));

    app.admin.delete(&format!("/api/study-raters/{}/access", rater.id)).await.unwrap();
    assert_eq!(refusal(rater.desk().await).0, 401);
}

#[tokio::test]
async fn live_observers_watch_the_same_consenting_student_and_no_picture_is_kept() {
    let app = TestApp::new().await;
    let (study, lesson) = (open_study(&app, &["engaged", "attention"]).await, app.start_lesson().await);
    let raters = [qualified_rater(&app, &study, "Rae").await, qualified_rater(&app, &study, "Sol").await];
    let (ada, bo) = (app.join("Ada Lovelace").await, app.join("Bo").await);
    consent(&app, &study, &ada, StudyConsent::default()).await.unwrap();
    let mut unasked = app.connect(&bo, None).await;
    unasked.take_seat().await.unwrap();
    let mut student = settle_in(&app.node.api, &ada).await;
    let measured = async |source: &str| {
        app.db.count(&format!("study_items WHERE source = '{source}' AND measures ? 'face'")).await == 1
    };

    during(&mut student, async {
        eventually(async || !raters[0].desk().await.unwrap().lessons.is_empty()).await;
        for rater in &raters {
            let prompt: LivePrompt =
                rater.api.send(Method::POST, "/api/rater/prompts", json!({ "lesson": lesson.id })).await.unwrap();
            assert_eq!(prompt.student_name, "Ada Lovelace");
            let answer = async |scheme: &str, label: &str| {
                let body = json!({ "scheme": scheme, "labels": [label] });
                rater.api.send::<()>(Method::PUT, &format!("/api/rater/prompts/{}", prompt.id), body).await
            };
            assert!(message(answer("engaged", "screen").await).contains("outside the scheme"));
            answer("engaged", "engaged").await.unwrap();
            answer("attention", "screen").await.unwrap();
        }
        eventually(async || measured("live").await).await;
    })
    .await;
    student.socket.say(json!({ "type": "check_in", "feeling": "confused" })).await.unwrap();
    during(&mut student, eventually(async || measured("check_in").await)).await;

    eventually(async || app.db.count("audit_log WHERE route = 'student observed' AND detail ^@ 'Sol'").await == 1)
        .await;
    assert!(app.db.count("study_items WHERE jsonb_array_length(measures -> 'looks') > 1").await > 0);
    let found = analysis(&app, &study).await;
    assert!(found.questions[0].why_no_agreement.as_ref().unwrap().contains("no variation"));
    assert_eq!((found.score.unwrap().chosen.tp, &found.readings[0].rows[0].counts), (1, &vec![1, 0, 0]));
    assert_eq!((app.db.count("study_items").await, app.db.count("study_clips").await), (2, 0));
    let participant = detail(&app, &study).await.participants[0].id;
    let [labels, items, codebook] = [
        export(&app, &study, "labels").await,
        export(&app, &study, "items").await,
        export(&app, &study, "codebook").await,
    ];
    assert!(items.contains("\"confused\"") && items.contains("face_AU12") && labels.contains("rater-2"));
    assert!(codebook.contains("emotion.onnx") && codebook.contains("attention built in (items: 2)"), "{codebook}");
    let pseudonym = &items[items.find("\"s-").unwrap() + 3..][..12];
    assert_eq!(app.db.count(&format!("study_participants WHERE encode(pseudonym, 'hex') = '{pseudonym}'")).await, 1);
    assert!(!json!(detail(&app, &study).await).to_string().contains(pseudonym));
    for private in ["Lovelace", "Rae", "Physics", &ada.id.to_string()[24..], &participant.to_string()[24..]] {
        assert!(![&labels, &items, &codebook].iter().any(|file| file.contains(private)), "{private}");
    }
}

#[tokio::test]
async fn imported_labels_are_analysed_and_exported_whole() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect", "valence", "arousal", "emotions"]).await;
    let mut file = "Item;Rater;Question;Label\n".to_owned();
    let items = [
        ["Satisfied satisfied bored", "positive positive positive", "low medium high"],
        ["confused confused cannot_tell", "negative negative positive", "high high low"],
        ["confused confused confused", "negative negative negative", "low medium low"],
        ["bored confused satisfied", "negative negative negative", "low low low"],
    ];
    for (item, labels) in items.iter().enumerate() {
        for (question, labels) in ["affect", "valence", "arousal"].iter().zip(labels) {
            file.extend(
                labels
                    .split(' ')
                    .zip(["A", "B", "C"])
                    .map(|(label, rater)| format!("={item};{rater};{question};{label}\n")),
            );
        }
    }
    file.extend(rapt_engagement::Emotion::ALL.iter().map(|it| format!("=0;A;{};{}\n", it.name(), *it as usize % 6)));
    let outside = message(import(&app, &study, &format!("{file}9;A;affect;sleepy\n")).await);
    assert!(outside.contains("Row 45: the label \"sleepy\" is outside the scheme"), "{outside}");
    assert_eq!(app.db.count("study_items").await, 0);
    assert_eq!(import(&app, &study, &file).await.unwrap(), LabelImport { imported: 43, skipped: 0 });

    let found = analysis(&app, &study).await;
    let question = |key: &str| found.questions.iter().find(|question| question.key == key).unwrap();
    let affect = question("affect").agreement.as_ref().unwrap();
    assert_eq!((question("affect").cannot_tell, affect.ties, affect.labels), (1, 1, 11));
    assert!((affect.alpha - (1.0 - 5.0 / (72.0 / 10.0))).abs() < 1e-12);
    assert_eq!(affect.by_label[1].confusion, [1.0 / 6.0, 8.0 / 6.0, 1.0 / 6.0]);
    assert_eq!(["arousal", "arousal_merged"].map(|key| question(key).agreement.as_ref().unwrap().ties), [1, 0]);
    assert!(question("happy").why_no_agreement.as_ref().unwrap().contains("a single rater"));
    let counts = |mapping: usize| found.mappings[mapping].rows.iter().map(|row| row.counts.clone()).collect::<Vec<_>>();
    assert_eq!([counts(0), counts(1)], [[[1, 0], [0, 2]], [[0, 1], [0, 1]]]);
    assert_eq!(counts(2), [[1, 0, 0], [0, 1, 1], [0, 0, 0]]);
    assert!((found.weights.unwrap().weights.happy - 3.0).abs() < 1e-9);

    let exported = export(&app, &study, "labels").await;
    assert!(
        exported.contains("\"'=1\",\"rater-3\",\"affect\",\"cannot_tell\"")
            && export(&app, &study, "items").await.contains("tied")
    );
    import(&app, &study, &exported).await.unwrap();
    assert_eq!(export(&app, &study, "labels").await, exported);
}

#[tokio::test]
async fn a_consensus_takes_two_raters_and_more_than_could_not_tell() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect"]).await;
    let items =
        ["bored", "bored cannot_tell cannot_tell", "bored bored cannot_tell cannot_tell", "bored bored cannot_tell"];
    let mut file = "item,rater,label\n".to_owned();
    for (item, labels) in items.iter().enumerate() {
        file.extend(labels.split(' ').enumerate().map(|(rater, label)| format!("{item},{rater},{label}\n")));
    }
    import(&app, &study, &file).await.unwrap();
    let table = export(&app, &study, "items").await;
    assert_eq!(table.lines().skip(1).map(|row| row.contains("bored")).collect::<Vec<_>>(), [false, false, false, true]);
}

#[tokio::test]
async fn a_file_cannot_add_labels_under_a_raters_pseudonym() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect"]).await;
    qualified_rater(&app, &study, "Rae").await;
    let refused = message(import(&app, &study, "item,rater,label\n1,Rater-1,bored\n1,rater-2,bored\n").await);
    assert!(refused.contains("“Rater-1” is the pseudonym"), "{refused}");
    assert_eq!((app.db.count("study_items").await, app.db.count("study_raters").await), (0, 1));
    assert_eq!(import(&app, &study, "item,rater,label\n1,rae,bored\n").await.unwrap().imported, 1);
}

#[tokio::test]
async fn attention_only_mode_erases_studies_and_allows_none() {
    let app = TestApp::new().await;
    let (study, ada) = (open_study(&app, &["affect"]).await, app.join("Ada").await);
    let rater = qualified_rater(&app, &study, "Rae").await;
    consent(&app, &study, &ada, EVERYTHING).await.unwrap();
    import(&app, &study, "item,rater,label\n1,Rae,bored\n").await.unwrap();
    let weights = json!({ "weights": rapt_engagement::Settings::default().weights });
    app.admin.send::<Value>(Method::POST, "/api/study-weights", &weights).await.unwrap();

    app.change_school(json!({ "mode": "attention_only" })).await.unwrap();
    for (table, rows) in app.db.dump().await {
        assert!(rules::erasure(&table).is_none() || rows == "[]", "{table}");
    }
    assert_eq!(refusal(rater.desk().await).0, 401);
    assert_eq!(app.admin.as_student(&ada).get::<Value>("/api/me/studies").await.unwrap(), json!([]));
    for (path, body) in
        [("studies", terms(&app, &["attention"])), ("study-weights", weights), ("study-tools/weights", json!({}))]
    {
        assert_eq!(refusal(app.admin.send::<Value>(Method::POST, &format!("/api/{path}"), body).await).0, 409);
    }
}
