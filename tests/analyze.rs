//! `rapt analyze`

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rapt_camera::{Act, Actor, encode};
use serde_json::{Value, json};

struct Run {
    succeeded: bool,
    lines: Vec<Value>,
    complaint: String,
}

fn analyze(folder: &Path, arguments: &[&str]) -> Run {
    let output =
        Command::new(env!("CARGO_BIN_EXE_rapt")).current_dir(folder).arg("analyze").args(arguments).output().unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    Run { succeeded: output.status.success(), lines, complaint: String::from_utf8(output.stderr).unwrap() }
}

fn frame(act: Act, second: u64) -> Vec<u8> {
    encode(&Actor::new(0).picture(act, Duration::from_secs(second)), 80)
}

/// One picture a second, numbered without leading zeros.
fn film(folder: &Path, acts: &[(Act, usize)]) {
    fs::create_dir_all(folder).unwrap();
    for (number, act) in (1..).zip(acts.iter().flat_map(|&(act, seconds)| vec![act; seconds])) {
        fs::write(folder.join(format!("{number}.jpg")), frame(act, number)).unwrap();
    }
}

fn column(lines: &[Value], field: &str) -> Value {
    lines.iter().map(|line| line[field].clone()).collect()
}

#[test]
fn each_folder_is_one_students_stream_whatever_the_threads() {
    let root = tempfile::tempdir().unwrap();
    film(&root.path().join("class/ada"), &[(Act::Watching, 4), (Act::LookingAway, 20)]);
    film(&root.path().join("class/bo"), &[(Act::Watching, 1), (Act::Gone, 1)]);
    fs::write(root.path().join("class/bo/._1.jpg"), "left by a Mac").unwrap();
    fs::write(root.path().join("class/bo/notes.txt"), "").unwrap();

    let Run { succeeded, lines, .. } = analyze(root.path(), &["class/ada", "class/bo", "--fps", "1", "--threads", "1"]);
    assert!(succeeded);
    assert_eq!(lines, analyze(root.path(), &["class", "--fps", "1", "--threads", "2"]).lines);
    let picked = [0, 9, 21, 22, 24, 25].map(|index| lines[index].clone());
    let files = ["ada/1", "ada/10", "ada/22", "ada/23", "bo/1", "bo/2"].map(|name| format!("class/{name}.jpg"));
    assert_eq!(column(&picked, "file"), json!(files));
    assert_eq!(column(&picked, "t"), json!([0.0, 9.0, 21.0, 22.0, 0.0, 1.0]));
    assert_eq!(
        column(&picked, "attention"),
        json!(["screen", "wandering", "wandering", "wandering", "screen", "absent"])
    );
    assert_eq!(column(&picked, "flags"), json!([[], [], [], ["low_engagement"], [], []]));
    assert!(
        lines[0]["score"].as_f64().unwrap() > 4.5
            && lines[0]["mes"].is_null()
            && lines[22]["mes"].as_f64().unwrap() < 3.0
    );
    for field in
        ["yaw", "pitch", "roll", "gaze_yaw", "gaze_pitch", "p_engaged", "emotion", "p_emotion", "emotions", "score"]
    {
        assert!(!lines[0][field].is_null() && lines[25].get(field).unwrap().is_null(), "{field}");
    }
}

#[test]
fn stills_and_crops_are_each_read_alone() {
    let root = tempfile::tempdir().unwrap();
    film(root.path(), &[(Act::Asleep, 1), (Act::Watching, 1)]);
    let stills = analyze(root.path(), &["--stills", "1.jpg", "2.jpg"]).lines;
    assert_eq!(column(&stills, "attention"), json!(["eyes_closed", "screen"]));
    assert_eq!(column(&stills, "t"), json!([null, null]));
    assert_eq!(
        column(&analyze(root.path(), &["--stills", "--attention-only", "2.jpg"]).lines, "emotions"),
        json!([null])
    );

    let face = image::imageops::crop_imm(Actor::new(0).photo(Act::Watching), 165, 85, 150, 150).to_image();
    face.save_with_format(root.path().join("face.PNG"), image::ImageFormat::Png).unwrap();
    let crop = &analyze(root.path(), &["--crops", "face.PNG"]).lines[0];
    assert_eq!((&crop["emotion"], &crop["attention"]), (&json!("happy"), &Value::Null));
    assert_eq!(crop["p_emotion"], crop["emotions"]["happy"]);
}

#[test]
fn a_bad_image_is_named_and_the_rest_are_read() {
    let root = tempfile::tempdir().unwrap();
    film(root.path(), &[(Act::Watching, 3)]);
    fs::write(root.path().join("2.jpg"), &frame(Act::Watching, 2)[..3000]).unwrap();
    let run = analyze(root.path(), &["."]);
    assert!(!run.succeeded && run.complaint.contains("2.jpg: the frame is corrupt"), "{}", run.complaint);
    assert_eq!(column(&run.lines, "face"), json!([true, null, true]));
    assert_eq!(column(&run.lines, "t"), json!([0.0, 0.25, 0.5]));

    fs::create_dir(root.path().join("empty")).unwrap();
    for (arguments, cause) in [
        (&["nowhere"][..], "cannot read nowhere"),
        (&["empty"], "holds no JPEG or PNG"),
        (&["1.jpg", "--fps", "0"], "--fps"),
        (&["1.jpg", "--max-frame-bytes", "100"], "over the limit of 100"),
    ] {
        let run = analyze(root.path(), arguments);
        assert!(!run.succeeded && run.complaint.contains(cause), "{}", run.complaint);
    }
}

#[test]
fn a_video_is_read_at_the_given_rate() {
    let root = tempfile::tempdir().unwrap();
    film(root.path(), &[(Act::Watching, 3), (Act::LookingAway, 2)]);
    let encoded = Command::new("ffmpeg")
        .current_dir(&root)
        .args(["-v", "error", "-r", "1", "-i", "%d.jpg", "-q:v", "2", "file:a:b.avi"])
        .status();
    assert!(encoded.expect("ffmpeg is installed").success());
    let run = analyze(root.path(), &["a:b.avi", "--fps", "1"]);
    assert_eq!(column(&run.lines, "attention"), json!(["screen", "screen", "screen", "wandering", "wandering"]));
    assert_eq!(analyze(root.path(), &["a:b.avi", "--fps", "0.05"]).lines.len(), 1);
    fs::write(root.path().join("notes.txt"), "no video").unwrap();
    assert!(analyze(root.path(), &["notes.txt"]).complaint.contains("nor a video"));
}
