//! Bootstrap intervals whose cost stops growing with the data.

const RESAMPLES: usize = 1000;
const FEWEST_RESAMPLES: usize = 100;
const FEWEST_DRAWN: usize = 50;

/// A seeded bootstrap over `units`. Past a size, each resample draws only m of the n units, and its distance from the
/// estimate is shrunk by √(m/n).
pub(super) struct Bootstrap {
    units: usize,
    drawn: usize,
    resamples: usize,
}

impl Bootstrap {
    /// The units hold `values` in all, of which one resample should visit about `budget` at most.
    pub fn new(units: usize, values: usize, budget: usize) -> Self {
        let drawn = (budget * units / values).max(FEWEST_DRAWN).min(units);
        let visited = (drawn * values / units).max(1);
        Self { units, drawn, resamples: (RESAMPLES * budget / visited).min(RESAMPLES) }
    }

    /// The 95% percentile interval of each estimate. `statistic` takes the units drawn, and is None where undefined.
    pub fn intervals<const N: usize>(
        &self,
        estimates: [f64; N],
        mut statistic: impl FnMut(&[usize]) -> Option<[f64; N]>,
    ) -> Option<[[f64; 2]; N]> {
        let (mut random, mut drawn) = (fastrand::Rng::with_seed(0), vec![0; self.drawn]);
        let resample = |_| {
            drawn.fill_with(|| random.usize(..self.units));
            statistic(&drawn)
        };
        let mut results: Vec<_> = (0..self.resamples).filter_map(resample).collect();
        if self.units < 2 || results.len() < FEWEST_RESAMPLES {
            return None;
        }
        let shrink = (self.drawn as f64 / self.units as f64).sqrt();
        Some(std::array::from_fn(|index| {
            results.sort_unstable_by(|a, b| a[index].total_cmp(&b[index]));
            let at = |share: f64| results[(share * (results.len() - 1) as f64).round() as usize][index];
            [0.025, 0.975].map(|share| estimates[index] + (at(share) - estimates[index]) * shrink)
        }))
    }
}
