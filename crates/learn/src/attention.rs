//! Fits the screen / paper / wandering classifier.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::MultiLogisticRegression;
use ndarray::Array2;
use rapt_engagement::{Attention, Baseline, Classifier, Face, Features};

use crate::FitError;

const REGULARISATION: f64 = 0.5;
/// How many are drawn of each class, and so how likely the model holds that class to be.
const ROWS: [usize; 3] = [4500, 3200, 5800];

#[derive(Debug, Clone, Copy)]
pub struct Example {
    pub face: Face,
    /// The same person, looking at their screen.
    pub at_screen: Face,
    pub label: Attention,
}

/// A baseline is a little off, since students shift in their seats.
fn disturb(mut face: Face, deviation: f32, random: &mut fastrand::Rng) -> Face {
    let mut about_normal = || (random.f32() + random.f32() + random.f32() - 1.5) * 2.0 * deviation;
    face.head.yaw += about_normal();
    face.head.pitch += about_normal();
    face
}

pub fn fit_classifier(examples: &[Example]) -> Result<Classifier, FitError> {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut records, mut targets) = (Vec::new(), Vec::new());
    for (class, label) in Classifier::CLASSES.into_iter().enumerate() {
        let own: Vec<&Example> = examples.iter().filter(|example| example.label == label).collect();
        if own.is_empty() {
            return Err(FitError::MissingClass(label));
        }
        for row in 0..ROWS[class] {
            let Example { face, at_screen, .. } = own[row * own.len() / ROWS[class]];
            records
                .push(Features::of(&disturb(*face, 2.0, &mut random), &Baseline::facing(at_screen)).0.map(f64::from));
            targets.push(class);
        }
    }
    let data = Dataset::new(Array2::from(records), targets.into());
    let model =
        MultiLogisticRegression::new().with_intercept(false).alpha(REGULARISATION).max_iterations(150).fit(&data)?;
    let rounded = |weight: f64| ((weight * 1000.0).round() / 1000.0) as f32;
    let weights = std::array::from_fn(|class| std::array::from_fn(|feature| rounded(model.params()[[feature, class]])));
    Ok(Classifier { weights })
}
