//! Fitting to a study's labels, and using what wins. The features are planted.

use rapt_engagement::{FaceStatistics, Measures};

use super::*;

const ITEMS: usize = 120;

/// Ten students' items, each of one of three kinds. The face shows the kind, and the sound adds to expressivity.
async fn plant(app: &TestApp, study: &Study) {
    for _ in 0..10 {
        consent(app, study, &app.join("Planted").await, EVERYTHING).await.unwrap();
    }
    let (participants, mut random) = (detail(app, study).await.participants, fastrand::Rng::with_seed(6));
    let mut labels = "item,rater,question,label\n".to_owned();
    for item in 0..ITEMS {
        let (kind, loud) = (item % 3, random.usize(..3));
        let mut noise = |count: usize, first: usize| {
            Some((0..count).map(|place| if place == 0 { first as f32 } else { 0.0 } + random.f32() * 0.1).collect())
        };
        // In this school a level head is at its paper, and a lowered one at its screen.
        let mut look = vec![0.0; 9];
        look.push(1.0);
        [[4, 5], [9, 9], [0, 1]][kind].into_iter().filter(|&place| place < 9).for_each(|place| look[place] = 3.0);
        let measures = Measures {
            face: noise(FaceStatistics::COUNT, kind),
            geometry: noise(FaceStatistics::geometry_names().len(), 0),
            sound: noise(rapt_learn::MFCC_FEATURES, loud),
            looks: vec![look],
            ..Measures::default()
        };
        let insert = "INSERT INTO study_items (study_id, name, source, participant_id, measures, check_in)
                      VALUES ($1, $2, 'live', $3, $4, $5)";
        let insert = sqlx::query(insert).bind(study.id.0).bind(item.to_string()).bind(participants[item % 10].id.0);
        let affects = ["satisfied", "confused", "bored"];
        insert.bind(json!(measures)).bind(affects[random.usize(..3)]).execute(&app.db.pool).await.unwrap();
        let (affect, attention) = (affects[kind], ["screen", "paper", "wandering"][kind]);
        for rater in ["A", "B"] {
            labels += &format!("{item},{rater},affect,{affect}\n{item},{rater},attention,{attention}\n");
        }
        labels += &format!("{item},A,expressivity,{}\n", 1 + kind + loud);
    }
    import(app, study, &labels).await.unwrap();
}

async fn fit(app: &TestApp, study: &Study, kind: &str) -> rapt_client::Result<StudyModel> {
    app.admin.send(Method::POST, &format!("/api/studies/{}/models", study.id), json!({ "kind": kind })).await
}

async fn adoption(app: &TestApp, method: Method, model: &StudyModel) -> rapt_client::Result<()> {
    app.admin.send(method, &format!("/api/study-models/{}/adoption", model.id), ()).await
}

#[tokio::test]
async fn only_a_model_that_wins_reaches_the_dashboard_and_it_can_be_taken_back() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect", "attention", "expressivity"]).await;
    assert!(message(fit(&app, &study, "affect").await).contains("too few"));
    plant(&app, &study).await;
    let chance = fit(&app, &study, "check_ins").await.unwrap();
    assert_eq!(refusal(adoption(&app, Method::PUT, &chance).await).0, 409);
    let models = [fit(&app, &study, "affect").await.unwrap(), fit(&app, &study, "attention").await.unwrap()];

    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (_, mut student) = app.attend("Not in the study").await;
    let as_built = |status: &Status| status.attention == Attention::Screen && status.affect.is_none();
    tile_becomes(&mut dashboard, &mut student, as_built).await;
    for model in &models {
        adoption(&app, Method::PUT, model).await.unwrap();
    }
    tile_becomes(&mut dashboard, &mut student, |status| {
        status.attention == Attention::Paper && status.affect.is_some()
    })
    .await;
    for model in &models {
        adoption(&app, Method::DELETE, model).await.unwrap();
    }
    tile_becomes(&mut dashboard, &mut student, as_built).await;
    assert_eq!(app.db.count("study_items").await, ITEMS as i64);
}

#[tokio::test]
async fn expressivity_is_fitted_from_each_kind_of_feature() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect", "attention", "expressivity"]).await;
    plant(&app, &study).await;
    let StudyModelResult::Regression { fits, units } = fit(&app, &study, "expressivity").await.unwrap().result else {
        panic!("it is no regression");
    };
    let r2: Vec<_> = fits.iter().map(|fit| fit.score.r2).collect();
    let [action_units, geometry, face, sound, both] = r2[..] else { panic!("{r2:?}") };
    assert!(
        geometry < 0.1
            && [action_units, face, sound].iter().all(|half| (0.2..0.7).contains(half))
            && both > face.max(sound) + 0.3,
        "{r2:?}"
    );
    assert_eq!(units.iter().max_by(|a, b| a.importance.total_cmp(&b.importance)).unwrap().code, "AU1");
}

#[tokio::test]
async fn a_classifier_that_would_flag_glances_loses_though_it_is_right_on_their_means() {
    let app = TestApp::new().await;
    let study = open_study(&app, &["affect", "attention", "expressivity"]).await;
    plant(&app, &study).await;
    let look = |down: f32, lids: f32| json!([0, 0, 0, 0, down, down / 2.0, 0, lids, 0, 1]);
    let wins = async |of_each_kind: Value| {
        let looks = format!("jsonb_build_object('looks', '{of_each_kind}'::jsonb -> (name::integer % 3))");
        run_sql(&app, &format!("UPDATE study_items SET measures = {looks}")).await;
        let result = fit(&app, &study, "attention").await.unwrap().result;
        matches!(result, StudyModelResult::Classifier { score } if score.wins)
    };
    // Here wanderers look down throughout, and those at their screens a quarter of the time.
    let (level, down, paper) = (look(0.0, 0.0), look(2.0, 0.0), look(0.0, 1.5));
    assert!(wins(json!([[look(0.5, 0.0)], [paper], [down]])).await);
    assert!(!wins(json!([[level, level, level, down], vec![&paper; 4], vec![&down; 4]])).await);

    run_sql(&app, "UPDATE school SET requires_guardian_consent = true").await;
    assert!(message(fit(&app, &study, "attention").await).contains("too few"));
}
