//! When so much of a class has drifted that it is a dip.

use std::time::Duration;

use rapt_engagement::FlagKind;
use rapt_protocol::classroom::Dip;
use rapt_protocol::{ClassPoint, Tile};

use crate::millis;

/// The shares of the class at which a dip begins and ends. The gap stops flicker.
const DIP_BEGINS: f32 = 0.4;
const DIP_ENDS: f32 = 0.25;
/// Fewer flags than this are quicker to read one by one.
const FEWEST_FLAGS: u32 = 4;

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
}
