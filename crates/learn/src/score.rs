//! The one evaluation of every classifier: held-out predictions against a reference, with an interval over students.

use ndarray::{Array2, ArrayView1};
use rapt_protocol::{CalibrationBin, HeldOutScore, ModelMeasures};

use crate::FitError;
use crate::folds::Folds;

const RESAMPLES: usize = 2000;
const BINS: usize = 10;
/// No prediction is punished as if it were surer than this.
const LEAST_PROBABILITY: f64 = 1e-6;
/// A gain under a thousandth of a nat is rounding, however steady it is.
const LEAST_GAIN: f64 = 0.001;

/// The probabilities that a model and its reference give to one example.
pub(crate) type Rivals = (Vec<f32>, Vec<f32>);

/// Each example's probabilities, from fits that never saw its student.
pub(crate) struct HeldOut {
    pub model: Array2<f32>,
    pub reference: Array2<f32>,
}

impl HeldOut {
    /// `fit` gets the training examples of each fold, and returns what predicts any other.
    pub fn predict<P: Fn(usize) -> Rivals>(
        folds: &Folds,
        labels: &[usize],
        classes: usize,
        fit: impl Fn(&[usize]) -> Result<P, FitError>,
    ) -> Result<Self, FitError> {
        if labels.iter().all(|&label| label == labels[0]) {
            return Err(FitError::NoVariation);
        }
        let [mut model, mut reference] = [(); 2].map(|()| Array2::zeros((labels.len(), classes)));
        for split in folds.splits() {
            let predict = fit(&split.train)?;
            for example in split.test {
                let (ours, theirs) = predict(example);
                model.row_mut(example).assign(&ArrayView1::from(&ours));
                reference.row_mut(example).assign(&ArrayView1::from(&theirs));
            }
        }
        Ok(Self { model, reference })
    }

    pub fn trial(&self, folds: &Folds, labels: &[usize]) -> Trial {
        let gain = Gain::of(folds, |it| loss(self.reference[[it, labels[it]]]) - loss(self.model[[it, labels[it]]]));
        let ((model, calibration), (reference, _)) = (measure(&self.model, labels), measure(&self.reference, labels));
        let score = HeldOutScore {
            examples: labels.len() as u32,
            students: folds.students as u32,
            model,
            reference,
            gain: gain.mean,
            gain_low: gain.low,
            gain_high: gain.high,
            calibration,
            wins: false,
        };
        Trial { score, gain }
    }

    /// In telling one label from all the rest.
    pub fn gain_on(&self, label: usize, folds: &Folds, labels: &[usize]) -> Gain {
        Gain::of(folds, |example| {
            let of_the_truth = |chance: f32| if labels[example] == label { chance } else { 1.0 - chance };
            loss(of_the_truth(self.reference[[example, label]])) - loss(of_the_truth(self.model[[example, label]]))
        })
    }
}

pub(crate) struct Trial {
    score: HeldOutScore,
    gain: Gain,
}

impl Trial {
    pub fn judged_among(self, tried: usize) -> HeldOutScore {
        HeldOutScore { wins: self.gain.is_sure_among(tried), ..self.score }
    }
}

/// A mean gain in log loss, with its 95% bootstrap interval over students.
pub(crate) struct Gain {
    mean: f64,
    low: f64,
    high: f64,
    error: f64,
}

impl Gain {
    pub fn of(folds: &Folds, on_example: impl Fn(usize) -> f64) -> Self {
        let mut by_student = vec![(0.0, 0.0); folds.students];
        for (example, &student) in folds.student_of.iter().enumerate() {
            by_student[student].0 += on_example(example);
            by_student[student].1 += 1.0;
        }
        let means = resampled_means(&by_student);
        Self {
            mean: by_student.iter().map(|(sum, _)| sum).sum::<f64>() / folds.student_of.len() as f64,
            low: means[RESAMPLES / 40],
            high: means[RESAMPLES - 1 - RESAMPLES / 40],
            error: ArrayView1::from(&means).std(1.0),
        }
    }

    /// Of forty useless models, one would pass a 95% interval. So the gain must also be so many standard errors from zero
    /// that the chance of any of the `tried` passing is no more than that of one (Bonferroni, by a bound on the normal tail).
    pub fn is_sure_among(&self, tried: usize) -> bool {
        let errors = (1.96f64.powi(2) + 2.0 * (tried as f64).ln()).sqrt();
        self.low > 0.0 && self.mean > LEAST_GAIN.max(errors * self.error)
    }
}

pub(crate) fn loss(probability: f32) -> f64 {
    -f64::from(probability).max(LEAST_PROBABILITY).ln()
}

/// Sorted. Each group is a sum and a count.
fn resampled_means(groups: &[(f64, f64)]) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut resample = || {
        let drawn = groups.iter().map(|_| groups[random.usize(..groups.len())]);
        let (sum, count) = drawn.fold((0.0, 0.0), |all, group| (all.0 + group.0, all.1 + group.1));
        sum / count
    };
    let mut means: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    means.sort_by(f64::total_cmp);
    means
}

fn measure(probabilities: &Array2<f32>, labels: &[usize]) -> (ModelMeasures, Vec<CalibrationBin>) {
    let mut confusion = Array2::<f64>::zeros((probabilities.ncols(), probabilities.ncols()));
    let mut bins = [CalibrationBin { predicted: 0.0, observed: 0.0, examples: 0 }; BINS];
    let mut total_loss = 0.0;
    for (row, &label) in probabilities.rows().into_iter().zip(labels) {
        let likeliest = (0..row.len()).fold(0, |best, class| if row[class] > row[best] { class } else { best });
        confusion[[label, likeliest]] += 1.0;
        total_loss += loss(row[label]);
        let bin = &mut bins[((row[likeliest] * BINS as f32) as usize).min(BINS - 1)];
        bin.predicted += f64::from(row[likeliest]);
        bin.observed += f64::from(likeliest == label);
        bin.examples += 1;
    }
    let f1 = |class: usize| {
        let (actual, predicted) = (confusion.row(class).sum(), confusion.column(class).sum());
        (actual > 0.0).then(|| 2.0 * confusion[[class, class]] / (actual + predicted))
    };
    let (f1s, count) = (Vec::from_iter((0..confusion.nrows()).filter_map(f1)), labels.len() as f64);
    let measures = ModelMeasures {
        accuracy: confusion.diag().sum() / count,
        macro_f1: f1s.iter().sum::<f64>() / f1s.len() as f64,
        log_loss: total_loss / count,
        calibration_error: bins.iter().map(|bin| (bin.predicted - bin.observed).abs()).sum::<f64>() / count,
    };
    let averaged = |bin: CalibrationBin| {
        let examples = f64::from(bin.examples);
        CalibrationBin { predicted: bin.predicted / examples, observed: bin.observed / examples, ..bin }
    };
    (measures, bins.into_iter().filter(|bin| bin.examples > 0).map(averaged).collect())
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn measures_equal_those_worked_on_paper() {
        let probabilities = array![[0.75, 0.25, 0.0], [0.75, 0.25, 0.0], [0.75, 0.25, 0.0], [0.125, 0.875, 0.0]];
        let (measures, bins) = measure(&probabilities, &[0, 0, 1, 1]);
        assert_eq!(measures.accuracy, 0.75);
        assert!((measures.macro_f1 - (0.8 + 2.0 / 3.0) / 2.0).abs() < 1e-12);
        assert!((measures.log_loss + (0.75f64 * 0.75 * 0.25 * 0.875).ln() / 4.0).abs() < 1e-12);
        assert_eq!(measures.calibration_error, (0.25 + 0.125) / 4.0);
        assert_eq!(bins[0], CalibrationBin { predicted: 0.75, observed: 2.0 / 3.0, examples: 3 });
    }

    /// Ten students, of whom `helped` get 0.6 for the right label and the rest 0.45.
    fn trial(helped: usize) -> Trial {
        let folds = Folds::by_student((0..1000).map(|example| example / 100)).unwrap();
        let labels = Vec::from_iter((0..1000).map(|example| example % 2));
        let predict = |example: usize| {
            let right = if example / 100 < helped { 0.6 } else { 0.45 };
            let first = if labels[example] == 0 { right } else { 1.0 - right };
            (vec![first, 1.0 - first], vec![0.5; 2])
        };
        HeldOut::predict(&folds, &labels, 2, |_| Ok(predict)).unwrap().trial(&folds, &labels)
    }

    #[test]
    fn the_interval_is_over_students_and_not_examples() {
        let score = trial(5).judged_among(1);
        assert!(score.gain > 0.03 && score.gain_low < 0.0 && !score.wins);
    }

    #[test]
    fn a_narrow_win_does_not_survive_being_one_of_many_tries() {
        assert!(trial(7).judged_among(1).wins);
        assert!(!trial(7).judged_among(36).wins);
        assert!(trial(9).judged_among(36).wins);
    }
}
