//! Tries each feature set, and chooses the models that predictions come from.

use ndarray::Array2;
use rapt_engagement::HORIZONS;
use rapt_protocol::{FeatureSet, OutcomeScore};

use super::features::{History, Known};
use super::{GIVEUP, OUTCOMES, OutcomeFit, OutcomeModels, Problem, Winner};
use crate::FitError;
use crate::folds::Folds;
use crate::labels::against_base_rate;
use crate::logistic::LabelModel;
use crate::score::{Gain, Trial, loss};

pub(super) struct Candidate {
    model: Winner,
    trial: Trial,
    /// Giving up is what a teacher is told of, so to be good at the other outcomes is not enough.
    on_giving_up: Gain,
    /// On the same problems. With the log among its inputs, a model beats the base rate even if the face is noise.
    over_those_that_ask_less: Vec<Gain>,
}

/// How much a set asks of a student: nothing, a camera, or also their consent to the embedding.
fn asks(set: FeatureSet) -> usize {
    usize::from(set.uses_face()) + usize::from(set == FeatureSet::Embedding)
}

pub(super) fn try_each_set(cases: &[(&Problem, History)], horizon: usize) -> Result<Vec<Candidate>, FitError> {
    let open = cases.iter().filter(|(problem, _)| problem.was_open_at(horizon));
    let open = Vec::from_iter(open.map(|(problem, history)| (*problem, Known::at(horizon, problem, history))));
    // By what is asked, the best set's loss on each open problem that it can read.
    let mut least_losses: [Option<Vec<f64>>; 3] = Default::default();
    let mut candidates = Vec::new();
    for set in FeatureSet::ALL {
        let (mut places, mut values) = (Vec::new(), Vec::new());
        for (place, row) in
            open.iter().enumerate().filter_map(|(place, (_, known))| Some((place, known.features(set)?)))
        {
            places.push(place);
            values.extend(row);
        }
        let Ok(folds) = Folds::by_student(places.iter().map(|&place| open[place].0.student)) else { continue };
        let labels = Vec::from_iter(places.iter().map(|&place| open[place].0.outcome));
        let shape = (labels.len(), values.len() / labels.len());
        let features = Array2::from_shape_vec(shape, values).expect("a set has one width at each horizon");
        let held_out = match against_base_rate(&folds, features.view(), &labels, OUTCOMES) {
            Err(FitError::NoVariation) => continue,
            held_out => held_out?,
        };
        let mut losses = vec![0.0; open.len()];
        for (example, &place) in places.iter().enumerate() {
            losses[place] = loss(held_out.model[[example, labels[example]]]);
        }
        let over = |rival: &Vec<f64>| Gain::of(&folds, |example| rival[places[example]] - losses[places[example]]);
        let model = LabelModel::fit(features.view(), &labels, OUTCOMES, &Vec::from_iter(0..labels.len()))?;
        candidates.push(Candidate {
            model: Winner { seconds: HORIZONS[horizon], features: set, model },
            trial: held_out.trial(&folds, &labels),
            on_giving_up: held_out.gain_on(GIVEUP, &folds, &labels),
            over_those_that_ask_less: least_losses[..asks(set)].iter().flatten().map(over).collect(),
        });
        let least = &mut least_losses[asks(set)];
        if least.as_ref().is_none_or(|least| losses.iter().sum::<f64>() < least.iter().sum()) {
            *least = Some(losses);
        }
    }
    Ok(candidates)
}

/// At each horizon, of the sets that ask as much, keeps the best one that passes every test.
pub(super) fn choose(candidates: Vec<Candidate>) -> OutcomeFit {
    let (tried, mut scores, mut passed) = (candidates.len(), Vec::new(), Vec::new());
    for Candidate { model, trial, on_giving_up, over_those_that_ask_less } in candidates {
        let (score, Winner { seconds, features, .. }) = (trial.judged_among(tried), &model);
        let adds = over_those_that_ask_less.iter().all(|gain| gain.is_sure_among(tried));
        let passes = score.wins && adds && on_giving_up.is_sure_among(1);
        scores.push(OutcomeScore { features: *features, seconds: *seconds, score, used: false });
        passed.extend(passes.then_some((scores.len() - 1, model)));
    }
    passed.sort_by(|(a, ours), (b, theirs)| {
        asks(theirs.features).cmp(&asks(ours.features)).then(scores[*b].score.gain.total_cmp(&scores[*a].score.gain))
    });
    let mut winners: Vec<Winner> = Vec::new();
    for (index, model) in passed {
        if !winners
            .iter()
            .any(|better| (better.seconds, asks(better.features)) == (model.seconds, asks(model.features)))
        {
            scores[index].used = true;
            winners.push(model);
        }
    }
    OutcomeFit { models: OutcomeModels(winners), scores }
}
