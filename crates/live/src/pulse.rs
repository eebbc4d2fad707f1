//! What a board says of the class as a whole: a dip, and the totals of check-ins.

use std::collections::HashMap;
use std::time::Duration;

use rapt_engagement::FlagKind;
use rapt_policy::{CheckIn, Policy};
use rapt_protocol::classroom::{CHECK_IN_LIFE, CheckIns, Dip};
use rapt_protocol::{ClassPoint, Tile};

use crate::millis;

/// The shares of the class at which a dip begins and ends. The gap stops flicker.
const DIP_BEGINS: f32 = 0.4;
const DIP_ENDS: f32 = 0.25;
/// Fewer flags than this are quicker to read one by one.
const FEWEST_FLAGS: u32 = 4;

#[derive(Default)]
pub(crate) struct Answers {
    asked_at: Option<Duration>,
    /// By voter, with when it was heard.
    last: HashMap<i64, (Duration, CheckIn)>,
}

impl Answers {
    pub fn ask(&mut self, now: Duration) {
        *self = Self { asked_at: Some(now), last: HashMap::new() };
    }

    pub fn add(&mut self, now: Duration, answer: CheckIn) {
        self.last.insert(answer.voter, (now, answer));
    }

    pub fn totals(&self, now: Duration) -> CheckIns {
        let is_fresh = |at: &Duration| now < *at + CHECK_IN_LIFE;
        let fresh = self.last.values().filter(|(at, _)| is_fresh(at)).map(|(_, answer)| answer);
        Policy::check_ins(fresh, self.asked_at.filter(is_fresh).map(millis))
    }
}

fn dip(before: Option<Dip>, now: Duration, share: f32, flagged: Option<u32>, covered: u32) -> Option<Dip> {
    let is_dip = match before {
        Some(_) => share > DIP_ENDS,
        None => share >= DIP_BEGINS && flagged.is_none_or(|flagged| flagged >= FEWEST_FLAGS),
    };
    is_dip.then(|| Dip { since_ms: before.map_or(millis(now), |dip| dip.since_ms), flagged, covered })
}

/// A dip may sound an alert, so the quiet flag for expression has no part in it.
pub(crate) fn dip_in_flags<'a>(
    before: Option<Dip>,
    now: Duration,
    tiles: impl Iterator<Item = &'a Tile>,
) -> Option<Dip> {
    let (mut flagged, mut covered) = (0, 0);
    for tile in tiles.filter(|tile| tile.status.on_task_share.is_some()) {
        covered += 1;
        flagged += u32::from(tile.status.flags.iter().any(|flag| flag.kind == FlagKind::LowEngagement));
    }
    dip(before, now, flagged as f32 / covered.max(1) as f32, Some(flagged), covered)
}

/// For totals-only mode, which has no flags. `points` are the line over the whole of the lesson's window.
pub(crate) fn dip_in_line(before: Option<Dip>, now: Duration, points: &[ClassPoint]) -> Option<Dip> {
    let covered = points.iter().map(|point| point.covered).min()?;
    let on_task: f32 = points.iter().map(|point| point.on_task_share).sum::<Option<_>>()?;
    dip(before, now, 1.0 - on_task / points.len() as f32, None, covered)
}

#[cfg(test)]
mod tests {
    use rapt_protocol::RaisedFlag;
    use rapt_protocol::classroom::Feeling;

    use super::*;
    use crate::board::tests::tile;

    fn class(size: usize, flagged: usize) -> Vec<Tile> {
        let mut tiles = vec![tile(1, 4.0); size];
        tiles.iter_mut().for_each(|tile| tile.status.on_task_share = Some(1.0));
        let flag = RaisedFlag { kind: FlagKind::LowEngagement, cause: None, raised_ms: 0 };
        tiles[..flagged].iter_mut().for_each(|tile| tile.status.flags.push(flag));
        tiles
    }

    #[test]
    fn a_dip_needs_much_of_the_class_and_does_not_flicker() {
        let mut dip = None;
        let seen = [(30, 11), (4, 3), (30, 12), (30, 11), (30, 8), (30, 7), (30, 11)].map(|(size, flagged)| {
            dip = dip_in_flags(dip, Duration::from_millis(flagged as u64), class(size, flagged).iter());
            dip.map(|dip| dip.since_ms)
        });
        assert_eq!(seen, [None, None, Some(12), Some(12), Some(12), None, None]);
    }

    #[test]
    fn a_class_that_frowns_is_no_dip() {
        let mut tiles = class(10, 10);
        tiles.iter_mut().for_each(|tile| tile.status.flags[0].kind = FlagKind::Expression);
        assert_eq!(dip_in_flags(None, Duration::ZERO, tiles.iter()), None);
    }

    #[test]
    fn a_dip_in_the_line_is_of_the_whole_window() {
        let point = |share| ClassPoint { at_ms: 0, covered: 9, on_task_share: Some(share), mes: None };
        let dips = |window: &[_]| dip_in_line(None, Duration::ZERO, window).is_some();
        assert!(dips(&[point(0.5), point(0.4)]) && !dips(&[point(0.9), point(0.4)]));
    }

    #[test]
    fn each_student_counts_once_until_asked_again_or_too_long_ago() {
        let (mut answers, minute) = (Answers::default(), Duration::from_secs(60));
        answers.add(minute, CheckIn::new(0, 0, Feeling::Bored));
        (0..4)
            .for_each(|voter| answers.add(minute * (1 + 2 * voter), CheckIn::new(0, voter.into(), Feeling::Confused)));
        assert_eq!(answers.totals(8 * minute), CheckIns { answered: 4, confused: 4, ..CheckIns::default() });
        assert_eq!(answers.totals(12 * minute), CheckIns { answered: 3, confused: 3, ..CheckIns::default() });
        assert_eq!(answers.totals(14 * minute), CheckIns { answered: 2, ..CheckIns::default() });
        answers.ask(14 * minute);
        assert_eq!(answers.totals(14 * minute), CheckIns { asked_ms: Some(840_000), ..CheckIns::default() });
    }
}
