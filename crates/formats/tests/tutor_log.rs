//! Tutor logs, clean and as people save them.

use rapt_formats::tutor_log::TutorLog;
use rapt_problems::READING_TIME;

const HEADER: &str = "student,problem,skill,time,event,correct";
const ROWS: &str = "ada,p1,sums,2026-03-01T09:00:00Z,started,
ada,p1,sums,2026-03-01T10:00:09+01:00,attempt,false
ada,p1,sums,2026-03-01T09:00:20Z,attempt,true
ada,p1,sums,2026-03-01T09:00:21Z,ended,
ada,p1,sums,2026-03-02T09:00:00Z,started,
ada,p1,sums,2026-03-02T09:00:04.5Z,attempt,true
bo,p1,sums,2026-03-01T09:00:00Z,started,
bo,p1,sums,2026-03-01T09:00:30Z,hint,
bo,p2,,2026-03-01T09:01:00Z,started,
bo,p2,,2026-03-01T09:01:02Z,ended,";
/// SKIP, NOTR, GIVEUP, SOF, SHINT, ATT, GUESS
const COUNTS: [u32; 7] = [1, 0, 1, 1, 0, 1, 0];

fn read(text: &str) -> TutorLog {
    TutorLog::read(text.as_bytes()).unwrap()
}

#[test]
fn our_log_gives_the_same_outcomes_in_any_order_and_with_repeats() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut rows: Vec<_> = ROWS.lines().chain(ROWS.lines().filter(|_| random.bool())).collect();
        random.shuffle(&mut rows);
        let log = read(&format!("{HEADER}\n{}", rows.join("\n")));
        assert_eq!((log.students(), log.outcomes(READING_TIME).values(), log.refused.len()), (2, COUNTS, 0));
    }
}

#[test]
fn a_log_saved_by_a_spreadsheet_reads_the_same() {
    let rows = ROWS.replace("10:00:09+01:00", "09:00:09").replace("T0", " 0").replace('Z', "").to_uppercase();
    let log = read(&format!("Term 2\n\n{}\n{rows}", HEADER.to_uppercase()).replace(',', ";").replace("04.5", "04,5"));
    assert_eq!((log.outcomes(READING_TIME).values(), log.refused), (COUNTS, vec![]));
}

#[test]
fn times_may_be_as_postgres_writes_them() {
    let log = read(&format!("{HEADER}\n{}", ROWS.replace('T', " ").replace('Z', "+00")));
    assert_eq!((log.outcomes(READING_TIME).values(), log.refused), (COUNTS, vec![]));
}

#[test]
fn a_name_is_one_student_however_it_was_typed() {
    let rows = ROWS.replacen("ada", "Zoe\u{308}\u{a0}M", 1).replace("ada", "Zoë M");
    assert_eq!(read(&format!("{HEADER}\n{rows}")).students(), 2);
}

#[test]
fn a_bad_row_is_named_and_the_rest_are_kept() {
    for (row, cause) in [
        (",p1,,2026-03-01T09:00:05Z,hint,", "student is empty"),
        ("ada,p1,,2026-02-30T09:00:05Z,hint,", "is not an RFC 3339 time"),
        ("ada,p1,,01/03/2026 09:00:05,hint,", "is not an RFC 3339 time"),
        ("ada,p1,,2026-03-01 09:00:05,hint,", "has no zone"),
        ("ada,p1,,1970-01-01T00:00:00Z,started,", "before 1990"),
        ("ada,p1,,2026-03-01T08:59:00Z,hint,", "before the problem started"),
        ("ada,p1,,2026-03-01T09:00:05Z,sneezed,", "\"sneezed\" is not started"),
        ("ada,p1,,2026-03-01T09:00:05Z,attempt,maybe", "neither true nor false"),
    ] {
        let log = read(&format!("{HEADER}\n{row}\n{ROWS}"));
        assert!(matches!(&log.refused[..], [(2, message)] if message.contains(cause)), "{:?}", log.refused);
        assert_eq!(log.outcomes(READING_TIME).values(), COUNTS);
    }
    for (text, cause) in
        [("a,b\n1,2", "No row names the columns"), (HEADER, "no rows"), ("student,problem,time", "event")]
    {
        assert!(TutorLog::read(text.as_bytes()).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn assistments_has_one_problem_for_each_order_id() {
    let header = "order_id,user_id,correct,attempt_count,hint_count,ms_first_response,first_action,skill_name";
    for (cells, outcome) in [
        ("0,0,0,900,2", "SKIP"),
        ("1,1,0,4000,0", "NOTR"),
        ("0,1,0,-70,0", "NOTR"),
        ("0,0,2,9000,1", "GIVEUP"),
        ("0,1,1,9000,0", "GIVEUP"),
        ("1,2,0,4001,0", "SOF"),
        ("0,1,1,9000,1", "SHINT"),
        ("0,2,0,9000,0", "ATT"),
        ("0,3,0,9000,0", "GUESS"),
    ] {
        let log = read(&format!("{header}\n7,70,{cells},Mode\n7,70,{cells},Mean"));
        let [problem] = &log.problems[..] else { panic!("{log:?}") };
        assert_eq!(
            (problem.work.effort().outcome(READING_TIME).name(), problem.skill.as_deref()),
            (outcome, Some("Mean"))
        );
    }
}
