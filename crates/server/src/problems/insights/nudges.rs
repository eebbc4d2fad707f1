//! How problems ended after a nudge, beside those where chance held it back.

use std::collections::HashSet;

use rapt_learn::{estimate_difference, estimate_share};
use rapt_protocol::problems::{NudgeArmOutcomes, NudgeOutcomes};
use rapt_store::problems::NudgeDraw;

use super::Work;
use crate::problems::{ABANDONED_MS, last_event_ms};

/// In each arm, for an interval to be worth showing.
const FEWEST: u32 = 5;

/// Only a problem that was open at the draw counts, since a nudge may itself decide whether the next one is begun.
pub(super) fn outcomes(work: &Work, draws: &[NudgeDraw]) -> Option<NudgeOutcomes> {
    let ([mut nudged, mut held_back], mut counted) = ([NudgeArmOutcomes::default(); 2], HashSet::new());
    for draw in draws {
        let Some(problems) = work.problems.get(&draw.student) else { continue };
        let begun = &problems[..problems.partition_point(|problem| problem.began_ms <= draw.at_ms)];
        let open = begun.last().filter(|it| it.closed_ms.unwrap_or(last_event_ms(it) + ABANDONED_MS) > draw.at_ms);
        let Some((problem, outcome)) = open.and_then(|problem| Some((problem, work.outcome(problem)?))) else {
            continue;
        };
        // A problem goes by its first draw.
        if counted.insert((draw.student, begun.len())) {
            let arm = if draw.given { &mut nudged } else { &mut held_back };
            arm.outcomes.add(outcome);
            arm.solved += u32::from(problem.effort.solved);
        }
    }
    let share = |arm: NudgeArmOutcomes| {
        estimate_share(arm.solved, arm.outcomes.total()).filter(|_| arm.outcomes.total() >= FEWEST)
    };
    let difference =
        share(nudged).zip(share(held_back)).map(|(nudged, held_back)| estimate_difference(nudged, held_back));
    let interval = difference.map(|difference| [difference.low, difference.high]);
    let students = counted.iter().map(|(student, _)| student).collect::<HashSet<_>>().len() as u32;
    (students > 0).then_some(NudgeOutcomes { students, nudged, held_back, interval })
}
