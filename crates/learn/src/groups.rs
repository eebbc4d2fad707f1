//! Whether groups differ by more than sampling explains.

const SHUFFLES: usize = 10_000;

/// The p-value of a permutation test that every group has the same rate, on the chi-square statistic.
pub fn homogeneity(groups: &[Vec<bool>]) -> f64 {
    // With the total fixed, chi-square rises and falls with this sum.
    let statistic = |mut outcomes: &[bool]| -> f64 {
        let term = |group: &Vec<bool>| {
            let own = outcomes.split_off(..group.len()).expect("the groups make up the whole");
            (own.iter().filter(|&&hit| hit).count() as f64).powi(2) / own.len().max(1) as f64
        };
        groups.iter().map(term).sum()
    };
    let mut outcomes = groups.concat();
    let observed = statistic(&outcomes);
    let mut random = fastrand::Rng::with_seed(0);
    let as_extreme = (0..SHUFFLES).filter(|_| {
        random.shuffle(&mut outcomes);
        statistic(&outcomes) >= observed - 1e-9
    });
    as_extreme.count() as f64 / SHUFFLES as f64
}

#[cfg(test)]
mod tests {
    use super::homogeneity;

    fn group(hits: usize, size: usize) -> Vec<bool> {
        (0..size).map(|index| index < hits).collect()
    }

    #[test]
    fn agrees_with_fishers_exact_test() {
        // Of the 252 ways to split ten into halves, 52 are as uneven as four hits against one.
        assert!((homogeneity(&[group(4, 5), group(1, 5)]) - 52.0 / 252.0).abs() < 0.015);
    }

    #[test]
    fn tells_one_odd_group_from_equal_ones() {
        assert_eq!(homogeneity(&[group(3, 48), group(3, 48), group(3, 48)]), 1.0);
        assert!(homogeneity(&[group(3, 48), group(3, 48), group(15, 48)]) < 0.01);
    }
}
