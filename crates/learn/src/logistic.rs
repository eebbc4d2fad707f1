//! Multinomial logistic regression on the features that tell the labels apart.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::MultiLogisticRegression;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::FitError;

const MOST_FEATURES: usize = 40;
/// In deviations. One wild frame must not make a sure prediction.
const CLIP: f32 = 4.0;
/// A feature is kept if the labels explain this many deviations more of it than chance would.
const SCREENING_DEVIATIONS: f32 = 3.0;
const ITERATIONS: u64 = 30;
/// Forty features need no more rows than this, and the time of a fit stays bounded.
const MOST_ROWS: usize = 10_000;
/// The share of the base rate in each prediction, so that no label is ever impossible.
const BASE_SHARE: f32 = 0.02;
const UNSEEN_RATE: f32 = 1e-5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Input {
    column: usize,
    mean: f32,
    deviation: f32,
}

impl Input {
    fn of(&self, value: f32) -> f32 {
        ((value - self.mean) / self.deviation).clamp(-CLIP, CLIP)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LabelModel {
    width: usize,
    base_rate: Vec<f32>,
    inputs: Vec<Input>,
    /// For each label that occurred: a weight for each input, then the intercept.
    weights: Vec<(usize, Vec<f32>)>,
}

impl LabelModel {
    /// Fits on the rows that `train` names. Nothing else is read, not even for scaling.
    pub(crate) fn fit(
        features: ArrayView2<f32>,
        labels: &[usize],
        classes: usize,
        train: &[usize],
    ) -> Result<Self, FitError> {
        let mut counts = vec![0.0f32; classes];
        train.iter().for_each(|&row| counts[labels[row]] += 1.0);
        // More for a label that never occurred would be a gain that any model gets for nothing.
        let base_rate = counts.iter().map(|count| (count / train.len() as f32).max(UNSEEN_RATE)).collect();
        let rows = at_most(MOST_ROWS, train);
        let targets = Array1::from_iter(rows.iter().map(|&row| labels[row]));
        let records = features.select(Axis(0), &rows);
        let inputs = screen(&records, &targets, classes);
        let mut model = Self { width: features.ncols(), base_rate, inputs, weights: Vec::new() };
        if model.inputs.is_empty() {
            return Ok(model);
        }
        // The solver's first step is as long as the gradient, so the columns are scaled to a curvature near 1.
        let scale = 2.0 / (rows.len() as f32).sqrt();
        let scaled = Array2::from_shape_fn((rows.len(), model.inputs.len() + 1), |(row, input)| {
            f64::from(scale * model.inputs.get(input).map_or(CLIP, |input| input.of(records[[row, input.column]])))
        });
        // The more inputs there are, the less is expected of each.
        let penalty = f64::from(scale * scale) * (model.inputs.len() as f64).sqrt();
        let fitted = MultiLogisticRegression::new()
            .with_intercept(false)
            .alpha(penalty)
            .gradient_tolerance(0.05)
            .max_iterations(ITERATIONS)
            .fit(&Dataset::new(scaled, targets))?;
        let weights = fitted.params().columns().into_iter().map(|column| column.mapv(|it| it as f32 * scale).to_vec());
        model.weights = fitted.classes().iter().copied().zip(weights).collect();
        Ok(model)
    }

    /// Each label's probability. None for features of another kind than it was fitted on.
    pub fn predict(&self, features: &[f32]) -> Option<Vec<f32>> {
        (features.len() == self.width && features.iter().all(|value| value.is_finite()))
            .then(|| self.probabilities(features))
    }

    pub(crate) fn probabilities(&self, features: &[f32]) -> Vec<f32> {
        let inputs = Vec::from_iter(self.inputs.iter().map(|input| input.of(features[input.column])).chain([CLIP]));
        let logit = |weights: &Vec<f32>| weights.iter().zip(&inputs).map(|(weight, input)| weight * input).sum();
        let logits: Vec<f32> = self.weights.iter().map(|(_, weights)| logit(weights)).collect();
        let Some(highest) = logits.iter().copied().reduce(f32::max) else { return self.base_rate.clone() };
        let total: f32 = logits.iter().map(|logit| (logit - highest).exp()).sum();
        let mut probabilities = Vec::from_iter(self.base_rate.iter().map(|rate| rate * BASE_SHARE));
        for ((label, _), logit) in self.weights.iter().zip(logits) {
            probabilities[*label] += (1.0 - BASE_SHARE) * (logit - highest).exp() / total;
        }
        probabilities
    }

    pub(crate) fn base_rate(&self) -> &[f32] {
        &self.base_rate
    }
}

/// A seeded sample, in the same order.
pub(crate) fn at_most(most: usize, rows: &[usize]) -> Vec<usize> {
    let mut sample = fastrand::Rng::with_seed(0).choose_multiple(rows.iter().copied(), most);
    sample.sort_unstable();
    sample
}

/// The columns whose means differ most between the labels. With few examples, the rest would only add noise.
fn screen(records: &Array2<f32>, labels: &Array1<usize>, classes: usize) -> Vec<Input> {
    let means = records.mean_axis(Axis(0)).expect("there are rows");
    let (mut sums, mut squares) = (Array2::<f32>::zeros((classes, records.ncols())), Array1::<f32>::zeros(means.len()));
    let mut counts = vec![0.0f32; classes];
    for (row, &label) in records.rows().into_iter().zip(labels) {
        counts[label] += 1.0;
        ndarray::Zip::from(sums.row_mut(label)).and(&mut squares).and(row).and(&means).for_each(
            |sum, square, value, mean| {
                *sum += value - mean;
                *square += (value - mean).powi(2);
            },
        );
    }
    let freedom = counts.iter().filter(|&&count| count > 0.0).count() as f32 - 1.0;
    let by_chance = freedom + SCREENING_DEVIATIONS * (2.0 * freedom).sqrt();
    let mut kept = Vec::new();
    for (column, &mean) in means.iter().enumerate() {
        let variance = squares[column] / labels.len() as f32;
        let between: f32 = sums.column(column).iter().zip(&counts).map(|(sum, count)| sum * sum / count.max(1.0)).sum();
        let varies = variance.sqrt() > 1e-3 * mean.abs().max(1e-3);
        if freedom > 0.0 && varies && between / variance > by_chance {
            kept.push((between / variance, Input { column, mean, deviation: variance.sqrt() }));
        }
    }
    kept.sort_by(|a, b| b.0.total_cmp(&a.0));
    kept.into_iter().take(MOST_FEATURES).map(|(_, input)| input).collect()
}
