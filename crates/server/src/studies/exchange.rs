//! Labels into a study, and its pseudonymised data out.

use rapt_engagement::FaceStatistics;
use rapt_formats::study::{CANNOT_TELL, LabelFile, label_key};
use rapt_formats::{Cell, CsvWriter, TableError};
use rapt_learn::study::{ReportError, StudyData, Vote};
use rapt_protocol::studies::{LabelImport, LabelScheme, Study};
use rapt_store::studies::{FileLabels, Imported};
use serde::Deserialize;

use super::Studies;
use super::access::{OwnStudy, StudyFile};
use crate::shared::files::{Download, download};
use crate::shared::prelude::*;

const MOST_RATERS_IN_A_FILE: usize = 1000;

fn questions(study: &Study) -> impl Iterator<Item = (&LabelScheme, &str)> + Clone {
    study.schemes.iter().flat_map(|scheme| scheme.questions.iter().map(move |question| (scheme, &*question.key)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct ImportQuery {
    /// For rows that name none.
    question: Option<String>,
}

fn read(study: &Study, bytes: &[u8], fallback: Option<&str>) -> std::result::Result<FileLabels, ReportError> {
    let file = LabelFile::read(bytes)?;
    let only = questions(study).next().filter(|_| questions(study).count() == 1).map(|(_, key)| key);
    let (fallback, mut known) = (label_key(fallback.or(only).unwrap_or_default()), Vec::new());
    for named in &file.questions {
        let wanted = if named.is_empty() { &fallback } else { named };
        let (scheme, key) = questions(study).find(|(_, key)| key == wanted).ok_or_else(|| {
            let keys = questions(study).map(|(_, key)| key).collect::<Vec<_>>().join(", ");
            TableError::File(format!("The question must be one of this study's ({keys}), and not \"{wanted:.40}\"."))
        })?;
        known.push((key, file.places_in(&scheme.labels.iter().map(|it| [&*it.key, &*it.title]).collect::<Vec<_>>())));
    }
    let mut labels = FileLabels { items: file.items.clone(), raters: file.raters.clone(), ..FileLabels::default() };
    for line in &file.lines {
        let (question, place) = &known[line.question as usize];
        labels.label.push(place(line)?.map(|place| place as i16));
        labels.item.push(line.item as i32 + 1);
        labels.rater.push(line.rater as i32 + 1);
        labels.question.push((*question).to_owned());
    }
    Ok(labels)
}

pub async fn import_labels(
    area: Studies,
    OwnStudy(study): OwnStudy,
    Query(options): Query<ImportQuery>,
    StudyFile(file): StudyFile,
) -> Result<Json<LabelImport>> {
    let id = study.id;
    let labels = area.compute(move || Ok(read(&study, &file, options.question.as_deref())?)).await?;
    if labels.raters.len() > MOST_RATERS_IN_A_FILE {
        return Err(Failure::invalid("file", format!("The file is over the limit of {MOST_RATERS_IN_A_FILE} raters.")));
    }
    for (field, names) in [("item", &labels.items), ("rater", &labels.raters)] {
        names.iter().try_for_each(|name| input::name(&area.site, field, name).map(drop))?;
    }
    let imported = match area.store.import_labels(id, &labels).await? {
        Imported::Labels(count) => count as u32,
        Imported::Ambiguous(name) => {
            let message = format!(
                "“{name}” is the pseudonym of one of this study’s raters, and the file has labels that they did not give. \
                 Write their name if it is the same person, or another name if it is not."
            );
            return Err(Failure::invalid("file", message));
        }
    };
    Ok(Json(LabelImport { imported, skipped: labels.label.len() as u32 - imported }))
}

fn label_table(study: &Study, data: &StudyData) -> Vec<u8> {
    let mut table = CsvWriter::new(["item", "rater", "question", "label"]);
    for (scheme, question) in questions(study) {
        for row in data.answers(question) {
            let label = row.label.map_or(CANNOT_TELL, |place| &scheme.labels[place].key);
            let item = &data.items[row.item as usize].name;
            table.row([item.into(), format!("rater-{}", row.rater).into(), question.into(), label.into()]);
        }
    }
    table.finish()
}

pub async fn export_labels(area: Studies, OwnStudy(study): OwnStudy) -> Result<Download> {
    let data = area.store.study_data(study.id, false).await?;
    area.compute(move || Ok(download("labels.csv", "text/csv", label_table(&study, &data)))).await
}

pub async fn export_marks(State(store): State<Store>, OwnStudy(study): OwnStudy) -> Result<Download> {
    let mut table = CsvWriter::new(["clip", "rater", "question", "at_ms", "label"]);
    for (clip, rater, marks) in store.study_passes(study.id).await? {
        for mark in marks {
            let (rater, label) = (format!("rater-{rater}"), mark.label.as_deref().unwrap_or(CANNOT_TELL));
            table.row([(&clip).into(), rater.into(), mark.question.into(), mark.at_ms.into(), label.into()]);
        }
    }
    Ok(download("marks.csv", "text/csv", table.finish()))
}

fn word(value: impl serde::Serialize) -> Cell {
    serde_json::to_value(value).ok().as_ref().and_then(serde_json::Value::as_str).into()
}

fn item_table(study: &Study, data: &StudyData) -> Vec<u8> {
    let sounds = data.items.iter().filter_map(|item| item.measures.as_ref()?.sound.as_ref());
    let sound_names = (1..=sounds.map(Vec::len).max().unwrap_or(0)).map(|number| number.to_string());
    let groups: [(&str, Vec<String>); 3] = [
        ("face", FaceStatistics::names()),
        ("geometry", FaceStatistics::geometry_names()),
        ("mfcc", sound_names.collect()),
    ];
    let fixed =
        ["item", "source", "student", "start_ms", "end_ms", "check_in", "attention", "score", "emotion", "models"];
    let header = fixed.into_iter().map(String::from).chain(questions(study).map(|(_, key)| format!("consensus_{key}")));
    let statistics = groups.iter().flat_map(|(group, names)| names.iter().map(move |name| format!("{group}_{name}")));
    let mut table = CsvWriter::new(header.chain(statistics));
    let votes: Vec<_> = questions(study).map(|(scheme, key)| (scheme, data.votes(key))).collect();
    for (place, item) in data.items.iter().enumerate() {
        let measures = item.measures.clone().unwrap_or_default();
        let mut row = vec![(&item.name).into(), (&item.source).into(), item.participant.as_ref().into()];
        row.extend([item.start_ms.into(), item.end_ms.into(), item.check_in.as_ref().into(), word(measures.attention)]);
        row.extend([measures.score.into(), word(measures.emotion), measures.models.into()]);
        row.extend(votes.iter().map(|(scheme, votes)| {
            votes[place].map(|vote| if let Vote::Won(label) = vote { &scheme.labels[label].key } else { "tied" }).into()
        }));
        for ((_, names), values) in groups.iter().zip([measures.face, measures.geometry, measures.sound]) {
            row.extend((0..names.len()).map(|index| values.as_ref().and_then(|all| all.get(index)).copied().into()));
        }
        table.row(row);
    }
    table.finish()
}

pub async fn export_items(area: Studies, OwnStudy(study): OwnStudy) -> Result<Download> {
    let data = area.store.study_data(study.id, true).await?;
    area.compute(move || Ok(download("items.csv", "text/csv", item_table(&study, &data)))).await
}
