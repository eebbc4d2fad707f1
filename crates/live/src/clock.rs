//! Lesson time, and how a browser's capture times map to it.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};

/// No frame is dated further back than this from its arrival, so time up to then is settled.
pub(crate) const MAX_DELAY: Duration = Duration::from_secs(1);
/// How fast the offset gives way, in seconds a second, to follow a slow clock or a slower route.
const LEAK: f64 = 0.02;

/// The wall clock is read once, so that a step in it cannot reach a pipeline.
#[derive(Clone, Copy)]
pub(crate) struct LessonClock(Instant, Duration);

impl LessonClock {
    pub fn since(start: DateTime<Utc>) -> Self {
        Self(Instant::now(), (Utc::now() - start).to_std().unwrap_or_default())
    }

    pub fn now(&self) -> Duration {
        self.1 + self.0.elapsed()
    }
}

/// The quickest frame so far fixes the offset between the clocks, so network jitter does not reach the tracker.
/// Whatever the browser's clock does, a frame is dated within [`MAX_DELAY`] before its arrival.
#[derive(Default)]
pub(crate) struct CaptureClock {
    /// The last frame's capture time, lesson time and arrival, in seconds.
    last: Option<(f64, f64, f64)>,
}

impl CaptureClock {
    pub fn lesson_time(&mut self, captured_ms: f64, arrival: Duration) -> Duration {
        let (captured, arrival) = (captured_ms / 1000.0, arrival.as_secs_f64());
        let at = self.last.map_or(arrival, |(captured_before, at_before, arrival_before)| {
            let by_their_clock = at_before + (captured - captured_before) + LEAK * (arrival - arrival_before);
            by_their_clock.max(arrival - MAX_DELAY.as_secs_f64()).max(at_before).min(arrival)
        });
        self.last = Some((captured, at, arrival));
        Duration::from_secs_f64(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_does_not_reach_lesson_time() {
        let (mut clock, mut random) = (CaptureClock::default(), fastrand::Rng::with_seed(1));
        let (mut arrival, mut times) = (0.0_f64, Vec::new());
        for frame in 0..400 {
            let captured = f64::from(frame) * 0.25;
            arrival = arrival.max(captured + 0.02 + if random.bool() { 0.0 } else { random.f64() * 0.7 });
            times.push(clock.lesson_time(1e9 + captured * 1000.0, Duration::from_secs_f64(arrival)).as_secs_f64());
        }
        for pair in times[40..].windows(2) {
            assert!((pair[1] - pair[0] - 0.25).abs() < 0.1, "{pair:?}");
        }
    }

    #[test]
    fn no_clock_can_stretch_or_reverse_time() {
        let (mut clock, mut random) = (CaptureClock::default(), fastrand::Rng::with_seed(2));
        let (mut captured, mut last) = (0.0, Duration::ZERO);
        for frame in 0..5000 {
            let arrival = Duration::from_millis(frame * 250);
            captured = *random
                .choice(&[captured + 250.0, captured + 3.6e6, captured - 3.6e6, 0.0, f64::MAX, f64::MIN])
                .unwrap();
            let at = clock.lesson_time(captured, arrival);
            assert!(last <= at && at <= arrival && arrival - at <= MAX_DELAY);
            last = at;
        }
    }
}
