//! The MES paper's Algorithm 1: each rating is a student's factor times an emotion's weight.

use rapt_engagement::{Emotion, PerEmotion};
use rapt_protocol::studies::FittedWeights;

use super::StudyError;
use super::resampling::Bootstrap;

const ROWS_PER_RESAMPLE: usize = 2000;
const MOST_STEPS: usize = 2000;

/// One student's ratings, in the order of `Emotion::ALL`.
pub type SurveyRow = [Option<f64>; 7];

fn observed(row: &SurveyRow) -> impl Iterator<Item = (usize, f64)> {
    row.iter().enumerate().filter_map(|(emotion, rating)| Some((emotion, (*rating)?)))
}

pub fn fit_weights(rows: &[SurveyRow]) -> Result<FittedWeights, StudyError> {
    let rows: Vec<&SurveyRow> = rows.iter().filter(|row| row.iter().any(Option::is_some)).collect();
    check(&rows)?;
    let weights = alternate(rows.iter().copied(), [1.0; 7], 1e-12).ok_or(StudyError::NoVariation)?;
    let (mut squares, mut cells) = (0.0, 0);
    for row in &rows {
        let factor = factor(row, &weights).unwrap_or(0.0);
        for (emotion, rating) in observed(row) {
            (squares, cells) = (squares + (rating - factor * weights[emotion]).powi(2), cells + 1);
        }
    }
    let intervals = Bootstrap::new(rows.len(), rows.len(), ROWS_PER_RESAMPLE)
        .intervals(weights, |drawn| alternate(drawn.iter().map(|&index| rows[index]), weights, 1e-4));
    let end = |side: usize| intervals.map(|intervals| PerEmotion::new(intervals.map(|interval| interval[side])));
    Ok(FittedWeights {
        weights: PerEmotion::new(weights),
        low: end(0),
        high: end(1),
        rmse: (squares / f64::from(cells)).sqrt(),
        students: rows.len() as u32,
        cells,
        scale: "The students' factors average 1, so a weight is the rating of an average student.".into(),
        notes: Vec::new(),
    })
}

/// A student's factor is free, so two weights can be compared only through rows that rate both.
fn check(rows: &[&SurveyRow]) -> Result<(), StudyError> {
    let mut ratings = rows.iter().flat_map(|row| observed(row)).map(|(_, rating)| rating);
    let first = ratings.next().ok_or(StudyError::NoLabels)?;
    let mut patterns: Vec<u8> = rows.iter().map(|row| observed(row).map(|(emotion, _)| 1 << emotion).sum()).collect();
    patterns.sort_unstable();
    patterns.dedup();
    let outside = |set: u8| Emotion::ALL.into_iter().find(|&emotion| set & (1 << emotion as u8) == 0);
    if let Some(emotion) = outside(patterns.iter().fold(0, |set, pattern| set | pattern)) {
        return Err(StudyError::NeverRated(emotion.name()));
    }
    let grow = |set: u8, pattern: &u8| if set & pattern == 0 { set } else { set | pattern };
    if let Some(emotion) = outside(Emotion::ALL.iter().flat_map(|_| &patterns).fold(1, grow)) {
        return Err(StudyError::Unconnected(Emotion::ALL[0].name(), emotion.name()));
    }
    if ratings.all(|rating| rating == first) { Err(StudyError::NoVariation) } else { Ok(()) }
}

/// None where the row rates only emotions of no weight.
fn factor(row: &SurveyRow, weights: &[f64; 7]) -> Option<f64> {
    let add = |(products, squares), (emotion, rating): (usize, f64)| {
        (products + rating * weights[emotion], squares + weights[emotion].powi(2))
    };
    let (products, squares) = observed(row).fold((0.0, 0.0), add);
    (squares > 0.0).then(|| products / squares)
}

/// Alternating least squares. None where the rows leave a weight undefined.
fn alternate<'a>(
    rows: impl Iterator<Item = &'a SurveyRow> + Clone,
    mut weights: [f64; 7],
    tolerance: f64,
) -> Option<[f64; 7]> {
    for _ in 0..MOST_STEPS {
        let (mut products, mut squares, mut factors, mut students) = ([0.0; 7], [0.0; 7], 0.0, 0.0);
        for (row, factor) in rows.clone().filter_map(|row| Some((row, factor(row, &weights)?))) {
            (factors, students) = (factors + factor, students + 1.0);
            for (emotion, rating) in observed(row) {
                products[emotion] += rating * factor;
                squares[emotion] += factor * factor;
            }
        }
        let next: [f64; 7] = std::array::from_fn(|emotion| products[emotion] / squares[emotion] * factors / students);
        if !next.iter().all(|weight| weight.is_finite()) {
            return None;
        }
        let last = std::mem::replace(&mut weights, next);
        if last.iter().zip(next).all(|(last, next)| (last - next).abs() <= tolerance) {
            break;
        }
    }
    Some(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLANTED: [f64; 7] = [2.5, 2.7, 3.1, 4.3, 0.8, 3.5, 4.1];

    /// The factors average exactly 1, and three cells in ten are missing.
    fn survey(students: usize, noise: f64) -> Vec<SurveyRow> {
        let mut random = fastrand::Rng::with_seed(4);
        let row = |student: usize| {
            let factor = 0.4 + 1.2 * student as f64 / (students - 1) as f64;
            PLANTED.map(|weight| (random.f64() > 0.3).then(|| factor * weight + noise * (random.f64() - 0.5)))
        };
        (0..students).map(row).collect()
    }

    #[test]
    fn recovers_planted_weights() {
        let exact = fit_weights(&survey(50, 0.0)).unwrap();
        assert!(exact.rmse < 1e-9 && exact.weights.values().iter().zip(PLANTED).all(|(a, b)| (a - b).abs() < 1e-9));

        let noisy = fit_weights(&survey(3000, 0.5)).unwrap();
        let intervals = noisy.low.unwrap().values().into_iter().zip(noisy.high.unwrap().values());
        for ((found, planted), (low, high)) in noisy.weights.values().into_iter().zip(PLANTED).zip(intervals) {
            assert!((found / planted - 1.0).abs() < 0.01, "{found} for {planted}");
            assert!(low < planted && planted < high && high - low < 0.05 * planted, "{low} to {high}");
        }
    }

    #[test]
    fn says_why_there_are_none() {
        let only = |emotions: std::ops::Range<usize>| -> SurveyRow {
            std::array::from_fn(|emotion| emotions.contains(&emotion).then_some(emotion as f64))
        };
        assert_eq!(fit_weights(&[[None; 7]]).err(), Some(StudyError::NoLabels));
        assert_eq!(fit_weights(&[only(0..6)]).err(), Some(StudyError::NeverRated("neutral")));
        assert_eq!(fit_weights(&[only(0..3), only(3..7)]).err(), Some(StudyError::Unconnected("angry", "happy")));
        assert_eq!(fit_weights(&[[Some(0.0); 7]; 3]).err(), Some(StudyError::NoVariation));
        assert_eq!(fit_weights(&[only(0..7)]).unwrap().low, None);
    }
}
