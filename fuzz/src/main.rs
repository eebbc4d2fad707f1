//! `PARSER` names the parser. Any panic, overflow, hang or great use of memory is a finding.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use rapt_formats::tutor_log::TutorLog;
use rapt_formats::{roster, study};
use rapt_protocol::{FrameHeader, FromStudent};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match PARSER.as_str() {
    "message" => message(bytes),
    "frame" => frame(bytes),
    "roster" => roster(bytes),
    "log" => log(bytes),
    "study" => drop((study::read_scores(bytes), study::Survey::read(bytes), study::LabelFile::read(bytes))),
    other => panic!("there is no parser {other}"),
});

fn message(bytes: &[u8]) {
    if let Ok(message) = serde_json::from_slice::<FromStudent>(bytes) {
        let text = serde_json::to_string(&message).unwrap();
        assert_eq!(serde_json::to_string(&serde_json::from_str::<FromStudent>(&text).unwrap()).unwrap(), text);
    }
}

fn frame(bytes: &[u8]) {
    if let Ok(header) = FrameHeader::decode(bytes) {
        assert_eq!(header.encode(&bytes[FrameHeader::LENGTH..]), bytes);
        assert!(u32::from(header.region.x) + u32::from(header.region.width) <= header.camera.width.into());
    }
}

fn roster(bytes: &[u8]) {
    let limits = roster::Limits { name_chars: 20, students: 5 };
    for student in roster::read(bytes, limits).into_iter().flat_map(|roster| roster.students) {
        assert!((1..=20).contains(&student.name.chars().count()) && !student.name.contains(char::is_control));
    }
}

fn log(bytes: &[u8]) {
    if let Ok(log) = TutorLog::read(bytes) {
        log.outcomes(Duration::from_secs(4));
    }
}
