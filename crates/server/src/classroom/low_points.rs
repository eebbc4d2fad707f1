//! The minutes in which a class was least on task.

use rapt_protocol::ClassPoint;
use rapt_protocol::classroom::LowPoint;

const MINUTE_MS: u32 = 60_000;
const POINTS_IN_A_MINUTE: usize = 12;
/// How far under the lesson's own share of time on task a minute must be.
const DEPTH: f32 = 0.1;
const MOST: usize = 3;

fn share(points: &[ClassPoint]) -> Option<f32> {
    let weighted = points.iter().filter_map(|point| Some((point.on_task_share?, point.covered as f32)));
    let (sum, weight) = weighted.fold((0.0, 0.0), |(sum, all), (share, weight)| (sum + share * weight, all + weight));
    (weight > 0.0).then(|| sum / weight)
}

/// `counts` says whether looking away at that time means anything; in group work it does not.
pub(super) fn find(line: &[ClassPoint], counts: impl Fn(u32) -> bool) -> Vec<LowPoint> {
    let line: Vec<_> = line.iter().copied().filter(|point| counts(point.at_ms)).collect();
    let (Some(usual), Some(most_covered)) = (share(&line), line.iter().map(|point| point.covered).max()) else {
        return Vec::new();
    };
    let minute = |points: &[ClassPoint]| {
        let (from_ms, covered) = (points[0].at_ms, points.iter().map(|point| point.covered).min()?);
        // A minute with a gap in it, or with most of the class unseen, says little of the class.
        let is_whole = points.last()?.at_ms < from_ms + MINUTE_MS && 2 * covered >= most_covered;
        let on_task_share = share(points).filter(|share| is_whole && *share <= usual - DEPTH)?;
        Some(LowPoint { from_ms, to_ms: from_ms + MINUTE_MS, on_task_share, covered })
    };
    let mut minutes: Vec<_> = line.windows(POINTS_IN_A_MINUTE).filter_map(minute).collect();
    minutes.sort_by(|a, b| a.on_task_share.total_cmp(&b.on_task_share));
    let mut lows: Vec<LowPoint> = Vec::new();
    for minute in minutes {
        if lows.len() < MOST && lows.iter().all(|low| low.from_ms.abs_diff(minute.from_ms) >= 3 * MINUTE_MS) {
            lows.push(minute);
        }
    }
    lows.sort_by_key(|low| low.from_ms);
    lows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(point: impl Fn(u32) -> (u32, f32)) -> Vec<ClassPoint> {
        let at = |at_ms| {
            let (covered, share) = point(at_ms / MINUTE_MS);
            ClassPoint { at_ms, covered, on_task_share: Some(share), mes: None }
        };
        (0..40 * MINUTE_MS).step_by(5000).map(at).collect()
    }

    #[test]
    fn only_minutes_that_stand_out_and_speak_for_the_class_are_low_points() {
        assert_eq!(find(&line(|_| (20, 0.5)), |_| true), []);
        assert_eq!(find(&[], |_| true), []);
        let lesson = line(|minute| match minute {
            5 => (20, 0.5),
            12 => (2, 0.0),
            20 => (20, 0.25),
            30..35 => (20, 0.1),
            _ => (20, 0.9),
        });
        let lows = find(&lesson, |at_ms| !(30..35).contains(&(at_ms / MINUTE_MS)));
        let found: Vec<_> = lows.iter().map(|low| (low.from_ms / 1000, low.on_task_share)).collect();
        assert_eq!(found, [(300, 0.5), (1200, 0.25)]);
    }
}
