//! A study's agreement and consensus, and the product's readings against that consensus.

use std::collections::BTreeMap;

use rapt_engagement::{Attention, Emotion, Measures};
use rapt_protocol::studies::{
    ComparedLabel, ComparisonKind, LabelComparison, LabelLevel, LabelScheme, QuestionAnalysis, SchemeLabel, Study,
    StudyAnalysis,
};

use super::data::agreed;
use super::{Confusion, LabelRow, Rating, ReportError, StudyData, SurveyRow, fit_weights, mappings, reports};

const MERGED_AROUSAL: &str = "arousal_merged";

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
        let names: Vec<_> = values(scheme).into_iter().zip(titles).collect();
        found.extend(scheme.questions.iter().filter_map(|it| question(data, &it.key, &it.title, scheme.level, &names)));
        if scheme.key == "arousal" {
            let names = [(0.0, "Low or medium".into()), (1.0, "High".into())];
            found.extend(question(data, MERGED_AROUSAL, "Arousal in two levels", LabelLevel::Nominal, &names));
        }
    }
    found
}

fn comparison(kind: ComparisonKind, names: &[&str], confusion: &Confusion) -> Option<LabelComparison> {
    let row = |(place, name): (usize, &&str)| ComparedLabel {
        label: (*name).into(),
        counts: confusion.counts[place].clone(),
        scores: confusion.scores(place),
    };
    let (items, accuracy, overall) = (confusion.total(), confusion.accuracy(), confusion.overall());
    (items > 0).then(|| LabelComparison {
        kind,
        items,
        accuracy,
        overall,
        rows: names.iter().enumerate().map(row).collect(),
    })
}

fn between_paradigms(data: &StudyData) -> Vec<LabelComparison> {
    let found = ["affect", "valence", MERGED_AROUSAL].map(|question| data.consensus(question));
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
        let rated = data.answers(emotion.name()).iter().filter(|row| row.label.is_some());
        rated.for_each(|row| seen[row.item as usize].push(emotion as usize));
    }
    seen.into_iter().map(|votes| agreed(votes.into_iter().map(Some))?.winner()).collect()
}

fn against_readings(data: &StudyData) -> Vec<LabelComparison> {
    // Closed eyes are off task, as wandering is. What the camera could not tell is left out.
    let attention = with_reading(data, data.consensus("attention"), |measures| match measures.attention? {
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
        for row in data.answers(emotion.name()) {
            rows.entry((row.item, row.rater)).or_default()[emotion as usize] = row.label.map(|label| label as f64);
        }
    }
    rows.into_values().collect()
}

pub fn analyse(study: &Study, mut data: StudyData, threshold: f64) -> StudyAnalysis {
    if let Some(arousal) = data.labels.get("arousal") {
        let merged = arousal.iter().map(|row| LabelRow { label: row.label.map(|level| level / 2), ..*row });
        data.labels.insert(MERGED_AROUSAL.into(), merged.collect());
    }
    let scored = with_reading(&data, data.consensus("engaged"), |measures| measures.score);
    let scored = scored.into_iter().map(|(label, score)| (score.into(), label == 0)).collect();
    let weights = Some(survey(&data)).filter(|rows| !rows.is_empty()).map(|rows| fit_weights(&rows));
    StudyAnalysis {
        questions: questions(study, &data),
        mappings: between_paradigms(&data),
        readings: against_readings(&data),
        score: reports::evaluate(scored, threshold),
        why_no_weights: weights
            .as_ref()
            .and_then(|fit| fit.as_ref().err())
            .map(|&why| ReportError::from(why).to_string()),
        weights: weights.and_then(|fit| fit.ok()),
    }
}

/// What each label counts as in statistics.
fn values(scheme: &LabelScheme) -> Vec<f64> {
    let value = |(place, label): (usize, &SchemeLabel)| {
        label.key.parse().ok().filter(|_| scheme.level == LabelLevel::Interval).unwrap_or(place as f64)
    };
    scheme.labels.iter().enumerate().map(value).collect()
}
