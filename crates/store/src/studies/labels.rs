//! Items, their labels, and what the product made of them.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use rapt_engagement::Measures;
use rapt_learn::study::{ItemRow, LabelRow, StudyData};
use rapt_protocol::studies::{ClipId, ClipMark, ClipMarks, RaterId, StudyId, StudyItemId};
use sqlx::PgTransaction;
use sqlx::types::Json;

use crate::{Result, Store};

pub struct NewLabel {
    pub item: StudyItemId,
    pub question: String,
    pub label: Option<i16>,
}

/// Rows of a file, a column at a time. `item` and `rater` are places in `items` and `raters`, from 1.
#[derive(Default)]
pub struct FileLabels {
    pub items: Vec<String>,
    pub raters: Vec<String>,
    pub item: Vec<i32>,
    pub rater: Vec<i32>,
    pub question: Vec<String>,
    pub label: Vec<Option<i16>>,
}

pub enum Imported {
    Labels(u64),
    /// Nothing was written: the file gives new labels to this name, which is the pseudonym of a rater of the study.
    Ambiguous(String),
}

async fn set_labels(transaction: &mut PgTransaction<'_>, rater: RaterId, labels: Vec<NewLabel>) -> Result<()> {
    let (items, questions, labels): (Vec<_>, Vec<_>, Vec<_>) =
        labels.into_iter().map(|new| (new.item.0, new.question, new.label)).collect();
    let insert = sqlx::query!(
        "INSERT INTO study_labels SELECT id, $1, question, label
         FROM unnest($2::uuid[], $3::text[], $4::smallint[]) new (id, question, label) JOIN study_items USING (id)
         ON CONFLICT (item_id, rater_id, question) DO UPDATE SET label = excluded.label, imported = false",
        rater.0,
        &items,
        &questions,
        &labels as _,
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

impl Store {
    /// In order of time.
    pub async fn clip_items(&self, clip: ClipId) -> Result<Vec<StudyItemId>> {
        let ids = sqlx::query_scalar!("SELECT id FROM study_items WHERE clip_id = $1 ORDER BY start_ms", clip.0);
        Ok(ids.fetch_all(&self.pool).await?.into_iter().map(StudyItemId).collect())
    }

    pub async fn set_pass(&self, rater: RaterId, clip: ClipId, pass: &ClipMarks, labels: Vec<NewLabel>) -> Result<()> {
        let mut transaction = self.begin_beside_erasure().await?;
        let insert = sqlx::query!(
            "INSERT INTO study_passes SELECT id, $2, $3, $4 FROM study_clips WHERE id = $1
             ON CONFLICT (clip_id, rater_id, scheme) DO UPDATE SET marks = $4",
            clip.0,
            rater.0,
            pass.scheme,
            Json(&pass.marks) as _,
        );
        insert.execute(&mut *transaction).await?;
        set_labels(&mut transaction, rater, labels).await?;
        Ok(transaction.commit().await?)
    }

    /// Each pass's clip, as its items' names begin, its rater's number, and its marks.
    pub async fn study_passes(&self, study: StudyId) -> Result<Vec<(String, i32, Vec<ClipMark>)>> {
        let rows = sqlx::query!(
            r#"SELECT 'c-' || encode(c.pseudonym, 'hex') AS "clip!", number, marks AS "marks: Json<Vec<ClipMark>>"
               FROM study_passes JOIN study_raters r ON r.id = rater_id JOIN study_clips c ON c.id = clip_id
                   JOIN valid_participants p ON p.id = participant_id
               WHERE r.study_id = $1 ORDER BY 1, 2, scheme"#,
            study.0
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| (row.clip, row.number, row.marks.0)).collect())
    }

    /// Returns whether the item is a live observation of this study.
    pub async fn answer_prompt(&self, study: StudyId, rater: RaterId, labels: Vec<NewLabel>) -> Result<bool> {
        let mut transaction = self.begin_beside_erasure().await?;
        let found = sqlx::query!(
            "SELECT id FROM study_items WHERE study_id = $1 AND id = $2 AND source = 'live'",
            study.0,
            labels.first().map(|label| label.item.0),
        );
        if found.fetch_optional(&mut *transaction).await?.is_none() {
            return Ok(false);
        }
        set_labels(&mut transaction, rater, labels).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Adds the items and raters that are new. Item names come in lower case. A rater is found by their name, or for
    /// the labels that they already have, as `rater-NUMBER`.
    ///
    /// An item with a name of the export's kind is never added: it was a student's, and no withdrawal could reach it.
    pub async fn import_labels(&self, study: StudyId, file: &FileLabels) -> Result<Imported> {
        let mut transaction = self.begin_in_turn(study).await?;
        let add = sqlx::query!(
            "WITH items AS (
                 INSERT INTO study_items (study_id, name, source) SELECT $1, name, 'file' FROM unnest($2::text[]) name
                 WHERE name !~ '^(i-[0-9a-f]{12}|c-[0-9a-f]{12}-[0-9]{3})$'
                 ON CONFLICT (study_id, name) DO NOTHING
             )
             INSERT INTO study_raters (study_id, name, number)
             SELECT $1, given, (SELECT coalesce(max(number), 0) FROM study_raters WHERE study_id = $1)
                 + row_number() OVER (ORDER BY length(given), lower(given))
             FROM unnest($3::text[]) given WHERE find_rater($1, given) IS NULL",
            study.0,
            &file.items,
            &file.raters,
        );
        add.execute(&mut *transaction).await?;
        let insert = sqlx::query!(
            r#"WITH raters AS MATERIALIZED (
                     SELECT rater, given, find_rater($1, given) AS id FROM unnest($3::text[]) WITH ORDINALITY r (given, rater)
                 ),
                 items AS MATERIALIZED (
                     SELECT item, (SELECT id FROM study_items WHERE study_id = $1 AND name = given)
                     FROM unnest($2::text[]) WITH ORDINALITY i (given, item)
                 ),
                 written AS (
                     INSERT INTO study_labels SELECT DISTINCT ON (1, 2, 3) items.id, raters.id, question, label, true
                     FROM unnest($4::integer[], $5::integer[], $6::text[], $7::smallint[]) new (item, rater, question, label)
                         JOIN items USING (item) JOIN raters USING (rater)
                     WHERE items.id IS NOT NULL
                     ON CONFLICT (item_id, rater_id, question) DO UPDATE SET label = excluded.label WHERE study_labels.imported
                     RETURNING rater_id, xmax = 0 AS is_new
                 )
             SELECT count(*) AS "written!", (
                 SELECT min(given) FROM raters JOIN study_raters USING (id)
                 WHERE lower(name) <> lower(given) AND id IN (SELECT rater_id FROM written WHERE is_new)
             ) AS ambiguous FROM written"#,
            study.0,
            &file.items,
            &file.raters,
            &file.item,
            &file.rater,
            &file.question,
            &file.label as _,
        );
        let outcome = insert.fetch_one(&mut *transaction).await?;
        if let Some(name) = outcome.ambiguous {
            return Ok(Imported::Ambiguous(name));
        }
        transaction.commit().await?;
        Ok(Imported::Labels(outcome.written as u64))
    }

    /// Without students who lack a guardian's consent that is required. The measures hold their statistics only `with_statistics`.
    pub async fn study_data(&self, study: StudyId, with_statistics: bool) -> Result<StudyData> {
        let (mut data, mut places) = (StudyData::default(), HashMap::new());
        let items = sqlx::query!(
            r#"SELECT i.id, name, source, 's-' || encode(pseudonym, 'hex') AS participant, start_ms, end_ms, check_in,
                   CASE WHEN $2 THEN measures ELSE measures - '{face,geometry,looks,sound}'::text[] END AS "measures: Json<Measures>"
               FROM study_items i LEFT JOIN valid_participants p ON p.id = participant_id
               WHERE i.study_id = $1 AND (participant_id IS NULL OR p.id IS NOT NULL) ORDER BY name"#,
            study.0,
            with_statistics,
        );
        let mut items = items.fetch(&self.pool);
        while let Some(row) = items.try_next().await? {
            places.insert(row.id, data.items.len() as u32);
            data.items.push(ItemRow {
                name: row.name,
                source: row.source,
                participant: row.participant,
                start_ms: row.start_ms,
                end_ms: row.end_ms,
                check_in: row.check_in,
                measures: row.measures.map(|measures| measures.0),
            });
        }
        drop(items);
        let labels = sqlx::query!(
            "SELECT item_id, number, question, label FROM study_labels JOIN study_raters ON id = rater_id WHERE study_id = $1",
            study.0
        );
        let mut labels = labels.fetch(&self.pool);
        while let Some(row) = labels.try_next().await? {
            let Some(&item) = places.get(&row.item_id) else { continue };
            let label = LabelRow { item, rater: row.number as u32, label: row.label.map(|label| label as usize) };
            data.labels.entry(row.question).or_default().push(label);
        }
        data.labels.values_mut().for_each(|labels| labels.sort_unstable_by_key(|label| (label.item, label.rater)));
        Ok(data)
    }
}
