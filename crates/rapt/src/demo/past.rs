//! Made-up past lessons, saved as real ones are, so that the demo has reports and trends.

use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use rapt_engagement::{
    Activity, Cause, Flag, FlagChange, FlagKind, SUMMARY_PERIOD, ScoreSum, Settings, Summary, Totals,
};
use rapt_policy::{CheckIn, Entry, Nudge, Policy, Record};
use rapt_protocol::classroom::NudgeKind;
use rapt_protocol::{Class, Identity};
use rapt_store::Store;
use rapt_store::classroom::PastLesson;

use super::students::any_feeling;

const TITLES: [&str; 5] = ["Speed", "Distance–time graphs", "Acceleration", "Balanced forces", "Friction"];
/// More would hold up the start.
const MOST_STUDENTS: usize = 30;
const MINUTES: u32 = 30;
const PERIODS_A_MINUTE: u32 = 12;
const PLAN: [(u32, Activity); 5] = [
    (0, Activity::Lecture),
    (11, Activity::Exercise),
    (17, Activity::Break),
    (20, Activity::GroupWork),
    (25, Activity::Lecture),
];
const NOTES: [(u32, Option<&str>); 3] = [(2, Some("Recap")), (6, Some("Long derivation")), (CHECK_IN_MINUTE, None)];
const CHECK_IN_MINUTE: u32 = 28;
/// How many periods off task raise a flag.
const FLAGGED_AFTER: u32 = 4;

pub(super) async fn add(store: &Store, class: &Class, students: &[Identity]) -> Result<()> {
    let (mut random, policy) = (Rng::with_seed(1), Policy::for_student(&Settings::default().into(), false));
    for (number, title) in TITLES.into_iter().enumerate() {
        let days_ago = 3 * (TITLES.len() - number) as i32;
        let past = PastLesson { title, days_ago, minutes: MINUTES, activities: &PLAN, markers: &NOTES };
        let lesson = store.add_past_lesson(class.id, &past).await?;
        let mut records = Vec::new();
        for (place, student) in students.iter().take(MOST_STUDENTS).enumerate() {
            let restlessness = (0.002 + 0.002 * (place % 5) as f32) * (1.6 - 0.2 * number as f32);
            let entries = if random.f32() < 0.05 { Vec::new() } else { sit(&mut random, restlessness) };
            let release = |entry| policy.record(Record { lesson, student: student.id, epoch: 1, entry });
            records.extend(entries.into_iter().filter_map(release));
        }
        store.write(records).await?;
    }
    Ok(())
}

/// `restlessness` is the chance, in each period, of drifting off.
fn sit(random: &mut Rng, restlessness: f32) -> Vec<Entry> {
    let check_in =
        Entry::CheckIn(CheckIn::new(CHECK_IN_MINUTE * 60_000 + 5000, fastrand::i64(..), any_feeling(random)));
    let (mut entries, mut away_for) = (vec![check_in], 0);
    for period in 0..MINUTES * PERIODS_A_MINUTE {
        let minute = period / PERIODS_A_MINUTE;
        let activity = PLAN[PLAN.partition_point(|(from, _)| *from <= minute) - 1].1;
        if activity == Activity::Break {
            continue;
        }
        let pull = if minute == 7 { 10.0 } else { 1.0 };
        if away_for == 0 && minute < MINUTES - 2 && random.f32() < restlessness * pull {
            away_for = random.u32(2..14);
            if activity == Activity::Lecture && away_for > FLAGGED_AFTER {
                away_for = flag_and_nudge(random, period, away_for, &mut entries);
            }
        }
        let totals = spend(random, activity, away_for > 0);
        away_for = away_for.saturating_sub(1);
        entries.push(Entry::Summary(Summary { period, totals }));
    }
    entries
}

/// Returns how long the student stays away after all.
fn flag_and_nudge(random: &mut Rng, from: u32, away_for: u32, entries: &mut Vec<Entry>) -> u32 {
    let kind = NudgeKind::ARMS[random.usize(..NudgeKind::ARMS.len())];
    let came_back = random.f32() < kind.map_or(0.3, |kind| [0.5, 0.8, 0.6][kind as usize]);
    let away_for = if came_back { FLAGGED_AFTER + 2 } else { away_for.max(FLAGGED_AFTER + 7) };
    let raised_at = SUMMARY_PERIOD * (from + FLAGGED_AFTER);
    let flag = Flag { kind: FlagKind::LowEngagement, cause: Some(Cause::LookingAway), raised_at };
    entries.push(Entry::Flag(FlagChange::Cleared { flag, at: SUMMARY_PERIOD * (from + away_for + 3) }));
    let at = raised_at + Duration::from_secs(1);
    entries.push(Entry::Nudge(Nudge { at, kind, automatic: true, came_back: Some(came_back) }));
    away_for
}

fn spend(random: &mut Rng, activity: Activity, is_away: bool) -> Totals {
    let glances = if activity == Activity::GroupWork { 2500 } else { 300 };
    let wandering_ms = if is_away { 5000 } else { random.u64(..glances) };
    let absent_ms = if random.u8(..40) == 0 { 5000 - wandering_ms } else { 0 };
    let on_task_ms = 5000 - wandering_ms - absent_ms;
    let paper_ms = if random.u8(..10) < if activity == Activity::Exercise { 7 } else { 1 } { on_task_ms } else { 0 };
    let (screen_ms, engaged_sum) = (on_task_ms - paper_ms, 0.95 * on_task_ms as f64);
    let score = ScoreSum { ms: 5000 - absent_ms, sum: engaged_sum + (3.9 + 0.3 * random.f64()) * on_task_ms as f64 };
    Totals { screen_ms, paper_ms, wandering_ms, absent_ms, engaged_sum, expression: Some(score), ..Totals::default() }
}
