//! Models of the labels that raters or students gave.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::MultiLogisticRegression;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rapt_engagement::{Classifier, Features};
use rapt_protocol::HeldOutScore;

use crate::FitError;
use crate::folds::Folds;
use crate::logistic::{LabelModel, at_most};
use crate::score::HeldOut;

const LOOKS: usize = 3;
const MOST_LOOK_ROWS: usize = 20_000;

/// The label is a class's number, or for a regression a rating.
#[derive(Debug, Clone)]
pub struct Labelled<L = usize> {
    pub student: u32,
    pub features: Vec<f32>,
    pub label: L,
}

/// Labels run from 0 to `classes`. Use the model only if its score wins.
pub fn fit_labels(examples: &[Labelled], classes: usize) -> Result<(LabelModel, HeldOutScore), FitError> {
    let (folds, features, labels) = prepare(examples, classes)?;
    let score = against_base_rate(&folds, features.view(), &labels, classes)?.trial(&folds, &labels).judged_among(1);
    Ok((LabelModel::fit(features.view(), &labels, classes, &Vec::from_iter(0..labels.len()))?, score))
}

pub(crate) fn against_base_rate(
    folds: &Folds,
    features: ArrayView2<f32>,
    labels: &[usize],
    classes: usize,
) -> Result<HeldOut, FitError> {
    HeldOut::predict(folds, labels, classes, |train| {
        let model = LabelModel::fit(features, labels, classes, train)?;
        Ok(move |example| {
            let row = features.row(example);
            (model.probabilities(row.as_slice().expect("rows are contiguous")), model.base_rate().to_vec())
        })
    })
}

/// The labels are 0 for screen, 1 for paper and 2 for wandering, and the features are the classifier's own.
/// The new classifier wins only if it is also right as often as the current one, and is hardly more apt to call an on-task look wandering.
pub fn refit_attention(examples: &[Labelled], current: &Classifier) -> Result<(Classifier, HeldOutScore), FitError> {
    let (folds, features, labels) = prepare(examples, LOOKS)?;
    if features.ncols() != Features::COUNT {
        return Err(FitError::BadExample(1));
    }
    let read = |classifier: &Classifier, example: usize| {
        classifier.with_eyes_open(Features(std::array::from_fn(|column| features[[example, column]])))
    };
    let refit = |train: &[usize]| {
        let rows = at_most(MOST_LOOK_ROWS, train);
        let targets = Array1::from_iter(rows.iter().map(|&row| labels[row]));
        if let Some(missing) = (0..LOOKS).find(|look| !targets.iter().any(|label| label == look)) {
            return Err(FitError::MissingClass(Classifier::CLASSES[missing]));
        }
        let data = Dataset::new(features.select(Axis(0), &rows).mapv(f64::from), targets);
        let model = MultiLogisticRegression::new().with_intercept(false).alpha(0.5).max_iterations(100).fit(&data)?;
        let weights = std::array::from_fn(|look| std::array::from_fn(|column| model.params()[[column, look]] as f32));
        Ok(Classifier { weights })
    };
    let refitted = refit(&Vec::from_iter(0..labels.len()))?;
    let added_false_alarms = &std::cell::Cell::new(0);
    let (read, labels) = (&read, &labels);
    let held_out = HeldOut::predict(&folds, labels, LOOKS, |train| {
        let fitted = refit(train)?;
        Ok(move |example: usize| {
            let (ours, theirs) = (read(&fitted, example), read(current, example));
            let false_alarm = |[.., wandering]: [f32; LOOKS]| i64::from(labels[example] < 2 && wandering > 0.5);
            added_false_alarms.update(|count| count + false_alarm(ours) - false_alarm(theirs));
            (ours.to_vec(), theirs.to_vec())
        })
    })?;
    let mut score = held_out.trial(&folds, labels).judged_among(1);
    // One in a hundred more is let pass, or a classifier that sees no wandering at all could never be bettered.
    let is_as_kind = added_false_alarms.get() * 100 <= labels.iter().filter(|&&label| label < 2).count() as i64;
    score.wins &= is_as_kind && score.model.accuracy >= score.reference.accuracy;
    Ok((refitted, score))
}

fn prepare(examples: &[Labelled], classes: usize) -> Result<(Folds, Array2<f32>, Vec<usize>), FitError> {
    let folds = Folds::by_student(examples.iter().map(|example| example.student))?;
    let features = matrix(examples.iter().map(|example| (&*example.features, example.label < classes)))?;
    Ok((folds, features, examples.iter().map(|example| example.label).collect()))
}

/// Each row comes with whether its label is sound.
pub(crate) fn matrix<'a>(rows: impl Iterator<Item = (&'a [f32], bool)>) -> Result<Array2<f32>, FitError> {
    let mut rows = rows.peekable();
    let mut matrix = Array2::zeros((0, rows.peek().map_or(0, |(row, _)| row.len())));
    for (position, (row, is_sound)) in (1..).zip(rows) {
        let is_sound = is_sound && !row.is_empty() && row.iter().all(|value| value.is_finite());
        if !is_sound || matrix.push_row(row.into()).is_err() {
            return Err(FitError::BadExample(position));
        }
    }
    Ok(matrix)
}
