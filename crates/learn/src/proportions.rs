//! 95% intervals for shares, by Wilson's and Newcombe's methods, which hold up on small counts.

use rapt_protocol::classroom::Estimate;

const Z: f64 = 1.959_963_984_540_054;

/// None without any tries.
pub fn estimate_share(successes: u32, tries: u32) -> Option<Estimate> {
    let (n, value) = (f64::from(tries), f64::from(successes) / f64::from(tries));
    let centre = (n * value + Z * Z / 2.0) / (n + Z * Z);
    let reach = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt() / (n + Z * Z);
    (tries > 0).then(|| Estimate {
        value,
        low: (centre - reach).clamp(0.0, value),
        high: (centre + reach).clamp(value, 1.0),
    })
}

pub fn estimate_difference(share: Estimate, less: Estimate) -> Estimate {
    let value = share.value - less.value;
    let low = value - (share.value - share.low).hypot(less.high - less.value);
    Estimate { value, low, high: value + (share.high - share.value).hypot(less.value - less.low) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(share: Estimate) -> [f64; 2] {
        [share.low, share.high].map(|bound| (bound * 1e4).round() / 1e4)
    }

    /// The worked examples of Newcombe's two papers of 1998.
    #[test]
    fn the_intervals_are_the_published_ones() {
        let of = |successes, tries| estimate_share(successes, tries).unwrap();
        assert_eq!(bounds(of(81, 263)), [0.2553, 0.3662]);
        assert_eq!(bounds(of(0, 20)), [0.0, 0.1611]);
        assert_eq!(bounds(estimate_difference(of(56, 70), of(48, 80))), [0.0524, 0.3339]);
        assert_eq!(estimate_share(0, 0), None);
    }
}
