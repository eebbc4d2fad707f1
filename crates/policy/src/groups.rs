//! Figures of the whole class, which are added up the same way live and from the database.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use rapt_engagement::{SUMMARY_PERIOD, Summary, Totals};
use rapt_protocol::ClassPoint;
use serde::Deserialize;

use crate::Policy;

/// A figure of fewer students than this is an individual's.
pub const SMALLEST_GROUP: u32 = 3;
pub const HALF_A_PERIOD_MS: u64 = SUMMARY_PERIOD.as_millis() as u64 / 2;

/// A passing face hides nobody, and two connections of one student must not count as two students.
pub fn counts_toward_a_group(period: &Totals) -> bool {
    period.scored_ms() > HALF_A_PERIOD_MS
}

/// A class's summaries of one period, added up. Those that were pooled stay apart from those with names.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct PeriodSums {
    period: u32,
    pooled: bool,
    /// Students with any scored time, and those of them who count toward a group.
    covered: u32,
    in_group: u32,
    #[serde(flatten)]
    totals: Totals,
}

/// A lesson's periods, which [`Policy::line`] turns into points.
#[derive(Default)]
pub struct ClassLine(BTreeMap<u32, [Option<PeriodSums>; 2]>);

impl ClassLine {
    /// `is_repeat` if the student is covered in this period already, as after reconnecting.
    pub fn add_named(&mut self, summary: &Summary, is_repeat: bool) {
        self.add(summary, false).covered += u32::from(summary.totals.scored_ms() > 0 && !is_repeat);
    }

    pub fn add_pooled(&mut self, summary: &Summary) {
        let sums = self.add(summary, true);
        sums.covered = sums.in_group;
    }

    fn add(&mut self, &Summary { period, totals }: &Summary, pooled: bool) -> &mut PeriodSums {
        let sums = self.slot(period, pooled).get_or_insert(PeriodSums { period, pooled, ..PeriodSums::default() });
        sums.totals += totals;
        sums.in_group += u32::from(counts_toward_a_group(&totals));
        sums
    }

    fn slot(&mut self, period: u32, pooled: bool) -> &mut Option<PeriodSums> {
        &mut self.0.entry(period).or_default()[usize::from(pooled)]
    }

    pub fn periods(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }

    /// Takes the periods before `outdated` from `saved`, and any later ones that it lacks.
    pub fn repair(&mut self, mut saved: Self, outdated: u32) {
        saved.0.append(&mut self.0.split_off(&outdated));
        *self = saved;
    }
}

impl FromIterator<PeriodSums> for ClassLine {
    fn from_iter<I: IntoIterator<Item = PeriodSums>>(periods: I) -> Self {
        let mut line = Self::default();
        periods.into_iter().for_each(|sums| *line.slot(sums.period, sums.pooled) = Some(sums));
        line
    }
}

impl Policy {
    pub fn line(&self, line: &ClassLine, periods: impl RangeBounds<u32>) -> Vec<ClassPoint> {
        let point = |sums: &PeriodSums| {
            let policy = if sums.pooled { self.pooled() } else { *self };
            let totals = policy.show(sums.totals.into(), sums.in_group)?;
            let rounded = |value: f64| (value as f32 * 100.0).round() / 100.0;
            Some(ClassPoint {
                at_ms: sums.period * SUMMARY_PERIOD.as_millis() as u32,
                covered: sums.covered,
                on_task_share: totals.on_task_share().map(rounded),
                mes: totals.mes().map(rounded),
            })
        };
        // Where totals-only mode began or ended a period has both, and their sum would give the smaller away.
        let larger =
            |both: &[Option<PeriodSums>; 2]| both.iter().flatten().filter_map(point).max_by_key(|it| it.covered);
        line.0.range(periods).filter_map(|(_, both)| larger(both)).collect()
    }
}
