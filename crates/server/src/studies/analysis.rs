//! A study's agreement and consensus, and the product's readings against that consensus.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use rapt_engagement::{Attention, Emotion, Measures};
use rapt_learn::study::{Confusion, Rating, Scores, SurveyRow, Vote, majority, mappings};
use rapt_protocol::studies::{
    ComparedLabel, ComparisonKind, LabelComparison, LabelLevel, LabelScores, QuestionAnalysis, Study, StudyAnalysis,
};
use rapt_store::Scope;
use rapt_store::studies::{LabelRow, StudyData};

use super::access::OwnStudy;
use super::{Studies, reports, schemes};
use crate::shared::error::Result;

const MERGED_AROUSAL: &str = "arousal_merged";

pub(super) fn labels<'a>(data: &'a StudyData, question: &str) -> &'a [LabelRow] {
    data.labels.get(question).map_or(&[], Vec::as_slice)
}

/// The majority, unless that is one rater alone, or as many could not tell.
fn agreed(labels: impl Iterator<Item = Option<usize>> + Clone) -> Option<Vote> {
    let count = |label| labels.clone().filter(|given| *given == label).count();
    let is_backed = |label| count(Some(label)) > count(None).max(1);
    majority(labels.clone().flatten()).filter(|vote| vote.winner().is_none_or(is_backed))
}

/// For each item.
pub(super) fn votes(data: &StudyData, question: &str) -> Vec<Option<Vote>> {
    let mut votes = vec![None; data.items.len()];
    for item in labels(data, question).chunk_by(|a, b| a.item == b.item) {
        votes[item[0].item as usize] = agreed(item.iter().map(|row| row.label));
    }
    votes
}

/// For each item. A tie has none.
pub(super) fn consensus(data: &StudyData, question: &str) -> Vec<Option<usize>> {
    votes(data, question).into_iter().map(|vote| vote?.winner()).collect()
}

/// For each item, the mean of what its labels are worth.
pub(super) fn means(data: &StudyData, question: &str, worth: &[f64]) -> Vec<Option<f64>> {
    let mut means = vec![None; data.items.len()];
    for item in labels(data, question).chunk_by(|a, b| a.item == b.item) {
        let values: Vec<_> = item.iter().filter_map(|row| Some(worth[row.label?])).collect();
        means[item[0].item as usize] = (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
    }
    means
}

fn question(
    data: &StudyData,
    key: &str,
    title: &str,
    level: LabelLevel,
    names: &[(f64, String)],
) -> Option<QuestionAnalysis> {
    let rows = data.labels.get(key)?;
    let rating = |row: &LabelRow| Some(Rating { item: row.item, rater: row.rater, value: names[row.label?].0 });
    let ratings: Vec<_> = rows.iter().filter_map(rating).collect();
    let agreement = reports::agreement(level, &ratings, names);
    Some(QuestionAnalysis {
        key: key.into(),
        title: title.into(),
        cannot_tell: (rows.len() - ratings.len()) as u32,
        why_no_agreement: agreement.as_ref().err().map(ToString::to_string),
        agreement: agreement.ok(),
    })
}

fn questions(study: &Study, data: &StudyData) -> Vec<QuestionAnalysis> {
    let mut found = Vec::new();
    for scheme in &study.schemes {
        let titles = scheme.labels.iter().map(|label| label.title.clone());
        let names: Vec<_> = schemes::values(scheme).into_iter().zip(titles).collect();
        found.extend(scheme.questions.iter().filter_map(|it| question(data, &it.key, &it.title, scheme.level, &names)));
        if scheme.key == "arousal" {
            let names = [(0.0, "Low or medium".into()), (1.0, "High".into())];
            found.extend(question(data, MERGED_AROUSAL, "Arousal in two levels", LabelLevel::Nominal, &names));
        }
    }
    found
}

fn comparison(kind: ComparisonKind, names: &[&str], confusion: &Confusion) -> Option<LabelComparison> {
    let wire = |Scores { precision, recall, f1 }| LabelScores { precision, recall, f1 };
    let row = |(place, name): (usize, &&str)| ComparedLabel {
        label: (*name).into(),
        counts: confusion.counts[place].clone(),
        scores: wire(confusion.scores(place)),
    };
    let (items, accuracy, overall) = (confusion.total(), confusion.accuracy(), wire(confusion.overall()));
    (items > 0).then(|| LabelComparison {
        kind,
        items,
        accuracy,
        overall,
        rows: names.iter().enumerate().map(row).collect(),
    })
}

fn between_paradigms(data: &StudyData) -> Vec<LabelComparison> {
    let found = ["affect", "valence", MERGED_AROUSAL].map(|question| consensus(data, question));
    let items: Vec<_> = (0..data.items.len()).map(|item| found.each_ref().map(|labels| labels[item])).collect();
    let [valence, arousal, affect] = mappings(&items);
    let comparisons = [
        comparison(ComparisonKind::ValenceFromAffect, &["Positive", "Negative"], &valence),
        comparison(ComparisonKind::ArousalFromAffect, &["Low", "High"], &arousal),
        comparison(ComparisonKind::AffectFromValenceArousal, &["Satisfied", "Confused", "Bored"], &affect),
    ];
    comparisons.into_iter().flatten().collect()
}

/// Each item that has both a truth and the reading that is wanted.
fn with_reading<T, R>(
    data: &StudyData,
    truth: Vec<Option<T>>,
    reading: impl Fn(&Measures) -> Option<R>,
) -> Vec<(T, R)> {
    truth.into_iter().zip(&data.items).filter_map(|(truth, item)| truth.zip(reading(item.measures.as_ref()?))).collect()
}

/// A rating of an emotion says that it was seen, so the consensus is the one emotion that most raters saw.
fn seen_emotions(data: &StudyData) -> Vec<Option<usize>> {
    let mut seen = vec![Vec::new(); data.items.len()];
    for emotion in Emotion::ALL {
        let rated = labels(data, emotion.name()).iter().filter(|row| row.label.is_some());
        rated.for_each(|row| seen[row.item as usize].push(emotion as usize));
    }
    seen.into_iter().map(|votes| agreed(votes.into_iter().map(Some))?.winner()).collect()
}

fn against_readings(data: &StudyData) -> Vec<LabelComparison> {
    // Closed eyes are off task, as wandering is. What the camera could not tell is left out.
    let attention = with_reading(data, consensus(data, "attention"), |measures| match measures.attention? {
        Attention::Screen => Some(0),
        Attention::Paper => Some(1),
        Attention::Wandering | Attention::EyesClosed => Some(2),
        Attention::Absent | Attention::Unknown => None,
    });
    let emotion = with_reading(data, seen_emotions(data), |measures| Some(measures.emotion? as usize));
    let emotions = ["Angry", "Disgust", "Fear", "Happy", "Sad", "Surprise", "Neutral"];
    let comparisons = [
        comparison(
            ComparisonKind::AttentionFromCamera,
            &["Screen", "Paper", "Wandering"],
            &Confusion::new(3, attention),
        ),
        comparison(ComparisonKind::EmotionFromCamera, &emotions, &Confusion::new(7, emotion)),
    ];
    comparisons.into_iter().flatten().collect()
}

/// A row for each item as one rater saw it.
fn survey(data: &StudyData) -> Vec<SurveyRow> {
    let mut rows = BTreeMap::<_, SurveyRow>::new();
    for emotion in Emotion::ALL {
        for row in labels(data, emotion.name()) {
            rows.entry((row.item, row.rater)).or_default()[emotion as usize] = row.label.map(|label| label as f64);
        }
    }
    rows.into_values().collect()
}

fn analyse(study: &Study, mut data: StudyData, threshold: f64) -> StudyAnalysis {
    if let Some(arousal) = data.labels.get("arousal") {
        let merged = arousal.iter().map(|row| LabelRow { label: row.label.map(|level| level / 2), ..*row });
        data.labels.insert(MERGED_AROUSAL.into(), merged.collect());
    }
    let scored = with_reading(&data, consensus(&data, "engaged"), |measures| measures.score);
    let scored = scored.into_iter().map(|(label, score)| (score.into(), label == 0)).collect();
    let weights = Some(survey(&data)).filter(|rows| !rows.is_empty()).map(|rows| reports::weights(&rows));
    StudyAnalysis {
        questions: questions(study, &data),
        mappings: between_paradigms(&data),
        readings: against_readings(&data),
        score: reports::evaluate(scored, threshold),
        why_no_weights: weights.as_ref().and_then(|fit| fit.as_ref().err()).map(ToString::to_string),
        weights: weights.and_then(|fit| fit.ok()),
    }
}

pub(super) async fn get_study_analysis(
    State(area): State<Studies>,
    OwnStudy(study): OwnStudy,
) -> Result<Json<StudyAnalysis>> {
    let threshold = area.store.settings(Scope::School).await?.effective.threshold;
    let data = area.store.study_data(study.id, false).await?;
    area.compute(move || Ok(Json(analyse(&study, data, threshold)))).await
}
