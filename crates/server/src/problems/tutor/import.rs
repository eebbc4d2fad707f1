//! A teacher's upload of a tutor's log.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use axum::body::Body;
use rapt_formats::tutor_log::{LoggedProblem, TutorLog, Work};
use rapt_protocol::problems::{LogImport, RefusedEvent};
use rapt_protocol::{ClassId, StudentId};
use rapt_store::Scope;
use rapt_store::problems::{Reported, UntimedProblem};
use serde::Deserialize;

use super::directory::Directory;
use super::{Checked, check_time, labels, refusal};
use crate::problems::{Problems, reading_time};
use crate::shared::blocking::FILE_TURNS;
use crate::shared::files;
use crate::shared::prelude::*;

const REFUSALS_LISTED: usize = 100;
/// Problems in one transaction, which holds up their students' live events while it lasts.
const BATCH: usize = 2000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(in crate::problems) struct ImportQuery {
    #[serde(default)]
    add_students: bool,
}

/// Returns how many.
async fn add_unknown(area: &Problems, class: ClassId, log: &TutorLog) -> Result<u32> {
    let directory = Directory::with_names(&area.store.pupils_of_class(class).await?);
    let unknown = log.problems.iter().map(|problem| &problem.student).filter(|key| !directory.knows(key));
    let unknown: BTreeMap<_, _> = unknown.map(|key| (key.to_lowercase(), key)).collect();
    // Only as a name: an external id would be given to tutor programs, and the log may hold a real name.
    let names: Vec<_> = unknown.into_values().filter_map(|key| input::name(&area.site, "student", key).ok()).collect();
    area.store.add_pupils(class, &names).await?;
    Ok(names.len() as u32)
}

fn check(directory: &Directory, logged: &mut LoggedProblem) -> Checked<StudentId> {
    (logged.problem, logged.skill) = labels(&logged.problem, logged.skill.as_deref())?;
    if let Work::Timed(round) = &logged.work {
        round.moments().iter().try_for_each(|moment| check_time(moment.at_ms))?;
    }
    Ok(directory.find(&logged.student)?.0)
}

/// Returns the rows that the database turned away, and why.
async fn save(store: &Store, problems: &[(StudentId, LoggedProblem)]) -> Result<Vec<(u32, String)>> {
    let (mut rows, mut events, mut untimed) = (Vec::new(), Vec::new(), Vec::new());
    for &(student, LoggedProblem { row, ref problem, ref skill, ref work, .. }) in problems {
        let (problem, skill) = (|| problem.clone(), || skill.clone());
        match *work {
            Work::Timed(ref round) => {
                for &moment in round.moments() {
                    rows.push(row);
                    events.push(Reported { student, problem: problem(), skill: skill(), moment, statement: None });
                }
            }
            Work::Untimed { order, effort } => {
                untimed.push(UntimedProblem { student, problem: problem(), skill: skill(), order, effort });
            }
        }
    }
    store.add_untimed_problems(&untimed).await?;
    let fates = store.add_problem_events(&events).await?;
    Ok(rows.into_iter().zip(fates).filter_map(|(row, fate)| Some((row, refusal(fate)?))).collect())
}

pub async fn import_log(
    area: Problems,
    OwnClass(class): OwnClass,
    Query(options): Query<ImportQuery>,
    body: Body,
) -> Result<Json<LogImport>> {
    let bytes = files::upload(body, "log", area.site.config.limits.max_log_bytes).await?;
    let read = move || TutorLog::read(&bytes).map_err(|error| Failure::invalid("file", error.to_string()));
    let log = FILE_TURNS.run(read).await?;

    let students_added = if options.add_students { add_unknown(&area, class.id, &log).await? } else { 0 };
    let directory = Directory::with_names(&area.store.pupils_of_class(class.id).await?);
    let (mut kept, mut faults) = (Vec::new(), Vec::new());
    for mut logged in log.problems {
        match check(&directory, &mut logged) {
            Ok(student) => kept.push((student, logged)),
            Err(cause) => faults.push((logged.row, cause)),
        }
    }
    for batch in kept.chunks(BATCH) {
        faults.extend(save(&area.store, batch).await?);
    }

    let faults = faults.into_iter().map(|(row, cause)| (row, format!("Row {row}: {cause}.")));
    let refused: BTreeSet<_> = log.refused.into_iter().chain(faults).collect();
    let reading_time = reading_time(&area.store, Scope::Class(class.id)).await?;
    Ok(Json(LogImport {
        problems: kept.len() as u32,
        students: kept.iter().map(|(student, _)| student).collect::<HashSet<_>>().len() as u32,
        outcomes: kept.iter().map(|(_, logged)| logged.work.effort().outcome(reading_time)).collect(),
        students_added,
        refusals: refused.len() as u32,
        refused: refused
            .into_iter()
            .take(REFUSALS_LISTED)
            .map(|(position, message)| RefusedEvent { position, message })
            .collect(),
    }))
}
