//! Answers to "How is it going?". A total that moved with each answer would tell what one student said to whoever knows
//! when they said it, so totals move only by a group's answers at a time.

use std::collections::{HashMap, HashSet};

use rapt_protocol::classroom::{CHECK_IN_LIFE, CheckIns, Feeling};
use serde::{Deserialize, Serialize};

use crate::{Policy, SMALLEST_GROUP};

/// A student who changes their mind quicker than this replaces their answer.
pub const CHANGE_OF_MIND_MS: u32 = 1500;
/// A group that is large enough stays open this long, so that few are left over.
const GATHERING_MS: u32 = 4000;
/// After this a group's answers are final, and have reached the database and every server.
const SETTLING_MS: u32 = CHANGE_OF_MIND_MS + 1500;

/// `voter` names nobody, and tells only which answers of a lesson are one student's.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct CheckIn {
    pub at_ms: u32,
    voter: i64,
    /// None once a lesson is over in which too few answered.
    feeling: Option<Feeling>,
    /// Release 0.2.0 counted it in front of the teacher, so it waits for no group.
    #[serde(default)]
    shown: bool,
}

impl CheckIn {
    pub fn new(at_ms: u32, voter: i64, feeling: Feeling) -> Self {
        Self { at_ms, voter, feeling: Some(feeling), shown: false }
    }
}

/// The answers from the teacher's asking, or from one that came unasked, until the next asking or their life's end.
#[derive(Default)]
pub struct CheckInRound {
    pub asked_ms: Option<u32>,
    /// Oldest first.
    answers: Vec<CheckIn>,
}

type ByVoter = HashMap<i64, CheckIn>;

impl CheckInRound {
    pub fn asked(at_ms: u32) -> Self {
        Self { asked_ms: Some(at_ms), answers: Vec::new() }
    }

    /// Both are oldest first.
    pub fn all(asked_ms: impl IntoIterator<Item = u32>, answers: Vec<CheckIn>) -> Vec<Self> {
        let (mut asked, mut rounds) = (asked_ms.into_iter().peekable(), Vec::new());
        for answer in answers {
            rounds.extend(std::iter::from_fn(|| asked.next_if(|at_ms| *at_ms <= answer.at_ms)).map(Self::asked));
            match rounds.last_mut().filter(|round| round.is_open(answer.at_ms)) {
                Some(round) => round.answers.push(answer),
                None => rounds.push(Self { asked_ms: None, answers: vec![answer] }),
            }
        }
        rounds.extend(asked.map(Self::asked));
        rounds
    }

    pub fn is_open(&self, now_ms: u32) -> bool {
        let began_ms = self.asked_ms.or(self.answers.first().map(|answer| answer.at_ms));
        began_ms.is_some_and(|began_ms| now_ms < began_ms + CHECK_IN_LIFE.as_millis() as u32)
    }

    /// For the round that is live. An answer that comes after its end begins the next.
    pub fn add(&mut self, answer: CheckIn) {
        if !self.is_open(answer.at_ms) {
            *self = Self::default();
        }
        self.answers.retain(|other| (other.voter, other.at_ms) != (answer.voter, answer.at_ms));
        self.answers.insert(self.answers.partition_point(|other| other.at_ms <= answer.at_ms), answer);
    }

    /// Each student's last answer in the groups that have settled.
    fn counted(&self, now_ms: u32) -> ByVoter {
        let (mut counted, mut group, mut closes_ms) = (ByVoter::new(), ByVoter::new(), None);
        for (place, answer) in self.answers.iter().enumerate() {
            if answer.shown {
                counted.insert(answer.voter, *answer);
            } else if counted.get(&answer.voter).is_some_and(|before| before.feeling == answer.feeling) {
                // It moves no total, so it hides nobody.
                group.remove(&answer.voter);
            } else {
                group.insert(answer.voter, *answer);
            }
            let is_group = group.len() >= SMALLEST_GROUP as usize;
            closes_ms = is_group.then(|| closes_ms.unwrap_or(answer.at_ms + GATHERING_MS));
            if let Some(end_ms) = closes_ms
                && self.answers.get(place + 1).is_none_or(|next| next.at_ms > end_ms)
                && end_ms + SETTLING_MS <= now_ms
            {
                counted.extend(group.drain());
                closes_ms = None;
            }
        }
        counted
    }
}

/// No setting lets anybody see one student's answer.
impl Policy {
    pub fn check_ins(round: &CheckInRound, now_ms: u32) -> CheckIns {
        CheckIns { asked_ms: round.asked_ms, ..totals(std::slice::from_ref(round), &round.counted(now_ms)) }
    }

    /// The last round that has totals. Any sum over rounds, less the rounds' own, would give away the few who answered
    /// in one alone or in two. Release 0.2.0 showed each student's last answer in the lesson, and that stands.
    pub fn last_check_ins(rounds: &[CheckInRound], now_ms: u32) -> CheckIns {
        match rounds.iter().rfind(|round| round.counted(now_ms).values().any(|answer| !answer.shown)) {
            Some(round) => totals(std::slice::from_ref(round), &round.counted(now_ms)),
            None => totals(rounds, &rounds.iter().flat_map(|round| round.counted(now_ms)).collect()),
        }
    }
}

fn totals(rounds: &[CheckInRound], counted: &ByVoter) -> CheckIns {
    let voters: HashSet<_> = rounds.iter().flat_map(|round| &round.answers).map(|answer| answer.voter).collect();
    let is_group = counted.len() >= SMALLEST_GROUP as usize;
    let [satisfied, confused, bored] = [Feeling::Satisfied, Feeling::Confused, Feeling::Bored]
        .map(|feeling| counted.values().filter(|answer| is_group && answer.feeling == Some(feeling)).count() as u32);
    CheckIns { asked_ms: None, answered: voters.len() as u32, satisfied, confused, bored }
}

#[cfg(test)]
mod tests {
    use Feeling::{Bored, Confused, Satisfied};

    use super::*;

    fn answers(seconds_and_voters: &[(u32, i64)], feeling: Feeling) -> Vec<CheckIn> {
        seconds_and_voters.iter().map(|&(second, voter)| CheckIn::new(1000 * second, voter, feeling)).collect()
    }

    fn counted(totals: CheckIns) -> u32 {
        totals.satisfied + totals.confused + totals.bored
    }

    #[test]
    fn a_late_answer_waits_for_two_more_students() {
        let late = [(1, 1), (2, 2), (3, 3), (6, 4), (60, 5), (70, 5), (80, 6), (90, 7)];
        let round = &CheckInRound::all([0], answers(&late, Confused))[0];
        assert_eq!([9, 10, 89, 97].map(|second| counted(Policy::check_ins(round, 1000 * second))), [0, 4, 4, 7]);
    }

    #[test]
    fn saying_the_same_again_fills_no_group() {
        let again = answers(&[(1, 1), (1, 2), (1, 3), (30, 1), (30, 2), (40, 4)], Bored);
        assert_eq!(counted(Policy::check_ins(&CheckInRound::all([0], again)[0], u32::MAX)), 3);
    }

    #[test]
    fn the_lessons_total_gives_away_nobody_who_missed_the_last_round() {
        let mut all = answers(&[(1, 1), (1, 2), (1, 3), (1, 4)], Bored);
        all.extend(answers(&[(61, 1), (61, 2), (61, 3)], Satisfied));
        let last = |all: &[CheckIn]| Policy::last_check_ins(&CheckInRound::all([0, 60_000], all.to_vec()), u32::MAX);
        assert_eq!(last(&all), CheckIns { answered: 3, satisfied: 3, ..CheckIns::default() });
        all.iter_mut().for_each(|answer| answer.shown = true);
        assert_eq!(last(&all), CheckIns { answered: 4, satisfied: 3, bored: 1, ..CheckIns::default() });
    }

    #[test]
    fn a_round_ends_with_its_life() {
        let mut round = CheckInRound::asked(0);
        answers(&[(1, 1), (599, 2), (600, 3)], Bored).into_iter().for_each(|answer| round.add(answer));
        assert_eq!(Policy::check_ins(&round, 700_000), CheckIns { answered: 1, ..CheckIns::default() });
        assert!(round.is_open(1_199_000) && !round.is_open(1_200_000));
    }

    #[test]
    fn totals_move_by_three_students_or_more_and_are_the_same_live_and_stored() {
        let mut moves = 0;
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut live, mut stored, mut before) = (CheckInRound::asked(0), Vec::new(), 0);
            for now_ms in (0..120_000).step_by(500) {
                if random.u64(..2 + seed % 20) == 0 {
                    stored.push(CheckIn::new(now_ms, stored.len() as i64, random.choice([Bored, Confused]).unwrap()));
                    live.add(stored[stored.len() - 1]);
                }
                let totals = Policy::check_ins(&live, now_ms);
                assert_eq!(totals, Policy::check_ins(&CheckInRound::all([0], stored.clone())[0], now_ms));
                let added = counted(totals) - std::mem::replace(&mut before, counted(totals));
                assert!(added == 0 || added >= SMALLEST_GROUP, "seed {seed}");
                moves += u32::from(added > 0);
            }
            assert!(stored.len() as u32 - counted(Policy::check_ins(&live, u32::MAX)) < SMALLEST_GROUP);
        }
        assert!(moves > 1000);
    }
}
