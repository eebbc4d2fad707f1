//! Brings a class's roster in line with a list.

use std::collections::{HashMap, HashSet};

use rapt_policy::StudentProfile;
use rapt_protocol::admin::{RosterChanges, RosterEdit, RosterEntry};
use rapt_protocol::{ClassId, StudentId};
use serde_json::json;
use sqlx::PgTransaction;
use uuid::Uuid;

use super::matching::{Trust, match_rows, without_zeros};
use super::secrets;
use crate::{Result, Store, TokenHash};

/// Just after an import Postgres still takes the table for a small one, and would compare every row with every other.
const MANY_ROWS: usize = 1000;

/// What becomes of those on the roster whom the list leaves out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Missing {
    Keep,
    Remove,
}

struct Known {
    id: Uuid,
    on_roster: bool,
    self_named: bool,
    other_ids: Vec<String>,
}

/// Holds the class against other imports. A name that a joiner typed identifies nobody, so they are left out.
async fn known(transaction: &mut PgTransaction<'_>, class: ClassId) -> Result<(Vec<Known>, Vec<RosterEntry>)> {
    sqlx::query!("SELECT FROM classes WHERE id = $1 FOR NO KEY UPDATE", class.0).execute(&mut **transaction).await?;
    let rows = sqlx::query!(
        "SELECT id, name, email, external_id, on_roster, self_named, other_ids FROM students
         WHERE class_id = $1 AND merged_into IS NULL
             AND (on_roster OR left_roster OR email IS NOT NULL OR external_id IS NOT NULL)
         ORDER BY on_roster DESC, joined DESC, EXISTS (SELECT FROM student_secrets WHERE student_id = id) DESC, name, id",
        class.0
    );
    let rows = rows.fetch_all(&mut **transaction).await?.into_iter();
    Ok(rows
        .map(|row| {
            let entry = RosterEntry { name: row.name, email: row.email, external_id: row.external_id };
            (
                Known { id: row.id, on_roster: row.on_roster, self_named: row.self_named, other_ids: row.other_ids },
                entry,
            )
        })
        .unzip())
}

/// The rows, with each merged student under the id that was kept, and only once.
fn under_kept_ids(students: &[Known], entries: &[RosterEntry], rows: &[RosterEntry]) -> Vec<RosterEntry> {
    let pairs = students.iter().zip(entries);
    let kept: HashMap<_, _> =
        pairs.flat_map(|(it, entry)| it.other_ids.iter().map(|id| (id, &entry.external_id))).collect();
    let mut listed: HashSet<_> = rows.iter().map(|row| &row.external_id).collect();
    let translate = |row: &RosterEntry| match row.external_id.as_ref().and_then(|id| kept.get(id)) {
        Some(&id) => listed.insert(id).then(|| RosterEntry { external_id: id.clone(), ..row.clone() }),
        None => Some(row.clone()),
    };
    rows.iter().filter_map(translate).collect()
}

/// An id of None makes a new student. Returns the ids of all.
async fn save(
    transaction: &mut PgTransaction<'_>,
    class: ClassId,
    students: &[(Option<Uuid>, RosterEntry)],
    trust: Trust,
) -> Result<Vec<Uuid>> {
    let row = |(id, it): &(_, RosterEntry)| json!({ "id": id, "name": it.name, "email": it.email, "external_id": it.external_id });
    let ids = sqlx::query_scalar!(
        r#"WITH list AS (SELECT * FROM jsonb_to_recordset($2) AS (id uuid, name text, email text, external_id text)),
           changed AS (
               UPDATE students s SET name = l.name, email = l.email, external_id = l.external_id, on_roster = true,
                   self_named = $3 AND (self_named OR s.name <> l.name)
               FROM list l WHERE s.id = l.id RETURNING s.id
           ), added AS (
               INSERT INTO students (class_id, name, email, external_id, simulated, on_roster, joined, self_named)
               SELECT $1, name, email, external_id, false, true, false, $3 FROM list WHERE id IS NULL RETURNING id
           )
           SELECT id AS "id!" FROM changed UNION ALL SELECT id FROM added"#,
        class.0,
        students.iter().map(row).collect::<serde_json::Value>(),
        trust != Trust::All,
    );
    Ok(ids.fetch_all(&mut **transaction).await?)
}

/// A list without some column says nothing against what is known.
fn updated(before: &RosterEntry, row: &RosterEntry) -> RosterEntry {
    let is_news = |id: &String| before.external_id.as_deref().map(without_zeros) != Some(without_zeros(id));
    RosterEntry {
        name: row.name.clone(),
        email: row.email.clone().or_else(|| before.email.clone()),
        external_id: row.external_id.clone().filter(is_news).or_else(|| before.external_id.clone()),
    }
}

impl Store {
    /// Changes only what differs, and with `preview` nothing. No two `rows` may have the same external id.
    ///
    /// Also returns the students who were renamed.
    pub async fn apply_roster(
        &self,
        class: ClassId,
        rows: &[RosterEntry],
        missing: Missing,
        preview: bool,
    ) -> Result<(RosterChanges, Vec<StudentId>)> {
        self.apply(class, rows, missing, preview, Trust::All).await
    }

    /// For a learning platform's list. People edit their own names and addresses there, so only ids are matched.
    pub async fn sync_roster(&self, class: ClassId, rows: &[RosterEntry]) -> Result<()> {
        self.apply(class, rows, Missing::Remove, false, Trust::Id).await.map(drop)
    }

    async fn apply(
        &self,
        class: ClassId,
        rows: &[RosterEntry],
        missing: Missing,
        preview: bool,
        trust: Trust,
    ) -> Result<(RosterChanges, Vec<StudentId>)> {
        let mut transaction = self.pool.begin().await?;
        let (students, entries) = known(&mut transaction, class).await?;
        let (mut changes, mut saved, mut renamed) = (RosterChanges::default(), Vec::new(), Vec::new());
        let mut is_listed = vec![missing == Missing::Keep; students.len()];
        let rows = under_kept_ids(&students, &entries, rows);
        for (row, found) in rows.iter().zip(match_rows(&entries, |index| students[index].self_named, &rows, trust)) {
            let Some(index) = found else {
                changes.added.push(row.clone());
                saved.push((None, row.clone()));
                continue;
            };
            let (student, before, after) = (&students[index], &entries[index], updated(&entries[index], row));
            is_listed[index] = true;
            if !student.on_roster {
                changes.added.push(after.clone());
            } else if *before != after {
                changes.changed.push(RosterEdit { before: before.clone(), after: after.clone() });
            } else {
                changes.unchanged += 1;
                continue;
            }
            renamed.extend((before.name != after.name).then_some(StudentId(student.id)));
            saved.push((Some(student.id), after));
        }
        let gone = (0..students.len()).filter(|&index| students[index].on_roster && !is_listed[index]);
        let (gone, removed): (Vec<_>, _) = gone.map(|index| (students[index].id, entries[index].clone())).unzip();
        changes.removed = removed;
        if preview {
            return Ok((changes, Vec::new()));
        }
        if gone.len() + saved.len() >= MANY_ROWS {
            sqlx::raw_sql("ANALYZE students").execute(&mut *transaction).await?;
        }
        // A row goes only if the next list could make all of it again.
        let remove = sqlx::query!(
            "WITH deleted AS (
                 DELETE FROM students WHERE id IN (SELECT unnest(without_history($1))) AND NOT joined AND NOT exempt
                     AND guardian_consent_at IS NULL AND other_ids = '{}'
                     AND NOT EXISTS (SELECT FROM student_secrets WHERE student_id = id)
                 RETURNING id
             ), signed_out AS (DELETE FROM student_secrets WHERE student_id = ANY ($1) AND kind = 'sign_in')
             UPDATE students SET on_roster = false, left_roster = true
             WHERE id = ANY ($1) AND id NOT IN (SELECT id FROM deleted)",
            &gone
        );
        remove.execute(&mut *transaction).await?;
        save(&mut transaction, class, &saved, trust).await?;
        transaction.commit().await?;
        Ok((changes, renamed))
    }

    /// For someone whom the school's own system vouches for. Finds them in the class by external id or else by email
    /// address, never by name, or adds them to its roster, and gives them one more secret.
    pub async fn admit_student(&self, class: ClassId, who: &RosterEntry, secret: &TokenHash) -> Result<StudentProfile> {
        let mut transaction = self.pool.begin().await?;
        let (students, entries) = known(&mut transaction, class).await?;
        let rows = under_kept_ids(&students, &entries, std::slice::from_ref(who));
        let student = match match_rows(&entries, |index| students[index].self_named, &rows, Trust::IdAndAddress)[0] {
            Some(index) => (Some(students[index].id), updated(&rows[0], &entries[index])),
            None => (None, who.clone()),
        };
        let id = save(&mut transaction, class, &[student], Trust::IdAndAddress)
            .await?
            .pop()
            .ok_or(sqlx::Error::RowNotFound)?;
        secrets::add_sign_in(&mut *transaction, id.into(), secret).await?;
        transaction.commit().await?;
        Ok(self.student(secret).await?.ok_or(sqlx::Error::RowNotFound)?)
    }
}
