//! Confusion matrices: between raters, against a truth, and between the two ways to label affect.

use rapt_protocol::studies::LabelScores;

/// `counts[truth][prediction]`
#[derive(Debug, Clone, PartialEq)]
pub struct Confusion {
    pub counts: Vec<Vec<u32>>,
}

pub(super) fn share(part: u32, whole: u32) -> Option<f64> {
    (whole > 0).then(|| f64::from(part) / f64::from(whole))
}

impl Confusion {
    /// Each pair is a truth and a prediction, both under `labels`.
    pub fn new(labels: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; labels]; labels];
        pairs.into_iter().for_each(|(truth, prediction)| counts[truth][prediction] += 1);
        Self { counts }
    }

    pub fn total(&self) -> u32 {
        self.counts.iter().flatten().sum()
    }

    pub fn accuracy(&self) -> Option<f64> {
        share(self.counts.iter().enumerate().map(|(label, row)| row[label]).sum(), self.total())
    }

    pub fn scores(&self, label: usize) -> LabelScores {
        let (right, actual) = (self.counts[label][label], self.counts[label].iter().sum());
        let predicted = self.counts.iter().map(|row| row[label]).sum();
        LabelScores {
            precision: share(right, predicted),
            recall: share(right, actual),
            f1: share(2 * right, actual + predicted),
        }
    }

    /// The mean over the labels, each weighted by how often it is the truth. One never predicted has precision 0.
    pub fn overall(&self) -> LabelScores {
        let total = f64::from(self.total());
        let mean = |part: fn(LabelScores) -> Option<f64>| {
            let weighted = |(label, row): (usize, &Vec<u32>)| {
                part(self.scores(label)).unwrap_or(0.0) * f64::from(row.iter().sum::<u32>())
            };
            (total > 0.0).then(|| self.counts.iter().enumerate().map(weighted).sum::<f64>() / total)
        };
        LabelScores { precision: mean(|of| of.precision), recall: mean(|of| of.recall), f1: mean(|of| of.f1) }
    }
}

/// The mean of the confusion matrices of every pair of raters, taken both ways round. An item is the labels it got.
pub fn pairwise_confusion(labels: usize, raters: usize, items: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<f64>> {
    let pairs = (raters * raters.saturating_sub(1)).max(1) as f64;
    let mut sums = vec![vec![0.0; labels]; labels];
    for mut item in items {
        item.sort_unstable();
        for ours in item.chunk_by(PartialEq::eq) {
            for theirs in item.chunk_by(PartialEq::eq) {
                sums[ours[0]][theirs[0]] += (ours.len() * (theirs.len() - usize::from(ours[0] == theirs[0]))) as f64;
            }
        }
    }
    sums.iter_mut().flatten().for_each(|sum| *sum /= pairs);
    sums
}

/// The three comparisons of Aslan et al., in their order: valence against affect mapped to it, arousal against affect
/// mapped to it, and affect against valence and arousal mapped to it.
///
/// An item is its consensus affect (satisfied, confused, bored), valence (positive, negative) and arousal (low, high).
pub fn mappings(items: &[[Option<usize>; 3]]) -> [Confusion; 3] {
    let [satisfied, confused, bored] = [0, 1, 2];
    let valence = |&[affect, valence, _]: &[Option<usize>; 3]| Some((valence?, usize::from(affect? != satisfied)));
    // Satisfied may go with either arousal, so it is left out.
    let arousal = |&[affect, _, arousal]: &[Option<usize>; 3]| {
        Some((arousal?, usize::from(affect.filter(|&affect| affect != satisfied)? == confused)))
    };
    let affect = |&[affect, valence, arousal]: &[Option<usize>; 3]| {
        Some((affect?, [[satisfied, satisfied], [bored, confused]][valence?][arousal?]))
    };
    [
        Confusion::new(2, items.iter().filter_map(valence)),
        Confusion::new(2, items.iter().filter_map(arousal)),
        Confusion::new(3, items.iter().filter_map(affect)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_per_label_and_never_nan() {
        let confusion = Confusion::new(3, [(0, 0), (0, 0), (0, 0), (0, 1), (1, 0), (1, 0), (1, 1), (1, 1)]);
        assert_eq!(confusion.scores(0), LabelScores { precision: Some(0.6), recall: Some(0.75), f1: Some(6.0 / 9.0) });
        assert_eq!(confusion.scores(2), LabelScores { precision: None, recall: None, f1: None });
        assert_eq!((confusion.accuracy(), confusion.overall().recall), (Some(0.625), Some(0.625)));
        assert_eq!(Confusion::new(2, []).overall().f1, None);
    }

    #[test]
    fn pairs_of_raters_are_averaged() {
        let mean = pairwise_confusion(2, 3, [vec![0, 0, 0], vec![0, 1, 0], vec![1, 1], vec![1]].into_iter());
        assert_eq!(mean, [[8.0 / 6.0, 2.0 / 6.0], [2.0 / 6.0, 2.0 / 6.0]]);
    }

    #[test]
    fn affect_maps_to_the_quadrants() {
        let mut items = [[0, 0, 1], [1, 1, 1], [1, 1, 0], [2, 1, 0], [2, 0, 0]].map(|item| item.map(Some)).to_vec();
        items.push([Some(1), None, Some(1)]);
        let [valence, arousal, affect] = mappings(&items);
        assert_eq!(valence.counts, [[1, 1], [0, 3]]);
        assert_eq!(arousal.counts, [[2, 1], [0, 2]]);
        assert_eq!(affect.counts, [[1, 0, 0], [0, 1, 1], [1, 0, 1]]);
    }
}
