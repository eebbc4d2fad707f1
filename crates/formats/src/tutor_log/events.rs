//! Our own log: a row for each event, in any order.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike, NaiveDateTime};
use rapt_problems::{Moment, Round, Step};

use super::{LoggedProblem, TutorLog, Work, as_seen, truth};
use crate::table::Result;
use crate::{Column, Row, Table};

pub(super) const COLUMNS: [&str; 6] = ["student", "problem", "skill", "time", "event", "correct"];
/// As spreadsheets and databases save a time. None of them can mistake a day for a month.
const SPELLINGS: [&str; 4] =
    ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f", "%Y/%m/%d %H:%M:%S%.f", "%d.%m.%Y %H:%M:%S%.f"];
/// An earlier time is a clock that was never set.
pub const FIRST_YEAR: i32 = 1990;

struct Event<'a> {
    row: Row<'a>,
    moment: Moment,
    has_zone: bool,
}

/// Unix milliseconds, and whether the text gave a zone. Without one it is taken as UTC.
fn time(row: Row, column: Column) -> Result<(i64, bool)> {
    let text = row.required(column)?.to_uppercase().replace(',', ".");
    // Postgres leaves out the minutes of a whole hour's offset.
    let zoned = text.parse().or_else(|_| DateTime::parse_from_str(&text, "%Y-%m-%d %H:%M:%S%.f%#z"));
    let zoned = zoned.ok().map(|time| (time.naive_utc(), true));
    let plain = || SPELLINGS.iter().find_map(|spelling| NaiveDateTime::parse_from_str(&text, spelling).ok());
    match zoned.or_else(|| Some((plain()?, false))) {
        Some((time, has_zone)) if time.year() >= FIRST_YEAR => Ok((time.and_utc().timestamp_millis(), has_zone)),
        Some(_) => Err(row.cell_error(column, &format!("is impossible: it is before {FIRST_YEAR}"))),
        None => Err(row.cell_error(column, "is not an RFC 3339 time, such as 2026-03-01T09:30:05Z")),
    }
}

fn step(row: Row, event: Column, correct: Column) -> Result<Step> {
    Ok(match &*row.required(event)?.to_lowercase() {
        "started" => Step::Started,
        "hint" => Step::Hint,
        "ended" => Step::Ended,
        "attempt" => match truth(row.required(correct)?) {
            Some(true) => Step::Right,
            Some(false) => Step::Wrong,
            None => return Err(row.cell_error(correct, "is neither true nor false")),
        },
        _ => return Err(row.cell_error(event, "is not started, hint, attempt or ended")),
    })
}

pub(super) fn read(table: &Table, log: &mut TutorLog) -> Result<()> {
    let column = |name| table.header().require(&[name]);
    let (student, problem, at) = (column("student")?, column("problem")?, column("time")?);
    let (event, correct, skill) = (column("event")?, column("correct")?, table.header().find(&["skill"]));

    let (mut grouped, mut any_zone) = (BTreeMap::<_, Vec<Event>>::new(), false);
    for row in table.rows() {
        log.may_go_on()?;
        let read = || {
            let key = (as_seen(row.required(student)?), as_seen(row.required(problem)?));
            let (at_ms, has_zone) = time(row, at)?;
            Result::Ok((key, Event { row, moment: Moment { at_ms, step: step(row, event, correct)? }, has_zone }))
        };
        match read() {
            Ok((key, event)) => {
                any_zone |= event.has_zone;
                grouped.entry(key).or_default().push(event);
            }
            Err(error) => log.refused.push((row.number(), error.to_string())),
        }
    }

    for ((student, problem), mut events) in grouped {
        let mut refuse = |events: &mut Vec<Event>, fault, is_bad: &dyn Fn(&Event) -> bool| {
            let bad = events.extract_if(.., |event| is_bad(event));
            log.refused.extend(bad.map(|bad| (bad.row.number(), bad.row.cell_error(at, fault).to_string())));
        };
        refuse(&mut events, "has no zone, though other rows have one", &|event| any_zone && !event.has_zone);
        let start = events.iter().filter(|event| event.moment.step == Step::Started).map(|it| it.moment.at_ms).min();
        refuse(&mut events, "is impossible: it is before the problem started", &|event| {
            start.is_some_and(|start| event.moment.at_ms < start)
        });

        let named = events.iter().filter_map(|event| Some((event.moment.at_ms, as_seen(event.row.text(skill?)))));
        let named: Vec<_> = named.filter(|(_, name)| !name.is_empty()).collect();
        let rounds = Round::split(events.iter().map(|event| event.moment).collect());
        let skills = Round::skills(&rounds, named.iter().map(|(at_ms, name)| (*at_ms, name.as_str())));
        log.problems.extend(rounds.into_iter().zip(skills).map(|(round, skill)| LoggedProblem {
            row: events[0].row.number(),
            student: student.clone(),
            problem: problem.clone(),
            skill: skill.map(str::to_owned),
            work: Work::Timed(round),
        }));
    }
    Ok(())
}
