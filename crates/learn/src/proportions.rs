//! 95% intervals for shares, by Wilson's and Newcombe's methods, which hold up on small counts.

const Z: f64 = 1.959_963_984_540_054;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    /// None without any tries.
    pub fn of(successes: u32, tries: u32) -> Option<Self> {
        let (n, value) = (f64::from(tries), f64::from(successes) / f64::from(tries));
        let centre = (n * value + Z * Z / 2.0) / (n + Z * Z);
        let reach = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt() / (n + Z * Z);
        (tries > 0).then(|| Self {
            value,
            low: (centre - reach).clamp(0.0, value),
            high: (centre + reach).clamp(value, 1.0),
        })
    }

    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let low = value - (self.value - self.low).hypot(other.high - other.value);
        Self { value, low, high: value + (self.high - self.value).hypot(other.value - other.low) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(share: Share) -> [f64; 2] {
        [share.low, share.high].map(|bound| (bound * 1e4).round() / 1e4)
    }

    /// The worked examples of Newcombe's two papers of 1998.
    #[test]
    fn the_intervals_are_the_published_ones() {
        let of = |successes, tries| Share::of(successes, tries).unwrap();
        assert_eq!(bounds(of(81, 263)), [0.2553, 0.3662]);
        assert_eq!(bounds(of(0, 20)), [0.0, 0.1611]);
        assert_eq!(bounds(of(56, 70).minus(of(48, 80))), [0.0524, 0.3339]);
        assert_eq!(Share::of(0, 0), None);
    }
}
