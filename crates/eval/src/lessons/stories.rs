//! What the students do.

use rapt_camera::Covering;

use super::cast::Shot::{self, Ahead, Turned};
use super::cast::{CROSSING, Cast};
use crate::sitting::Sitting;

/// The seconds at which a student drifts off, and comes back.
pub const CHANGE: u32 = 20;
pub const RETURN: u32 = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// And at least 90% of the time is scored.
    NoFlag,
    /// Each within 25 s.
    RedThenClear,
    NotInView,
}

pub struct Story {
    pub name: &'static str,
    pub verdict: Verdict,
    pub needs_poses: bool,
    pub play: fn(&mut Sitting, &Cast) -> anyhow::Result<()>,
}

pub const STORIES: &[Story] = &[
    Story {
        name: "watches",
        verdict: Verdict::NoFlag,
        needs_poses: false,
        play: |sitting, cast| act(sitting, cast, &[(Ahead, 40)]),
    },
    Story {
        name: "in dim light",
        verdict: Verdict::NoFlag,
        needs_poses: false,
        play: |sitting, cast| act(sitting, cast, &[(Shot::Dim, 40)]),
    },
    Story {
        name: "takes notes",
        verdict: Verdict::NoFlag,
        needs_poses: true,
        play: |sitting, cast| {
            act(
                sitting,
                cast,
                &[(Ahead, 5), (Turned(-30, 0), 30), (Turned(-60, 0), 30), (Turned(-60, 15 * cast.side()), 30)],
            )
        },
    },
    Story {
        name: "glances away for 5 s twice a minute",
        verdict: Verdict::NoFlag,
        needs_poses: true,
        play: |sitting, cast| {
            let mut random = fastrand::Rng::with_seed(cast.person as u64);
            act(sitting, cast, &[(Ahead, 3)])?;
            (0..3).try_for_each(|_| minute_with_glances(sitting, cast, &mut random, Ahead))
        },
    },
    Story {
        name: "camera 30° to the side",
        verdict: Verdict::NoFlag,
        needs_poses: true,
        play: |sitting, cast| {
            act(sitting, cast, &[(Turned(0, 30 * cast.side()), 30), (Turned(-15, 30 * cast.side()), 30)])
        },
    },
    Story {
        name: "passed by someone, behind and in front",
        verdict: Verdict::NoFlag,
        needs_poses: true,
        play: |sitting, cast| {
            for in_front in [false, true] {
                act(sitting, cast, &[(Ahead, 10)])?;
                for step in 0..CROSSING {
                    sitting.show_ticks(&*cast.film(Shot::Passed { step, in_front })?, 1)?;
                }
            }
            act(sitting, cast, &[(Shot::Passed { step: 1, in_front: false }, 40)])
        },
    },
    Story {
        name: "puts on a mask, dark glasses, an eye patch, and a hand over the mouth",
        verdict: Verdict::NoFlag,
        needs_poses: true,
        play: |sitting, cast| {
            act(sitting, cast, &[(Ahead, 5)])?;
            act(sitting, cast, &Covering::ALL.map(|covering| (Shot::Wearing(covering), 25)))
        },
    },
    Story {
        name: "turns away",
        verdict: Verdict::RedThenClear,
        needs_poses: true,
        play: |sitting, cast| drift(sitting, cast, Turned(0, 45 * cast.side())),
    },
    Story {
        name: "falls asleep",
        verdict: Verdict::RedThenClear,
        needs_poses: false,
        play: |sitting, cast| drift(sitting, cast, Shot::Shut),
    },
    Story {
        name: "empty chair",
        verdict: Verdict::NotInView,
        needs_poses: true,
        play: |sitting, cast| act(sitting, cast, &[(Ahead, CHANGE), (Shot::EmptyChair, 50)]),
    },
    Story {
        name: "covered camera",
        verdict: Verdict::NotInView,
        needs_poses: true,
        play: |sitting, cast| act(sitting, cast, &[(Ahead, CHANGE), (Shot::Covered, 50)]),
    },
];

/// Each minute is spent on one part of the screen or on notes, with blinks and two glances away.
pub fn an_attentive_hour(sitting: &mut Sitting, cast: &Cast, seed: u64) -> anyhow::Result<()> {
    let mut random = fastrand::Rng::with_seed(seed);
    let tasks =
        [Ahead, Ahead, Turned(0, -15), Turned(0, 15), Turned(-15, 0), Turned(15, 0), Turned(-30, 0), Turned(-60, 0)];
    act(sitting, cast, &[(Ahead, 3)])?;
    (0..60).try_for_each(|_| {
        let task = tasks[random.usize(..tasks.len())];
        minute_with_glances(sitting, cast, &mut random, task)
    })
}

fn minute_with_glances(
    sitting: &mut Sitting,
    cast: &Cast,
    random: &mut fastrand::Rng,
    task: Shot,
) -> anyhow::Result<()> {
    let (a, b) = (random.u32(..=50), random.u32(..=50));
    let gaps = [a.min(b), a.abs_diff(b), 50 - a.max(b)];
    for (index, seconds) in gaps.into_iter().enumerate() {
        if index > 0 {
            act(sitting, cast, &[(Turned(0, if random.bool() { 45 } else { -60 }), 5)])?;
        }
        for _ in 0..4 * seconds {
            let blinks = task == Ahead && random.u32(..16) == 0;
            sitting.show_ticks(&*cast.film(if blinks { Shot::Shut } else { task })?, 1)?;
        }
    }
    Ok(())
}

fn drift(sitting: &mut Sitting, cast: &Cast, away: Shot) -> anyhow::Result<()> {
    act(sitting, cast, &[(Ahead, CHANGE), (away, RETURN - CHANGE), (Ahead, 26)])
}

pub fn act(sitting: &mut Sitting, cast: &Cast, shots: &[(Shot, u32)]) -> anyhow::Result<()> {
    shots.iter().try_for_each(|&(shot, seconds)| sitting.show(&*cast.film(shot)?, seconds).map(drop))
}
