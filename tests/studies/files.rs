//! `rapt study`, and the same over REST.

use std::process::Command;

use super::*;

const SCORES: &str = "Student Id,Emotion label,Emotion Probability,Focus Probability,Calculated MES,Ground Truth (ACTUAL) \n\
                      1,happy,0.5,0.9,0,engaged\n2,sad,1,0.5,9,engaged\n3,neutral,0.5,1,0,not engaged\n4,angry,0.2,0.1,9,not engaged\n";
const SURVEY: &str = "Angry,Disgust,Fear,Happy,Sad,Surprise,Neutral\n1,1,-,2,0,1,2\n2,,2,4,0,2,4\n";
const LABELS: &str = "item,rater,label\na,x,1\na,y,1\nb,x,2\nb,y,2.5\nc,x,4\nc,y,4\nc,z,\nd,z,1\n";

/// What it printed, or the one line with which it failed.
fn study(arguments: &[&str], file: &str) -> Result<String, String> {
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, file).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_rapt"));
    let output = command.arg("study").args(arguments).arg(saved.path()).output().unwrap();
    let [printed, complaint] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!printed.contains("NaN") && (printed.is_empty() != output.status.success()), "{printed}{complaint}");
    if output.status.success() { Ok(printed) } else { Err(complaint) }
}

fn report(arguments: &[&str], file: &str) -> Value {
    serde_json::from_str(&study(&[arguments, &["--json"]].concat(), file).unwrap()).unwrap()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn evaluate_works_the_score_out_again() {
    let counts = |report: &Value| ["tp", "fn", "fp", "tn"].map(|name| report[name].as_u64().unwrap());
    let found = report(&["evaluate"], SCORES);
    assert_eq!((counts(&found), counts(&found["best"])), ([1, 1, 1, 1], [2, 0, 1, 1]));
    let product: f64 = 3.053635324 * 1.299157178 * 3.0608975325 * 0.6067417852;
    assert_near(&found["geometric_mean"], product.powf(0.25));
    assert_eq!(counts(&report(&["evaluate", "--threshold", "3.06"], SCORES)), [0, 2, 1, 1]);
    assert_eq!(report(&["evaluate", "--threshold", "6"], SCORES)["precision"], Value::Null);
    let own_weight = "emotion,p_emotion,weight,p_engaged,truth\nsad,0.5,4.12,0.94,engaged\n";
    assert_eq!(counts(&report(&["evaluate"], own_weight)), [1, 0, 0, 0]);
}

#[test]
fn weights_and_alpha_are_as_worked_by_hand() {
    let found = report(&["weights"], SURVEY);
    assert_near(&found["rmse"], 0.0);
    [("fear", 1.5), ("happy", 3.0), ("sad", 0.0)]
        .into_iter()
        .for_each(|(name, it)| assert_near(&found["weights"][name], it));
    assert_near(&report(&["agreement"], LABELS)["alpha"], 1.0 - 2.0 / (26.0 / 5.0));
    assert_near(&report(&["agreement", "--level", "interval"], LABELS)["alpha"], 1.0 - 0.5 / (110.5 / 5.0));
    assert_near(&report(&["agreement", "--level", "ordinal"], LABELS)["alpha"], 1.0 - 2.0 / (198.0 / 5.0));
    let words = LABELS
        .replace(",1\n", ",Calm\n")
        .replace(",2\n", ",uneasy\n")
        .replace("2.5", "tense")
        .replace('4', "Very-tense");
    let in_order = report(&["agreement", "--level", "ordinal", "--labels", "calm,uneasy,tense,very tense"], &words);
    assert_near(&in_order["alpha"], 1.0 - 2.0 / (198.0 / 5.0));
    let by_name = report(&["agreement"], &words.replace("a,y,Calm", "a,y,ｃａｌｍ."));
    assert_near(&by_name["alpha"], 1.0 - 2.0 / (26.0 / 5.0));
    assert!(by_name["notes"][0].as_str().unwrap().starts_with("Row 4: \"uneasy\" occurs only once"));
}

#[test]
fn a_file_from_another_spreadsheet_gives_the_same_result() {
    for (tool, clean) in [("evaluate", SCORES), ("weights", SURVEY), ("agreement", LABELS)] {
        let body = clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n;;\r\n").to_uppercase();
        let saved = format!("\u{feff}Pilot, week 2\r\n\r\n{body}");
        assert_eq!(report(&[tool], &saved), report(&[tool], clean));
        assert_eq!(study(&[tool], &saved).unwrap(), study(&[tool], clean).unwrap());
    }
}

#[test]
fn a_spreadsheets_own_sums_are_no_student() {
    let named = "Name,Angry,Disgust,Fear,Happy,Sad,Surprise,Neutral\nMax,1,1,-,2,0,1,2\nMin,2,,2,4,0,2,4\n";
    for (tool, clean, summed) in [
        ("weights", SURVEY, format!("{named}Average,1.5,1,2,3,0,1.5,3\nTOTAL:,3,1,2,6,0,3,6\n")),
        ("evaluate", SCORES, format!("{SCORES}Mean,,0.55,0.625,4.5,\n")),
        ("agreement", LABELS, format!("{LABELS}b,Average,2.25\nTotal,,15.5\n")),
    ] {
        assert_eq!(report(&[tool], &summed), report(&[tool], clean));
    }
    let unheaded = study(&["weights"], &format!("{SURVEY}1.5,1,2,3,0,1.5,3\n")).unwrap_err();
    assert!(unheaded.contains("Row 4: it seems to hold the averages"), "{unheaded}");
}

#[test]
fn a_file_that_has_no_result_is_told_why() {
    let cases: [(&[&str], String, &str); 12] = [
        (&["evaluate"], SCORES.replace("sad", "sleepy"), "Row 3: Emotion label \"sleepy\" is not angry"),
        (&["evaluate"], SCORES.replace("0.9", "90"), "Row 2: Focus Probability \"90\" is not from 0 to 1"),
        (&["evaluate"], SCORES.replace("not engaged", "maybe"), "Row 4"),
        (&["evaluate"], LABELS.into(), "No row names the columns"),
        (&["weights"], SURVEY.replace('4', "7"), "Row 3: Happy \"7\" is outside the scheme"),
        (&["weights"], SURVEY.replace(",0,", ",-,"), "no rating of sad"),
        (&["agreement"], "item,rater,label\na,x,1\nb,x,2\n".into(), "a single rater"),
        (&["agreement"], "item,rater,label\na,x,1\na,y,1.0\n".into(), "no variation"),
        (&["agreement"], format!("{LABELS}A,X,3\n"), "Row 10: rater \"x\" gave item \"a\" another label in row 2"),
        (&["agreement", "--labels", "1,2,4"], LABELS.into(), "Row 5: the label \"2.5\" is outside the scheme"),
        (&["agreement", "--level", "interval"], LABELS.replace('4', "inf"), "Row 6: label \"inf\" is not a number"),
        (&["agreement"], "item,rater,question,label\na,x,p,1\na,x,q,1\n".into(), "one of the file's questions"),
    ];
    for (arguments, file, cause) in cases {
        let complaint = study(arguments, &file).unwrap_err();
        assert!(complaint.contains(cause) && complaint.lines().count() == 1, "{complaint}");
    }
}

#[test]
fn no_damage_to_a_file_gives_a_crash_or_a_missing_figure() {
    use rapt_learn::study::*;
    let mut random = fastrand::Rng::with_seed(5);
    let mut damaged = |file: &str| {
        let mut bytes = file.as_bytes().to_vec();
        for _ in 0..2 {
            let place = random.usize(..bytes.len());
            bytes[place] = *random.choice(b"0019-,.e\n\"x ").unwrap();
        }
        bytes
    };
    for level in [LabelLevel::Nominal, LabelLevel::Ordinal, LabelLevel::Interval].repeat(60) {
        let options = AgreementOptions { level, ..Default::default() };
        assert!(evaluate_file(&damaged(SCORES), 3.0).ok().is_none_or(|it| it.geometric_mean.is_finite()));
        assert!(weights_of_file(&damaged(SURVEY)).ok().is_none_or(|it| it.rmse.is_finite()));
        assert!(agreement_in_file(&damaged(LABELS), &options).ok().is_none_or(|it| it.alpha <= 1.0));
    }
}

#[tokio::test]
async fn rest_gives_the_same_and_weights_can_be_applied_and_undone() {
    let app = TestApp::with(Mode::Full, |config| config.limits.max_study_file_bytes = 1000).await;
    let post = async |tool: &str, file: &str| {
        app.admin.raw(Method::POST, &format!("/api/study-tools/{tool}"), file.into()).await.unwrap().json::<Value>()
    };
    assert_eq!(post("evaluate?threshold=2", SCORES).await.unwrap(), report(&["evaluate", "--threshold", "2"], SCORES));
    assert_eq!(
        post("agreement?level=ordinal", LABELS).await.unwrap(),
        report(&["agreement", "--level", "ordinal"], LABELS)
    );
    assert_eq!(refusal(post("agreement?level=ratio", LABELS).await).0, 400);
    assert_eq!(refusal(post("weights", &SURVEY.repeat(20)).await).0, 413);

    let (fitted, lesson) = (post("weights", SURVEY).await.unwrap(), app.start_lesson().await);
    let apply = async |weights: &Value| {
        let change = json!({ "class_id": app.class.id, "weights": weights });
        app.admin.send::<WeightChange>(Method::POST, "/api/study-weights", change).await
    };
    let in_lesson = async || {
        let level: SettingsLevel = app.admin.get(&format!("/api/lessons/{}/settings", lesson.id)).await.unwrap();
        level.effective.weights.unwrap()
    };
    let (before, first) = (in_lesson().await, apply(&fitted["weights"]).await.unwrap());
    assert_eq!(json!(in_lesson().await), fitted["weights"]);
    assert!(message(apply(&json!(rapt_engagement::PerEmotion::new([1.0; 7]))).await).contains("would score about 1.9"));
    let second = apply(&json!(rapt_engagement::PerEmotion::new([4.0; 7]))).await.unwrap();
    let undo = async |change: &WeightChange| app.admin.delete(&format!("/api/study-weights/{}", change.id)).await;
    assert_eq!(refusal(undo(&first).await).0, 409);
    undo(&second).await.unwrap();
    undo(&first).await.unwrap();
    assert_eq!(in_lesson().await, before);
    app.put(&format!("/api/classes/{}/settings", app.class.id), json!({ "threshold": 4.5 })).await.unwrap();
    let for_school = async || {
        app.admin.send::<Value>(Method::POST, "/api/study-weights", json!({ "weights": fitted["weights"] })).await
    };
    assert!(message(for_school().await).contains("threshold of 4.5"));
    let own = json!({ "threshold": 4.5, "weights": before });
    app.put(&format!("/api/classes/{}/settings", app.class.id), own).await.unwrap();
    for_school().await.unwrap();
    app.change_school(json!({ "locked": ["weights"] })).await.unwrap();
    assert!(message(for_school().await).contains("threshold of 4.5"));
}
