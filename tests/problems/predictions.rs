//! Statistics of the face in a live lesson, and fitting on what is stored.

use rapt_engagement::{ActionUnit, FaceStatistics};
use rapt_problems::Outcome;
use rapt_protocol::FeatureSet;
use rapt_protocol::problems::OutcomeEvaluation;

use super::*;

pub(super) async fn fit(app: &TestApp) -> OutcomeEvaluation {
    app.admin.send(Method::POST, "/api/outcome-models", ()).await.unwrap()
}

async fn school_with(problems: &[rapt_learn::Problem]) -> TestApp {
    let (app, mut students) = (TestApp::new().await, Vec::new());
    for _ in 0..=problems.iter().map(|problem| problem.student).max().unwrap() {
        students.push(app.join("Student").await.id);
    }
    let origin = ago(90_000).timestamp_millis();
    app.store().await.add_sample_problems(&students, problems, origin).await.unwrap();
    app
}

#[tokio::test]
async fn a_planted_frown_is_found_and_attention_only_mode_erases_all_of_it() {
    let app = school_with(&rapt_learn::simulated_problems(20, 30, 1)).await;
    let evaluation = fit(&app).await;
    assert_eq!((evaluation.outcomes.total(), evaluation.students), (600, 20));
    assert!(evaluation.scores.iter().any(|row| (row.features, row.seconds) == (FeatureSet::Face, 5) && row.score.wins));
    let chart = evaluation.action_units.unwrap().outcomes;
    let frowns = chart.iter().filter(|means| means.means[ActionUnit::Au4 as usize] > 1.5).map(|means| means.outcome);
    assert_eq!(Vec::from_iter(frowns), [Outcome::Giveup]);
    assert_eq!(app.db.count("problem_faces WHERE embedding <> '{}'").await, 0, "nobody agreed to it");

    app.change_school(json!({ "mode": "attention_only" })).await.unwrap();
    assert_eq!(app.db.count("problem_faces").await + app.db.count("outcome_models").await, 0);
    let evaluation = fit(&app).await;
    assert!(evaluation.action_units.is_none() && !evaluation.scores.is_empty());
    assert!(evaluation.scores.iter().all(|row| !row.features.uses_face()));
}

#[tokio::test]
async fn the_command_fits_beside_a_running_server() {
    let app = school_with(&rapt_learn::simulated_problems(8, 8, 3)).await;
    let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_rapt"));
    let url = sqlx::ConnectOptions::to_url_lossy(&app.db.through_link);
    let output = command.args(["fit", "--json"]).env("DATABASE_URL", url.as_str()).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed: OutcomeEvaluation = serde_json::from_slice(&output.stdout).unwrap();
    let served: OutcomeEvaluation = app.admin.get("/api/outcome-models").await.unwrap();
    assert!(printed.outcomes.total() == 64 && served.fitted_at >= printed.fitted_at);
}

#[tokio::test]
async fn with_shuffled_labels_every_model_is_rejected_and_nothing_is_predicted() {
    // Nothing happens before the last horizon, or the early log would rightly give the outcome away.
    let (mut problems, mut random) = (rapt_learn::simulated_problems(20, 30, 2), fastrand::Rng::with_seed(2));
    let mut stories = Vec::from_iter(problems.iter().map(|problem| problem.actions.clone()));
    random.shuffle(&mut stories);
    for (problem, mut actions) in problems.iter_mut().zip(stories) {
        actions.iter_mut().for_each(|action| action.after_ms += 90_000);
        (problem.actions, problem.ended_ms) = (actions, problem.started_ms + 195_000);
    }
    let app = school_with(&problems).await;
    let scores = fit(&app).await.scores;
    assert!(scores.len() > 10 && scores.iter().all(|row| !row.score.wins && !row.used), "{scores:?}");
    assert_eq!(app.db.count("outcome_models WHERE models = '[]'").await, 1);
}

#[tokio::test]
async fn the_embedding_is_kept_only_with_a_studys_consent_and_until_that_is_withdrawn() {
    let app = TestApp::new().await;
    let (tutor, _lesson, ada) = (tutor(&app).await, app.start_lesson().await, app.join("Ada").await);
    let consent = "WITH study AS (
                       INSERT INTO studies (name, purpose, schemes, window_seconds, retention_days, uploads, embedding)
                       VALUES ('Study', 'Test', '[]', 10, 30, false, true) RETURNING id
                   )
                   INSERT INTO study_participants (study_id, student_id, clips, uploads, embedding)
                   SELECT study.id, students.id, false, false, true FROM study, students";
    app.db.execute(consent).await;
    let mut student = settle_in(&app.node.api, &ada).await;
    report(&tutor, &story(ada.id, "p", Utc::now(), "")).await;
    let end = Utc::now() + TimeDelta::seconds(11);
    let ending = async {
        eventually(async || Utc::now() > end).await;
        report(&tutor, &[json!({ "student": ada.id, "problem": "p", "time": end, "event": "ended" })]).await;
        eventually(async || app.db.count("problem_faces").await == 1).await;
    };
    during(&mut student, ending).await;
    assert_eq!(app.db.count("problem_faces WHERE 0 <> ANY (embedding)").await, 1);
    app.store().await.apply_retention().await.unwrap();
    assert_eq!(app.db.count("problem_faces WHERE embedding <> '{}'").await, 1);
    app.db
        .execute(
            "UPDATE studies SET retention_days = 1; UPDATE problem_faces SET stored_at = now() - interval '2 days'",
        )
        .await;
    app.store().await.apply_retention().await.unwrap();
    assert_eq!(app.db.count("problem_faces WHERE embedding = '{}'").await, 1, "the study's own retention holds");
    app.db.execute("UPDATE problem_faces SET embedding = '{1}'; DELETE FROM study_participants").await;
    assert_eq!(app.db.count("problem_faces WHERE embedding = '{}' AND whole <> '{}'").await, 1);
}

#[tokio::test]
async fn the_face_is_summed_up_for_each_problem_even_when_its_start_is_reported_late() {
    let app = TestApp::new().await;
    let (tutor, _lesson, other) = (tutor(&app).await, app.start_lesson().await, app.add_node().await);
    let (ada, mut student) = app.attend("Ada").await;
    let events = story(ada.id, "p", Utc::now(), "-.");
    let [start, end] = [0, 2].map(|place| events[place]["time"].as_str().unwrap().parse::<DateTime<Utc>>().unwrap());
    let reporting = async {
        eventually(async || Utc::now() > start + TimeDelta::seconds(3)).await;
        report(&other.reached_by(&tutor), &events[..1]).await;
        eventually(async || Utc::now() > end).await;
        report(&other.reached_by(&tutor), &events).await;
        eventually(async || app.db.count("problem_faces").await == 1).await;
    };
    during(&mut student, reporting).await;
    let width = FaceStatistics::COUNT;
    let one_horizon = format!("cardinality(early) = {width} AND cardinality(whole) = {width} AND early <> whole");
    assert_eq!(
        app.db.count(&format!("problem_faces WHERE {one_horizon} AND 0 <> ANY (early) AND embedding = '{{}}'")).await,
        1
    );

    app.node.api.as_student(&ada).delete("/api/me").await.unwrap();
    assert_eq!(app.db.count("problem_faces").await, 0);
}
