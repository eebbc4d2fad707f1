//! Krippendorff's alpha. It comes from sums over each item, so no matrix of values by values is ever built.

use rapt_protocol::studies::LabelLevel;

use super::StudyError;
use super::resampling::Bootstrap;

const LABELS_PER_RESAMPLE: usize = 3000;

/// One rater's label of one item. A missing label has no rating.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    pub item: u32,
    pub rater: u32,
    /// Finite. At the nominal level it only names the label.
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Alpha {
    pub value: f64,
    /// 95%, from resampling the items.
    pub interval: Option<[f64; 2]>,
    /// Those with at least two labels; no others count.
    pub items: usize,
    pub labels: usize,
}

pub fn alpha(level: LabelLevel, ratings: &[Rating]) -> Result<Alpha, StudyError> {
    let first = ratings.first().ok_or(StudyError::NoLabels)?;
    if ratings.iter().all(|rating| rating.rater == first.rater) {
        return Err(StudyError::SingleRater);
    }
    // Adding zero makes -0 the same label as 0.
    let mut labels: Vec<(u32, f64)> = ratings.iter().map(|rating| (rating.item, rating.value + 0.0)).collect();
    labels.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let items: Vec<_> = labels.chunk_by(|a, b| a.0 == b.0).filter(|item| item.len() > 1).collect();
    if items.is_empty() {
        return Err(StudyError::NoOverlap);
    }
    let value = of_items(level, items.iter().copied()).ok_or(StudyError::NoVariation)?;
    let labels = items.iter().map(|item| item.len()).sum();
    let interval = Bootstrap::new(items.len(), labels, LABELS_PER_RESAMPLE)
        .intervals([value], |drawn| Some([of_items(level, drawn.iter().map(|&index| items[index]))?]));
    Ok(Alpha { value, interval: interval.map(|[interval]| interval), items: items.len(), labels })
}

/// Each item's labels are in order of value. None if all are the same.
fn of_items<'a>(level: LabelLevel, items: impl Iterator<Item = &'a [(u32, f64)]> + Clone) -> Option<f64> {
    let mut values: Vec<f64> = items.clone().flatten().map(|label| label.1).collect();
    let (least, most) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &v| (low.min(v), high.max(v)));
    if least == most {
        return None;
    }
    let mut pooled = match level {
        LabelLevel::Nominal => values.clone(),
        // The ordinal distance between two values is the interval distance between their mid-ranks.
        LabelLevel::Ordinal => {
            rank(&mut values);
            Vec::new()
        }
        // Alpha does not depend on the scale, and on this one no square overflows.
        LabelLevel::Interval => {
            values.iter_mut().for_each(|value| *value = (*value - least) / (most - least));
            Vec::new()
        }
    };
    pooled.sort_unstable_by(f64::total_cmp);
    let expected = disagreement(level, if level == LabelLevel::Nominal { &pooled } else { &values });
    let mut rest = &values[..];
    let within = |item: &[_]| disagreement(level, rest.split_off(..item.len()).expect("the items make up the whole"));
    Some(1.0 - items.map(within).sum::<f64>() / expected).filter(|alpha| alpha.is_finite())
}

/// The distances between all ordered pairs, over one less than their number. Nominal values come sorted.
fn disagreement(level: LabelLevel, values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let distances = if level == LabelLevel::Nominal {
        count * count - values.chunk_by(|a, b| a == b).map(|same| (same.len() as f64).powi(2)).sum::<f64>()
    } else {
        let mean = values.iter().sum::<f64>() / count;
        2.0 * count * values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    distances / (count - 1.0)
}

fn rank(values: &mut [f64]) {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0.0;
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|&(_, place)| values[place] = below + same.len() as f64 / 2.0);
        below += same.len() as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVELS: [LabelLevel; 3] = [LabelLevel::Nominal, LabelLevel::Ordinal, LabelLevel::Interval];

    /// A row for each rater, with a dot for a missing label.
    fn table(rows: &[&str]) -> Vec<Rating> {
        let labels = |(row, rater): (&&str, u32)| -> Vec<_> {
            let rating = |(label, item): (char, u32)| Some(Rating { item, rater, value: label.to_digit(10)?.into() });
            row.chars().zip(0..).filter_map(rating).collect()
        };
        rows.iter().zip(0..).flat_map(labels).collect()
    }

    /// Three raters who each give the true one of five labels, or else guess, and skip one item in five.
    fn noisy(items: u32, skill: f64, random: &mut fastrand::Rng) -> Vec<Rating> {
        let mut ratings = Vec::new();
        for item in 0..items {
            let truth = random.u32(..5);
            for rater in 0..3 {
                let value = if random.f64() < skill { truth } else { random.u32(..5) };
                ratings.extend((random.u32(..5) > 0).then_some(Rating { item, rater, value: value.into() }));
            }
        }
        ratings
    }

    #[test]
    fn matches_krippendorffs_own_example() {
        // Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability": four observers and twelve units.
        let ratings = table(&["123321412...", "1233224125.3", ".3332342251.", "12332441251."]);
        for (level, published) in LEVELS.into_iter().zip([0.743, 0.815, 0.849]) {
            let found = alpha(level, &ratings).unwrap();
            assert!((found.value - published).abs() < 5e-4, "{level:?}: {found:?}");
            assert_eq!((found.items, found.labels), (11, 40));
        }
    }

    #[test]
    fn does_not_depend_on_order_or_scale() {
        let mut random = fastrand::Rng::with_seed(1);
        let ratings = noisy(40, 0.6, &mut random);
        let mut moved: Vec<_> = ratings.iter().map(|r| Rating { value: 1e200 * (7.0 - r.value), ..*r }).collect();
        random.shuffle(&mut moved);
        for level in LEVELS {
            assert!((alpha(level, &ratings).unwrap().value - alpha(level, &moved).unwrap().value).abs() < 1e-12);
        }
    }

    #[test]
    fn the_interval_covers_the_truth_and_narrows_with_the_root_of_the_size() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut interval =
            |items| alpha(LabelLevel::Nominal, &noisy(items, 0.8, &mut random)).unwrap().interval.unwrap();
        // Two raters agree beyond chance only when neither guesses.
        let covered = (0..60).map(|_| interval(100)).filter(|[low, high]| (*low..*high).contains(&0.64)).count();
        assert!(covered >= 52, "{covered} of 60");
        let [small, large] = [400, 40_000].map(interval).map(|[low, high]| high - low);
        assert!((8.0..12.5).contains(&(small / large)), "{small} and {large}");
    }

    #[test]
    fn says_why_there_is_none() {
        let failure = |rows: &[&str]| alpha(LabelLevel::Interval, &table(rows)).unwrap_err();
        assert_eq!(failure(&["..", ".."]), StudyError::NoLabels);
        assert_eq!(failure(&["123", "..."]), StudyError::SingleRater);
        assert_eq!(failure(&["12..", "..21"]), StudyError::NoOverlap);
        assert_eq!(failure(&["3331", "333."]), StudyError::NoVariation);
    }
}
