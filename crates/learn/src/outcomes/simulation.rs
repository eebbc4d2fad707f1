//! Made-up students, for tests and benchmarks. They frown from the start of a problem that they will give up.

use fastrand::Rng;
use rapt_engagement::{ActionUnit, FaceStatistics, FaceTrace, HORIZONS};
use rapt_problems::Step::{self, Hint, Right, Wrong};

use super::{Action, GIVEUP, Problem};

const NOTR: usize = 1;
/// What a student does on the way to `SKIP`, `NOTR`, `GIVEUP`, `SOF`, `SHINT`, `ATT` and `GUESS`.
const STORIES: [&[Step]; 7] =
    [&[], &[Wrong], &[Wrong], &[Right], &[Hint, Right], &[Wrong, Right], &[Wrong, Wrong, Right]];
const DRAWS: [usize; 16] = [0, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 6];

pub fn simulated_problems(students: u32, each: u32, seed: u64) -> Vec<Problem> {
    let mut random = Rng::with_seed(seed);
    let mut problems = Vec::new();
    for student in 0..students {
        let own_face = Vec::from_iter((0..FaceStatistics::COUNT).map(|_| 0.5 * noise(&mut random)));
        for number in 0..each {
            let outcome = DRAWS[random.usize(..DRAWS.len())];
            let mut after_ms = if outcome == NOTR { 0 } else { 4000 };
            let mut act = |&kind| {
                after_ms += random.u32(1..if outcome == NOTR { 4000 } else { 30_000 });
                Action { after_ms, kind }
            };
            let actions = Vec::from_iter(STORIES[outcome].iter().map(&mut act));
            let lasted_ms = after_ms + if STORIES[outcome].last() == Some(&Right) { 0 } else { random.u32(..60_000) };
            let started_ms = i64::from(number) * 200_000;
            let face = trace(&own_face, outcome == GIVEUP, lasted_ms, student.is_multiple_of(2), &mut random);
            let (skill, ended_ms) = (Some(number / 10), started_ms + i64::from(lasted_ms));
            problems.push(Problem { student, skill, started_ms, ended_ms, actions, outcome, face });
        }
    }
    problems
}

fn trace(own: &[f32], frowns: bool, lasted_ms: u32, has_embedding: bool, random: &mut Rng) -> FaceTrace {
    let horizons = HORIZONS[1..].iter().filter(|&&seconds| seconds * 1000 <= lasted_ms).count();
    let mut row = || {
        let mut row = Vec::from_iter(own.iter().map(|usual| usual + noise(random)));
        row[ActionUnit::Au4 as usize * FaceStatistics::PER_UNIT] += if frowns { 2.5 } else { 0.0 };
        row
    };
    let (early, whole) = ((0..horizons).flat_map(|_| row()).collect(), row());
    let numbers = if has_embedding { horizons * FaceStatistics::EMBEDDING_FEATURES } else { 0 };
    FaceTrace { early, whole, embedding: (0..numbers).map(|_| noise(random)).collect() }
}

/// With a deviation of 1.
fn noise(random: &mut Rng) -> f32 {
    (random.f32() - random.f32()) * 6f32.sqrt()
}
