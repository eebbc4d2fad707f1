//! Sets one frame rate for everyone from what a frame is measured to cost.

use std::time::Duration;

pub(crate) const FASTEST: f32 = 4.0;
const SLOWEST: f32 = 1.0;
const STEP: f32 = 0.25;
/// The share of the inference threads' time to fill. The rest keeps the queue short, and is left for the sockets.
const TARGET_LOAD: f32 = 0.75;
/// Newcomers are let in while the slowest rate would fill less than this share.
const FULL_LOAD: f32 = 0.9;
/// A mean wait over this means that the cost is underrated, as when another program takes the cores.
const LONG_WAIT: Duration = Duration::from_millis(100);
/// The cost is a mean over about this many frames, so the costly first frames of a few students barely move it.
const MEMORY: f32 = 1500.0;
const FIRST_GUESS: Duration = Duration::from_micros(1500);

/// What the inference threads did since they were last asked.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Work {
    pub frames: u32,
    pub busy: Duration,
    pub waited: Duration,
}

pub(crate) struct PaceController {
    threads: f32,
    /// Seconds of a thread's time for each frame.
    cost: f32,
    fps: f32,
}

impl PaceController {
    pub fn new(threads: usize) -> Self {
        Self { threads: threads as f32, cost: FIRST_GUESS.as_secs_f32(), fps: FASTEST }
    }

    pub fn fps(&self) -> f32 {
        self.fps
    }

    /// How many students can be given the slowest rate.
    pub fn capacity(&self) -> usize {
        (FULL_LOAD * self.threads / self.cost / SLOWEST) as usize
    }

    /// Call it about once a second. The rate falls at once, and climbs a step at a time.
    pub fn update(&mut self, work: Work, cameras: usize) {
        self.cost = (self.cost * MEMORY + work.busy.as_secs_f32()) / (MEMORY + work.frames as f32);
        let affordable = TARGET_LOAD * self.threads / self.cost / cameras.max(1) as f32;
        let fps = if work.waited > LONG_WAIT * work.frames {
            affordable.min(self.fps - STEP)
        } else if affordable >= (self.fps + STEP) * 1.05 {
            self.fps + STEP
        } else {
            affordable.min(self.fps)
        };
        self.fps = ((fps / STEP).floor() * STEP).clamp(SLOWEST, FASTEST);
    }
}

/// How many students get the fastest rate, and how many are let in, where a frame costs this much.
pub fn students_carried(threads: usize, cost: Duration) -> (usize, usize) {
    let pace = PaceController { cost: cost.as_secs_f32(), ..PaceController::new(threads) };
    ((TARGET_LOAD * pace.threads / pace.cost / FASTEST) as usize, pace.capacity())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays `seconds` of students who obey the pace, and returns the rate after each.
    fn run(pace: &mut PaceController, cameras: usize, cost_ms: f32, seconds: usize) -> Vec<f32> {
        let second = |_| {
            let frames = (cameras as f32 * pace.fps()).min(2000.0 / cost_ms);
            let busy = Duration::from_secs_f32(frames * cost_ms / 1000.0);
            pace.update(Work { frames: frames as u32, busy, waited: Duration::ZERO }, cameras);
            pace.fps()
        };
        (0..seconds).map(second).collect()
    }

    #[test]
    fn a_load_that_fits_keeps_the_full_rate() {
        assert_eq!(run(&mut PaceController::new(2), 150, 1.6, 30), [4.0; 30]);
    }

    #[test]
    fn overload_lowers_the_rate_holds_it_steady_and_recovers() {
        let mut pace = PaceController::new(2);
        assert_eq!(run(&mut pace, 600, 1.6, 40)[10..], [1.5; 30]);
        assert!(pace.capacity() > 600);
        assert_eq!(run(&mut pace, 100, 1.6, 10).last(), Some(&4.0));
    }

    #[test]
    fn past_the_slowest_rate_the_server_is_full() {
        let mut pace = PaceController::new(2);
        assert_eq!(run(&mut pace, 600, 4.0, 30).last(), Some(&1.0));
        assert!((440..=460).contains(&pace.capacity()), "{}", pace.capacity());
    }

    #[test]
    fn a_long_queue_lowers_the_rate_whatever_the_cost() {
        let mut pace = PaceController::new(2);
        pace.update(Work { frames: 100, busy: Duration::from_millis(100), waited: Duration::from_secs(30) }, 25);
        assert_eq!(pace.fps(), 3.75);
    }
}
