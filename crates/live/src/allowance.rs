//! A rate limit that lets a short burst through.

use std::time::Duration;

pub(crate) struct Allowance {
    burst: u32,
    paid_until: Duration,
}

impl Allowance {
    pub fn new(burst: u32) -> Self {
        Self { burst, paid_until: Duration::ZERO }
    }

    pub fn take(&mut self, now: Duration, per_second: f32) -> bool {
        let interval = Duration::from_secs_f32(per_second.recip());
        let allowed = self.paid_until < now + interval * self.burst;
        if allowed {
            self.paid_until = self.paid_until.max(now) + interval;
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_the_burst_and_then_the_rate() {
        let mut allowance = Allowance::new(3);
        let passed = (0..10_000).filter(|&ms| allowance.take(Duration::from_millis(ms), 4.0)).count();
        assert_eq!(passed, 3 + 40);
    }
}
