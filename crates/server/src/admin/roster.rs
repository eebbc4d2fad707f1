//! A class's roster, and importing one.

use std::collections::HashSet;

use axum::body::Body;
use rapt_formats::roster::{self, Limits, Roster};
use rapt_protocol::admin::{ClassMember, RosterChanges, RosterEntry, SkippedRosterRow};
use rapt_store::admin::Missing;
use serde::Deserialize;

use super::Administration;
use crate::shared::blocking::FILE_TURNS;
use crate::shared::files;
use crate::shared::prelude::*;

/// Ten times the largest lesson. More is a whole district's list, chosen by mistake.
const MOST_ROWS: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct ImportQuery {
    /// Says what would change, and changes nothing.
    #[serde(default)]
    preview: bool,
    /// Leaves on the roster those whom the file does not have.
    #[serde(default)]
    keep: bool,
}

async fn read(site: &Site, body: Body) -> Result<Roster> {
    let file = files::upload(body, "roster", site.config.limits.max_roster_bytes).await?;
    let limits = Limits { name_chars: site.config.limits.max_name_chars, students: MOST_ROWS };
    FILE_TURNS
        .run(move || roster::read(&file, limits).map_err(|it| Failure::new(ErrorCode::Invalid, it.to_string())))
        .await
}

/// Where the "IDs" only number the rows, one more pupil gives each later one a neighbour's ID, and so their history.
fn refuse_shifted_ids(changes: &RosterChanges) -> Result<()> {
    let renames = || changes.changed.iter().filter(|edit| edit.before.name != edit.after.name);
    let arriving: HashSet<_> = renames().map(|edit| &edit.after).chain(&changes.added).map(|it| &it.name).collect();
    let leaving: HashSet<_> = renames().map(|edit| &edit.before).chain(&changes.removed).map(|it| &it.name).collect();
    let shifted = renames().find(|edit| arriving.contains(&edit.before.name) || leaving.contains(&edit.after.name));
    let Some((id, edit)) = shifted.and_then(|edit| Some((edit.after.external_id.as_ref()?, edit))) else {
        return Ok(());
    };
    let message = format!(
        "ID {id} is {}'s, but this list gives it to {}. If that column only numbers the rows, delete it and import again.",
        edit.before.name, edit.after.name
    );
    Err(Failure::new(ErrorCode::Invalid, message))
}

pub async fn list_members(State(store): State<Store>, OwnClass(class): OwnClass) -> Result<Json<Vec<ClassMember>>> {
    Ok(Json(store.members(class.id, None).await?))
}

pub async fn import_roster(
    area: Administration,
    OwnClass(class): OwnClass,
    Query(ImportQuery { preview, keep }): Query<ImportQuery>,
    body: Body,
) -> Result<Json<RosterChanges>> {
    let Roster { students, skipped } = read(&area.site, body).await?;
    let entry = |it: roster::Student| RosterEntry { name: it.name, email: it.email, external_id: it.external_id };
    let entries: Vec<_> = students.into_iter().map(entry).collect();
    let missing = if keep { Missing::Keep } else { Missing::Remove };
    let (mut changes, mut renamed) = area.store.apply_roster(class.id, &entries, missing, true).await?;
    refuse_shifted_ids(&changes)?;
    if !preview {
        (changes, renamed) = area.store.apply_roster(class.id, &entries, missing, false).await?;
    }
    if class.running_lesson.is_some() {
        area.live.refresh_students(&renamed).await?;
    }
    changes.skipped = skipped.into_iter().map(|it| SkippedRosterRow { row: it.row, reason: it.reason }).collect();
    let [added, changed, removed] = [changes.added.len(), changes.changed.len(), changes.removed.len()];
    audit::detail(if preview {
        "preview".into()
    } else {
        format!("{added} added, {changed} changed, {removed} removed")
    });
    Ok(Json(changes))
}
