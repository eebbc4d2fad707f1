//! Scores against observers' verdicts, at any threshold.

use rapt_protocol::studies::AtThreshold;

use super::confusion::share;

/// 0.5 × 4.12 + 0.94 is 3 on paper, and must not fall under it by a rounding error.
const ROUNDING: f64 = 1e-9;

/// The scores of those whom observers found engaged, and of the others, each in order.
pub struct Scored {
    engaged: Vec<f64>,
    others: Vec<f64>,
}

impl Scored {
    /// Each row is a score, not under zero, and whether the student was engaged. None without any.
    pub fn new(rows: impl IntoIterator<Item = (f64, bool)>) -> Option<Self> {
        let mut groups = [Vec::new(), Vec::new()];
        rows.into_iter().for_each(|(score, engaged)| groups[usize::from(engaged)].push(score));
        groups.iter_mut().for_each(|group| group.sort_unstable_by(f64::total_cmp));
        let [others, engaged] = groups;
        (engaged.len() + others.len() > 0).then_some(Self { engaged, others })
    }

    /// A score at the threshold is engaged.
    pub fn at(&self, threshold: f64) -> AtThreshold {
        let split = |scores: &[f64]| {
            let under = scores.partition_point(|&score| score < threshold - ROUNDING);
            (under as u32, (scores.len() - under) as u32)
        };
        let ((r#fn, tp), (tn, fp)) = (split(&self.engaged), split(&self.others));
        let (precision, recall) = (share(tp, tp + fp), share(tp, tp + r#fn));
        AtThreshold { threshold, tp, r#fn, fp, tn, accuracy: share(tp + tn, tp + tn + fp + r#fn), precision, recall }
    }

    /// The most accurate threshold, halfway between two scores; of equals the lowest, which flags the fewest.
    /// None unless there are both verdicts.
    pub fn best_threshold(&self) -> Option<f64> {
        let beyond = self.engaged.last()?.max(*self.others.last()?) + 0.01;
        let mut scores = [&self.engaged[..], &self.others].concat();
        scores.sort_by(f64::total_cmp);
        let between = scores.windows(2).filter(|pair| pair[1] - pair[0] > 2.0 * ROUNDING);
        let candidates = [scores[0]].into_iter().chain(between.map(|pair| pair[0].midpoint(pair[1]))).chain([beyond]);
        candidates.min_by_key(|&threshold| {
            let counts = self.at(threshold);
            counts.r#fn + counts.fp
        })
    }

    /// The MES paper's equation 3.
    pub fn geometric_mean(&self) -> f64 {
        let logarithms: f64 = self.engaged.iter().chain(&self.others).map(|score| score.ln()).sum();
        (logarithms / (self.engaged.len() + self.others.len()) as f64).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_at_the_threshold_is_engaged() {
        let scored = Scored::new([(0.7 + 0.1, true), (0.5, true), (0.9, false), (0.0, false)]).unwrap();
        let AtThreshold { tp, r#fn, fp, tn, .. } = scored.at(0.8);
        assert_eq!(([tp, r#fn, fp, tn], scored.geometric_mean(), scored.at(5.0).precision), ([1; 4], 0.0, None));
    }

    #[test]
    fn no_threshold_beats_the_best() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let rows: Vec<_> = (0..12).map(|row| (f64::from(random.u8(..40)) / 10.0, row % 3 > 0)).collect();
            let scored = Scored::new(rows).unwrap();
            let best = scored.at(scored.best_threshold().unwrap()).accuracy;
            assert!((0..90).all(|step| scored.at(f64::from(step) / 20.0).accuracy <= best));
        }
        assert_eq!(Scored::new([(2.0, true), (8.0, true)]).unwrap().best_threshold(), None);
    }
}
