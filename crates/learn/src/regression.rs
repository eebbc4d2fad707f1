//! An elastic net from features to a rating, such as expressivity.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_elasticnet::ElasticNet;
use ndarray::{Array1, Array2, Axis, ShapeBuilder};
use rapt_engagement::{ActionUnit, FaceStatistics};
use rapt_protocol::RegressionScore;

use crate::FitError;
use crate::folds::Folds;
use crate::labels::{Labelled, matrix};
use crate::logistic::at_most;

const MOST_ROWS: usize = 10_000;

pub fn evaluate_regression(examples: &[Labelled<f64>]) -> Result<RegressionScore, FitError> {
    let folds = Folds::by_student(examples.iter().map(|example| example.student))?;
    let features = matrix(examples.iter().map(|it| (&*it.features, it.label.is_finite())))?.mapv(f64::from);
    let values = Array1::from_iter(examples.iter().map(|example| example.label));
    if values.iter().all(|&value| value == values[0]) {
        return Err(FitError::NoVariation);
    }
    let (mut errors, mut base_errors) = (Array1::<f64>::zeros(values.len()), Array1::<f64>::zeros(values.len()));
    let mut importance = Array1::<f64>::zeros(features.ncols());
    for split in folds.splits() {
        let rows = at_most(MOST_ROWS, &split.train);
        let (records, targets) = (features.select(Axis(0), &rows), values.select(Axis(0), &rows));
        let (means, mean) = (records.mean_axis(Axis(0)).expect("there are rows"), targets.sum() / rows.len() as f64);
        let (deviations, spread) = (records.std_axis(Axis(0), 0.0).mapv(|it| it.max(1e-6)), targets.std(0.0).max(1e-9));
        // The solver walks down columns.
        let mut standard = Array2::zeros(records.raw_dim().f());
        standard.assign(&((records - &means) / &deviations));
        // About the largest correlation that a useless feature reaches by chance.
        let penalty = (2.0 * (features.ncols() as f64 + 1.0).ln() / rows.len() as f64).sqrt();
        // No rating lies off the scale, however odd a face is.
        let (lowest, highest) = targets.fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let data = Dataset::new(standard, (targets - mean) / spread);
        let net = ElasticNet::params().penalty(penalty).l1_ratio(0.5).max_iterations(200).fit(&data)?;
        importance += &net.hyperplane().mapv(f64::abs);
        for example in split.test {
            let predicted = mean + spread * ((&features.row(example) - &means) / &deviations).dot(net.hyperplane());
            errors[example] = predicted.clamp(lowest, highest) - values[example];
            base_errors[example] = mean - values[example];
        }
    }
    let mean_size = |errors: &Array1<f64>| errors.mapv(f64::abs).sum() / errors.len() as f64;
    Ok(RegressionScore {
        examples: examples.len() as u32,
        students: folds.students as u32,
        mae: mean_size(&errors),
        base_mae: mean_size(&base_errors),
        r2: 1.0 - errors.dot(&errors) / (values.var(0.0) * values.len() as f64),
        importance: (&importance / importance.sum().max(f64::MIN_POSITIVE)).to_vec(),
    })
}

/// Each unit's share, for a regression whose features begin with those of the action units.
pub fn unit_importance(score: &RegressionScore) -> Vec<(ActionUnit, f64)> {
    let shares = score.importance.as_chunks::<{ FaceStatistics::PER_UNIT }>().0.iter().map(|own| own.iter().sum());
    ActionUnit::ALL.into_iter().zip(shares).collect()
}
