//! Who needs help most right now.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use rapt_policy::Policy;
use rapt_problems::{Effort, Outcome};
use rapt_protocol::ResolvedSettings;
use rapt_protocol::problems::{HelpNeed, HelpReason};
use rapt_store::problems::ProblemRow;

use super::{Spin, Work};
use crate::problems::{ABANDONED_MS, LIKELY, last_event_ms};

/// What a student did longer ago than this says little about now.
const LATELY_MS: i64 = 10 * 60_000;
const STUCK_MISTAKES: u32 = 2;
const STUCK_MISTAKES_AND_HINTS: u32 = 3;
/// Struggling is this many hard problems among the last so many.
const STRUGGLING: (usize, usize) = (3, 5);
/// Slow is a minute or more, and three times the median of at least five who solved it.
const SLOW_SECONDS: u32 = 60;
const SLOW_FACTOR: u32 = 3;
const FEWEST_SOLVERS: usize = 5;

fn weight(reason: &HelpReason) -> u32 {
    match reason {
        HelpReason::WheelSpinning { .. } => 5,
        HelpReason::Stuck { .. } => 4,
        HelpReason::LikelyToGiveUp { .. } => 3,
        HelpReason::Struggling { .. } => 2,
        HelpReason::Slow { .. } => 1,
    }
}

fn seconds_between(from_ms: i64, to_ms: i64) -> u32 {
    ((to_ms - from_ms).max(0) / 1000) as u32
}

fn usual_seconds(work: &Work) -> HashMap<&str, u32> {
    let mut times = HashMap::<_, Vec<_>>::new();
    for problem in work.all().filter(|problem| problem.effort.solved) {
        times
            .entry(&*problem.problem)
            .or_default()
            .extend(problem.closed_ms.map(|end| seconds_between(problem.began_ms, end)));
    }
    let median = |(problem, mut times): (_, Vec<u32>)| {
        let middle = times.len() / 2;
        (times.len() >= FEWEST_SOLVERS).then(|| (problem, *times.select_nth_unstable(middle).1))
    };
    times.into_iter().filter_map(median).collect()
}

fn struggling(work: &Work, problems: &[ProblemRow]) -> Option<HelpReason> {
    let latest: Vec<_> = problems.iter().rev().filter(|it| work.outcome(it).is_some()).take(STRUGGLING.1).collect();
    // Speed is left out of it: a quick right answer is no struggle, and a quick guess is one.
    let ending = |problem: &ProblemRow| Effort { first_action: None, ..problem.effort }.outcome(Duration::ZERO);
    let hard =
        latest.iter().filter(|it| matches!(ending(it), Outcome::Skip | Outcome::Giveup | Outcome::Guess)).count();
    (hard >= STRUGGLING.0).then_some(HelpReason::Struggling { problems: hard as u32, of: latest.len() as u32 })
}

/// Of those with equal need, whoever has been on their problem longest comes first. Only a running lesson has predictions.
pub(super) fn needs(work: &Work, spinning: &[Spin], running: Option<ResolvedSettings>) -> Vec<HelpNeed> {
    let usual = usual_seconds(work);
    let spinning: HashMap<_, _> =
        spinning.iter().map(|(spin, length)| ((spin.student, &spin.skill), *length)).collect();
    let mut needs = Vec::new();
    for (pupil, problems) in work.students() {
        let Some(latest) = problems.last() else { continue };
        let is_on_it = latest.closed_ms.is_none_or(|end| work.has_ended && end > work.now_ms);
        let quiet_ms = if is_on_it { ABANDONED_MS } else { LATELY_MS };
        if work.now_ms - last_event_ms(latest) > quiet_ms {
            continue;
        }
        let mut lately = problems.iter().rev().take_while(|it| it.began_ms + LATELY_MS >= latest.began_ms);
        let spin =
            lately.find_map(|it| Some((it.skill.as_ref()?, *spinning.get(&(pupil.id, it.skill.as_ref()?))? as u32)));
        let spin = spin.map(|(skill, problems)| HelpReason::WheelSpinning { skill: skill.clone(), problems });
        let mut reasons: Vec<_> = spin.into_iter().chain(struggling(work, problems)).collect();
        let seconds = if is_on_it { seconds_between(latest.began_ms, work.now_ms) } else { 0 };
        if is_on_it {
            let Effort { mistakes, hints, .. } = latest.effort;
            if mistakes >= STUCK_MISTAKES || mistakes + hints >= STUCK_MISTAKES_AND_HINTS {
                reasons.push(HelpReason::Stuck { mistakes, hints, seconds });
            }
            let chance =
                running.and_then(|settings| Policy::for_student(&settings, pupil.exempt).prediction(latest.give_up?));
            let likely = chance.filter(|&chance| chance >= LIKELY).zip(latest.seen_seconds);
            reasons.extend(likely.map(|(probability, seconds)| HelpReason::LikelyToGiveUp { probability, seconds }));
            let usual = usual.get(&*latest.problem).filter(|&usual| seconds >= SLOW_SECONDS.max(SLOW_FACTOR * usual));
            reasons.extend(usual.map(|&usual_seconds| HelpReason::Slow { seconds, usual_seconds }));
        }
        if !reasons.is_empty() {
            reasons.sort_by_key(|reason| Reverse(weight(reason)));
            let urgency = (reasons.iter().map(weight).sum::<u32>(), seconds);
            needs.push((urgency, HelpNeed { student: pupil.id, name: pupil.name.clone(), reasons }));
        }
    }
    needs.sort_by_key(|(urgency, _)| Reverse(*urgency));
    needs.into_iter().map(|(_, need)| need).collect()
}
