//! Fits a model to a study's labels, and judges it on held-out students.

use std::collections::HashMap;

use rapt_engagement::{Classifier, FaceStatistics, Measures};
use rapt_protocol::HeldOutScore;
use rapt_protocol::studies::{ExpressivityFeatures, ExpressivityFit, StudyModelKind, StudyModelResult, UnitImportance};
use serde::Serialize;
use serde_json::Value;

use super::StudyData;
use crate::folds::LEAST_EXAMPLES;
use crate::{FitError, Labelled, evaluate_regression, fit_labels, refit_attention, unit_importance};

/// In the order of the scheme's labels.
const AFFECTS: [&str; 3] = ["satisfied", "confused", "bored"];

/// With the model itself, if it won.
type Fit = Result<(StudyModelResult, Option<Value>), FitError>;
type Features = fn(&Measures) -> Option<Vec<f32>>;

/// `features` gives one item's examples. An item with no student or no label has none.
fn examples<L: Copy, F: IntoIterator<Item = Vec<f32>>>(
    data: &StudyData,
    labels: &[Option<L>],
    features: fn(&Measures) -> F,
) -> Vec<Labelled<L>> {
    let (mut students, mut examples) = (HashMap::new(), Vec::new());
    for (item, &label) in data.items.iter().zip(labels) {
        let (Some(label), Some(measures), Some(name)) = (label, &item.measures, &item.participant) else { continue };
        for features in features(measures) {
            let next = students.len() as u32;
            examples.push(Labelled { student: *students.entry(name).or_insert(next), features, label });
        }
    }
    examples
}

fn kept_if_it_wins((model, score): (impl Serialize, HeldOutScore)) -> (StudyModelResult, Option<Value>) {
    let model = serde_json::to_value(model).ok().filter(|_| score.wins);
    (StudyModelResult::Classifier { score }, model)
}

fn units(measures: &Measures) -> Option<Vec<f32>> {
    Some(measures.face.as_ref()?.get(..FaceStatistics::UNIT_FEATURES)?.to_vec())
}

fn expressivity(data: &StudyData) -> Fit {
    let ratings = data.means("expressivity", &[1.0, 2.0, 3.0, 4.0, 5.0]);
    let fit = |kind, features: Features| {
        evaluate_regression(&examples(data, &ratings, features)).map(|score| ExpressivityFit { features: kind, score })
    };
    let mut fits = vec![fit(ExpressivityFeatures::ActionUnits, units)?];
    fits.push(fit(ExpressivityFeatures::Geometry, |measures| measures.geometry.clone())?);
    let with_sound: [(_, Features); 3] = [
        (ExpressivityFeatures::Face, |measures| measures.sound.as_ref().and(units(measures))),
        (ExpressivityFeatures::Sound, |measures| units(measures).and(measures.sound.clone())),
        (ExpressivityFeatures::FaceAndSound, |measures| Some([units(measures)?, measures.sound.clone()?].concat())),
    ];
    // Too few items with sound leave these out, and spoil nothing else.
    fits.extend(with_sound.into_iter().filter_map(|(kind, features)| fit(kind, features).ok()));
    let units = unit_importance(&fits[0].score).into_iter();
    let units =
        units.map(|(it, importance)| UnitImportance { code: it.code().into(), name: it.name().into(), importance });
    Ok((StudyModelResult::Regression { units: units.collect(), fits }, None))
}

/// Each frame that was kept is an example, under its window's label.
fn attention(data: &StudyData) -> Fit {
    let labels = data.consensus("attention");
    // The frames of one item are too alike to count as several examples.
    let found = examples(data, &labels, |measures| measures.looks.first().cloned()).len();
    if found < LEAST_EXAMPLES {
        return Err(FitError::TooFewExamples { found, needed: LEAST_EXAMPLES });
    }
    refit_attention(&examples(data, &labels, |measures| measures.looks.clone()), &Classifier::built_in())
        .map(kept_if_it_wins)
}

/// Affect is learnt from labels of affect alone: valence and arousal do not map onto it.
pub fn fit_model(kind: StudyModelKind, data: &StudyData) -> Fit {
    let affect = |labels: &[_]| fit_labels(&examples(data, labels, |measures| measures.face.clone()), AFFECTS.len());
    match kind {
        StudyModelKind::Affect => affect(&data.consensus("affect")).map(kept_if_it_wins),
        StudyModelKind::CheckIns => {
            let own = data.items.iter().map(|item| AFFECTS.iter().position(|it| item.check_in.as_deref() == Some(it)));
            affect(&own.collect::<Vec<_>>()).map(kept_if_it_wins)
        }
        StudyModelKind::Attention => attention(data),
        StudyModelKind::Expressivity => expressivity(data),
    }
}
