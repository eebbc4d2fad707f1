//! When an automatic nudge is drawn, and whether the student then came back.

use std::time::Duration;

use rapt_engagement::{Attention, Cause, Flag};
use rapt_policy::Nudge;
use rapt_protocol::classroom::NudgeKind;
use serde::{Deserialize, Serialize};

const DRAW_GAP: Duration = Duration::from_secs(180);
const MOST_DRAWS: u8 = 5;
const FOLLOW_UP: Duration = Duration::from_secs(30);
/// A glance at the nudge itself is no return.
const STAY: Duration = Duration::from_secs(5);

/// What must outlast a connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NudgeBudget {
    next_draw: Duration,
    draws: u8,
}

#[derive(Debug, Default)]
pub(crate) struct Nudger {
    pub budget: NudgeBudget,
    followed: Option<Followed>,
}

#[derive(Debug)]
struct Followed {
    nudge: Nudge,
    on_task_since: Option<Duration>,
    came_back: bool,
    last_look: Duration,
    unseen: Duration,
}

impl Nudger {
    pub fn new(budget: NudgeBudget) -> Self {
        Self { budget, followed: None }
    }

    /// Draws if the student is flagged for looking away, and is doing so now.
    pub fn draw(
        &mut self,
        now: Duration,
        attention: Attention,
        mut flags: impl Iterator<Item = Flag>,
        pick: impl FnOnce(usize) -> usize,
    ) -> Option<Nudge> {
        let wanders = attention == Attention::Wandering && flags.any(|flag| flag.cause == Some(Cause::LookingAway));
        if !wanders || now < self.budget.next_draw || self.budget.draws >= MOST_DRAWS {
            return None;
        }
        self.budget = NudgeBudget { next_draw: now + DRAW_GAP, draws: self.budget.draws + 1 };
        let kind = NudgeKind::ARMS[pick(NudgeKind::ARMS.len())];
        let nudge = Nudge { at: now, kind, automatic: true, came_back: None };
        self.followed =
            Some(Followed { nudge, on_task_since: None, came_back: false, last_look: now, unseen: Duration::ZERO });
        Some(nudge)
    }

    /// Returns the last draw with its result, once that is known. There is none if the camera mostly could not tell.
    pub fn follow(&mut self, now: Duration, attention: Attention) -> Option<Nudge> {
        let followed = self.followed.as_mut()?;
        followed.on_task_since = attention.is_on_task().then(|| followed.on_task_since.unwrap_or(now));
        followed.came_back |= followed.on_task_since.is_some_and(|since| now >= since + STAY);
        let elapsed = now.saturating_sub(std::mem::replace(&mut followed.last_look, now));
        if attention == Attention::Unknown {
            followed.unseen += elapsed;
        }
        let done = self.followed.take_if(|followed| now >= followed.nudge.at + FOLLOW_UP)?;
        (done.unseen <= FOLLOW_UP / 2).then_some(Nudge { came_back: Some(done.came_back), ..done.nudge })
    }

    /// The teacher's own nudge puts off the next draw. A draw that is being followed keeps its arm.
    pub fn make_way(&mut self, now: Duration) {
        self.budget.next_draw = self.budget.next_draw.max(now + DRAW_GAP);
    }

    /// For a change of activity, after which a return would mean something else.
    pub fn stop_following(&mut self) {
        self.followed = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rapt_engagement::FlagKind;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn draw(nudger: &mut Nudger, at: u64, attention: Attention, cause: Option<Cause>) -> Option<Nudge> {
        let flag = Flag { kind: FlagKind::LowEngagement, cause, raised_at: Duration::ZERO };
        nudger.draw(seconds(at), attention, [flag].into_iter(), |arms| at as usize % arms)
    }

    #[test]
    fn only_a_flag_for_looking_away_draws_and_only_a_few_times() {
        let mut nudger = Nudger::default();
        assert_eq!(draw(&mut nudger, 0, Attention::Wandering, None), None);
        assert_eq!(draw(&mut nudger, 0, Attention::Wandering, Some(Cause::EyesClosed)), None);
        assert_eq!(draw(&mut nudger, 0, Attention::Paper, Some(Cause::LookingAway)), None);
        let draws = (0..3600).filter_map(|at| draw(&mut nudger, at, Attention::Wandering, Some(Cause::LookingAway)));
        assert_eq!(draws.map(|nudge| nudge.at.as_secs()).collect::<Vec<_>>(), [0, 180, 360, 540, 720]);
    }

    #[test]
    fn a_pause_or_a_dark_picture_is_not_a_failure_to_come_back() {
        let mut nudger = Nudger::default();
        draw(&mut nudger, 0, Attention::Wandering, Some(Cause::LookingAway)).unwrap();
        assert!((0..60).all(|at| nudger.follow(seconds(at), Attention::Unknown).is_none()));
    }

    #[test]
    fn coming_back_means_staying_and_is_judged_at_the_end() {
        for (on_task, came_back) in [(2..5, false), (2..9, true), (27..40, false), (0..0, false)] {
            let mut nudger = Nudger::default();
            draw(&mut nudger, 0, Attention::Wandering, Some(Cause::LookingAway)).unwrap();
            let attention = |at| if on_task.contains(&at) { Attention::Screen } else { Attention::Wandering };
            let results = (0..60).filter_map(|at| Some((at, nudger.follow(seconds(at), attention(at))?.came_back)));
            assert_eq!(results.collect::<Vec<_>>(), [(30, Some(came_back))]);
        }
    }
}
