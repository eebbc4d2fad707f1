//! No file costs much more than what it yields, and reading stops when nobody waits for it.

#[path = "support/hostile.rs"]
mod hostile;
mod support;

use std::cell::Cell;
use std::rc::Rc;

use rapt_formats::roster::{self, Limits};
use rapt_formats::study::LabelFile;
use rapt_formats::tutor_log::TutorLog;
use rapt_formats::{TableError, cancel};
use support::{workbook, workbook_of, workbook_with};

const MIB: usize = 1 << 20;
const LIMITS: Limits = Limits { name_chars: 200, students: 20_000 };
const LOG_HEADER: &str = "student,problem,time,event,correct\n";

#[track_caller]
fn assert_refused<T>(what: &str, words: &str, most_mib: usize, read: impl FnOnce() -> Result<T, TableError>) {
    let mut error = String::new();
    let memory = allocation_counter::measure(|| error = read().err().expect(what).to_string());
    assert!(error.contains(words) && memory.bytes_max < (most_mib * MIB) as u64, "{what}: {error} {memory:?}");
}

#[test]
fn a_small_workbook_takes_little_memory() {
    for (what, file, words) in hostile::workbooks(1_000_000) {
        assert_refused(what, words, 16, || roster::read(&file, LIMITS));
    }
}

#[test]
fn a_roster_is_not_read_far_past_its_limit() {
    for start in ["", "Name\n"] {
        let file = start.to_owned() + &"Bo\n".repeat(3 * MIB);
        assert_refused("short rows", "limit of 20000 rows", 8, || roster::read(file.as_bytes(), LIMITS));
    }
    let file = "\u{fdfa}".repeat(3 * MIB);
    assert_refused("one cell", "limit of 1 MiB", 8, || roster::read(file.as_bytes(), LIMITS));
}

#[test]
fn text_of_an_odd_shape_takes_no_more_memory_than_real_rows() {
    let log = |rows: String| move || TutorLog::read(rows.as_bytes());
    assert_refused("one row", "limit of 1 MiB", 32, log(LOG_HEADER.to_owned() + &",".repeat(30 * MIB)));
    assert_refused("short rows", "limit of 2000000 rows", 64, log(LOG_HEADER.to_owned() + &"a\n".repeat(15 * MIB)));
    let header = LOG_HEADER.replace("problem", &format!("problem{}", "!".repeat(10_000)));
    assert_refused("bad rows", "More than 100000 rows", 32, log(header + &"a\n".repeat(200_000)));
    let labels: String = (0..50_000).map(|number| format!("{number},a,w{number}\n")).collect();
    let labels = format!("item,rater,label\n{labels}");
    assert_refused("all labels differ", "10000 different labels", 16, || LabelFile::read(labels.as_bytes()));
}

#[test]
fn reading_stops_as_soon_as_it_is_cancelled() {
    let row = ["Ada", "p1", "2026-03-01T09:30:05Z", "started", ""];
    let header: Vec<_> = LOG_HEADER.trim().split(',').collect();
    let text = LOG_HEADER.to_owned() + &(row.join(",") + "\n").repeat(1000);
    for file in [text.into_bytes(), workbook(&[vec![&header[..]], vec![&row[..]; 1000]].concat())] {
        let read_for = |checks: usize| {
            let asked = Rc::new(Cell::new(0));
            let counter = asked.clone();
            (cancel::when(move || counter.replace(counter.get() + 1) >= checks, || TutorLog::read(&file)), asked.get())
        };
        let (log, all_checks) = read_for(usize::MAX);
        assert!(log.is_ok() && all_checks > 2000);
        for checks in [all_checks / 4, all_checks - 500] {
            assert_eq!(read_for(checks), (Err(TableError::Cancelled), checks + 1));
        }
        assert!(TutorLog::read(&file).is_ok());
    }
}
