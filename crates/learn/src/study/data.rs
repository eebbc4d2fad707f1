//! A study's items and labels, and what its raters agreed on.

use std::collections::HashMap;

use rapt_engagement::Measures;

use super::{Vote, majority};

pub struct ItemRow {
    pub name: String,
    pub source: String,
    /// The student's pseudonym, which no other route gives.
    pub participant: Option<String>,
    pub start_ms: Option<i32>,
    pub end_ms: Option<i32>,
    pub check_in: Option<String>,
    pub measures: Option<Measures>,
}

#[derive(Clone, Copy)]
pub struct LabelRow {
    /// A place in `StudyData::items`.
    pub item: u32,
    /// The rater's number.
    pub rater: u32,
    pub label: Option<usize>,
}

#[derive(Default)]
pub struct StudyData {
    pub items: Vec<ItemRow>,
    /// By question, each in order of item and then rater.
    pub labels: HashMap<String, Vec<LabelRow>>,
}

/// The majority, unless that is one rater alone, or as many could not tell.
pub(super) fn agreed(labels: impl Iterator<Item = Option<usize>> + Clone) -> Option<Vote> {
    let count = |label| labels.clone().filter(|given| *given == label).count();
    let is_backed = |label| count(Some(label)) > count(None).max(1);
    majority(labels.clone().flatten()).filter(|vote| vote.winner().is_none_or(is_backed))
}

impl StudyData {
    pub fn answers(&self, question: &str) -> &[LabelRow] {
        self.labels.get(question).map_or(&[], Vec::as_slice)
    }

    /// For each item.
    pub fn votes(&self, question: &str) -> Vec<Option<Vote>> {
        let mut votes = vec![None; self.items.len()];
        for item in self.answers(question).chunk_by(|a, b| a.item == b.item) {
            votes[item[0].item as usize] = agreed(item.iter().map(|row| row.label));
        }
        votes
    }

    /// For each item. A tie has none.
    pub(super) fn consensus(&self, question: &str) -> Vec<Option<usize>> {
        self.votes(question).into_iter().map(|vote| vote?.winner()).collect()
    }

    /// For each item, the mean of what its labels are worth.
    pub(super) fn means(&self, question: &str, worth: &[f64]) -> Vec<Option<f64>> {
        let mut means = vec![None; self.items.len()];
        for item in self.answers(question).chunk_by(|a, b| a.item == b.item) {
            let values: Vec<_> = item.iter().filter_map(|row| Some(worth[row.label?])).collect();
            means[item[0].item as usize] =
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
        }
        means
    }
}
