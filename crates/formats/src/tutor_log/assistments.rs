//! ASSISTments' log: a row for each problem and skill. It has no clock times, and does not say what was solved.

use std::collections::BTreeMap;
use std::time::Duration;

use rapt_problems::Effort;

use super::{LoggedProblem, TutorLog, Work, as_seen, settle_skill, truth};
use crate::table::Result;
use crate::{Column, Row, Table};

/// The value of `first_action` for an attempt. The others are a hint and a call for scaffolding.
const ATTEMPT: i64 = 0;

fn count(row: Row, column: Column) -> Result<u32> {
    let value = row.integer(column)?.and_then(|value| u32::try_from(value).ok());
    value.filter(|&value| i32::try_from(value).is_ok()).ok_or_else(|| row.cell_error(column, "is not a count"))
}

/// `correct` tells only of the first action, so whatever follows a wrong one is taken to have ended in a solution.
fn effort(correct: bool, attempts: u32, hints: u32, began_with_attempt: bool) -> Effort {
    let (hints, mistakes, solved) = match attempts {
        0 if hints == 0 => (0, 0, false),
        _ if correct => (0, 0, true),
        0 => (hints, 0, false),
        1 if began_with_attempt => (hints, 1, false),
        // Scaffolding is help too.
        1 => (hints.max(1), 0, true),
        _ => (hints, attempts - 1, true),
    };
    Effort { first_action: None, hints, mistakes, solved }
}

pub(super) fn read(table: &Table, log: &mut TutorLog) -> Result<()> {
    let (header, column) = (table.header(), |name| table.header().require(&[name]));
    let (order, student, correct) = (column("order_id")?, column("user_id")?, column("correct")?);
    let (attempts, hints) = (column("attempt_count")?, column("hint_count")?);
    let (response, first_action) = (column("ms_first_response")?, column("first_action")?);
    let (problem, skills) = (header.find(&["problem_id"]), ["skill_name", "skill_id"].map(|name| header.find(&[name])));

    let read = |row: Row| {
        let is_right = truth(row.required(correct)?).ok_or_else(|| row.cell_error(correct, "is neither 1 nor 0"))?;
        let began_with_attempt = row.integer(first_action)? == Some(ATTEMPT);
        // The published logs hold some negative times.
        let first_action = row.integer(response)?.map(|ms| Duration::from_millis(ms.max(0) as u64));
        let effort = effort(is_right, count(row, attempts)?, count(row, hints)?, began_with_attempt);
        let order = i64::from(count(row, order)?);
        let problem = problem.map(|column| row.text(column)).filter(|name| !name.is_empty());
        let logged = LoggedProblem {
            row: row.number(),
            student: as_seen(row.required(student)?),
            problem: problem.map_or_else(|| order.to_string(), as_seen),
            skill: None,
            work: Work::Untimed { order, effort: Effort { first_action, ..effort } },
        };
        Result::Ok((order, logged))
    };
    let mut problems = BTreeMap::new();
    for row in table.rows() {
        log.may_go_on()?;
        match read(row) {
            Ok((order, logged)) => {
                let skill = skills.iter().flatten().map(|&column| row.text(column)).find(|name| !name.is_empty());
                settle_skill(&mut problems.entry(order).or_insert(logged).skill, skill.unwrap_or_default());
            }
            Err(error) => log.refused.push((row.number(), error.to_string())),
        }
    }
    log.problems.extend(problems.into_values());
    Ok(())
}
