//! What a lesson's dashboards show, folded from the bus's events. It reads no clock.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::mem::take;
use std::time::Duration;

use rapt_engagement::{Mode, SUMMARY_PERIOD, Summary};
use rapt_protocol::classroom::{Care, Pulse, SMALLEST_GROUP, Topic};
use rapt_protocol::{
    ClassPoint, Delta, Health, PeriodSums, Presence, ResolvedSettings, Snapshot, Status, StudentId, TREND_LENGTH, Tile,
    ToTeacher, Trend,
};

use crate::pulse::{self, Answers};
use crate::{Entrant, millis};

/// A seat repeats its tile every few seconds. This long without a word, its server is gone.
const SILENCE: Duration = Duration::from_secs(20);
/// How long after a period its summaries have all come.
const SETTLING: Duration = Duration::from_millis(2500);
/// How long after a moment every server has saved the summaries that cover it.
const SAVING_TIME: Duration = Duration::from_secs(10);
const QUIET_LIMIT: Duration = Duration::from_secs(2);

struct Place {
    order: u64,
    epoch: i64,
    heard_at: Duration,
    tile: Tile,
    changed: bool,
    trend: VecDeque<Option<f32>>,
    covered_period: Option<u32>,
}

pub(crate) struct Board {
    settings: ResolvedSettings,
    locked: bool,
    pub answers: Answers,
    pulse: Pulse,
    changed_topics: BTreeSet<Topic>,
    last_face_at: Option<Duration>,
    places: HashMap<StudentId, Place>,
    arrivals: u64,
    line: BTreeMap<u32, PeriodSums>,
    changed_periods: BTreeSet<u32>,
    /// Up to this time the line may lack summaries, or hold those of a student who has been erased.
    outdated_at: Option<Duration>,
    removed: Vec<StudentId>,
    trend_period: u32,
    needs_snapshot: bool,
    last_update: Option<(Duration, Health)>,
}

fn period_at(time: Duration) -> u32 {
    millis(time) / millis(SUMMARY_PERIOD)
}

impl Board {
    pub fn new(settings: ResolvedSettings) -> Self {
        Self {
            settings,
            locked: false,
            answers: Answers::default(),
            pulse: Pulse::default(),
            changed_topics: BTreeSet::new(),
            last_face_at: None,
            places: HashMap::new(),
            arrivals: 0,
            line: BTreeMap::new(),
            changed_periods: BTreeSet::new(),
            outdated_at: None,
            removed: Vec::new(),
            trend_period: 0,
            needs_snapshot: false,
            last_update: None,
        }
    }

    pub fn students(&self) -> usize {
        self.places.len()
    }

    pub fn epoch(&self, student: StudentId) -> Option<i64> {
        self.places.get(&student).map(|place| place.epoch)
    }

    pub fn tile(&self, student: StudentId) -> Option<&Tile> {
        self.places.get(&student).map(|place| &place.tile)
    }

    /// For a student who is not connected, and so has no seat to speak for them.
    pub fn update_student(&mut self, student: &Entrant, removed: bool) {
        if let Some(Place { tile, changed, .. }) = self.places.get_mut(&student.id) {
            let care = Care { exempt: student.exempt, removed, ..tile.care };
            *changed |= (&tile.name, tile.care) != (&student.name, care);
            (tile.name, tile.care) = (student.name.clone(), care);
        }
    }

    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
    }

    pub fn note_change(&mut self, topic: Topic) {
        self.changed_topics.insert(topic);
    }

    pub fn has_anyone_connected(&self) -> bool {
        self.places.values().any(|place| place.tile.status.presence != Presence::Disconnected)
    }

    pub fn has_seen_a_face(&self, since: Duration) -> bool {
        self.last_face_at.is_some_and(|at| at >= since)
    }

    pub fn set_tile(&mut self, now: Duration, epoch: i64, mut tile: Tile) {
        if self.settings.mode == Mode::AttentionOnly {
            tile.status.forget_expression();
        }
        if self.settings.totals_only {
            tile.status = tile.status.presence_alone();
        }
        let place = self.places.entry(tile.id).or_insert_with(|| {
            self.arrivals += 1;
            let (order, tile, trend) = (self.arrivals, tile.clone(), VecDeque::new());
            Place { order, epoch, heard_at: now, tile, changed: true, trend, covered_period: None }
        });
        if epoch >= place.epoch {
            place.changed |= place.tile != tile;
            (place.epoch, place.heard_at, place.tile) = (epoch, now, tile);
        }
    }

    pub fn add_summary(&mut self, student: StudentId, Summary { period, mut totals }: Summary) {
        let Some(place) = self.places.get_mut(&student) else { return };
        totals.expression.take_if(|_| self.settings.mode == Mode::AttentionOnly);
        let point = self.line.entry(period).or_insert(PeriodSums { period, ..PeriodSums::default() });
        point.sums.add(&totals);
        // A student who reconnects sends two summaries for one period.
        if totals.scored_ms() > 0 && place.covered_period.replace(period) != Some(period) {
            point.covered += 1;
            self.last_face_at = self.last_face_at.max(Some(SUMMARY_PERIOD * (period + 1)));
        }
        self.changed_periods.insert(period);
    }

    /// How many of the line's first periods should be read back from the database, once they have all been saved.
    pub fn outdated_periods(&self, now: Duration) -> Option<u32> {
        self.outdated_at.filter(|at| now >= *at + SAVING_TIME).map(|at| period_at(at) + 1)
    }

    /// Replaces the first `outdated` periods, and fills in any later ones that this server missed.
    pub fn take_saved_line(&mut self, saved: Vec<PeriodSums>, outdated: u32) {
        self.outdated_at.take_if(|at| period_at(*at) < outdated);
        self.line = self.line.split_off(&outdated);
        for point in saved {
            self.line.entry(point.period).or_insert(point);
        }
        self.changed_periods = self.line.keys().copied().collect();
        self.set_settings(self.settings);
    }

    pub fn remove(&mut self, now: Duration, student: StudentId) {
        self.answers.forget(student);
        if self.places.remove(&student).is_some() {
            self.removed.push(student);
            self.doubt_line(now);
        }
    }

    pub fn doubt_line(&mut self, now: Duration) {
        self.outdated_at = Some(now);
    }

    pub fn set_settings(&mut self, settings: ResolvedSettings) {
        if settings.totals_only {
            self.places.values_mut().for_each(|place| place.tile.status = place.tile.status.presence_alone());
        }
        if (settings.mode, settings.totals_only) != (self.settings.mode, self.settings.totals_only) {
            self.places.values_mut().for_each(|place| place.trend.clear());
        }
        if settings.mode == Mode::AttentionOnly {
            self.places.values_mut().for_each(|place| place.tile.status.forget_expression());
            self.line.values_mut().for_each(|point| point.sums.forget_expression());
        }
        (self.settings, self.needs_snapshot) = (settings, true);
    }

    pub fn snapshot(&self, now: Duration, health: Health) -> ToTeacher {
        let mut places: Vec<&Place> = self.places.values().collect();
        places.sort_unstable_by_key(|place| place.order);
        let trend = |place: &&Place| Trend { id: place.tile.id, values: place.trend.clone().into() };
        ToTeacher::Snapshot(Snapshot {
            now_ms: millis(now),
            settings: self.settings,
            locked: self.locked,
            health,
            pulse: self.pulse,
            tiles: places.iter().map(|place| place.tile.clone()).collect(),
            trends: places.iter().map(trend).collect(),
            line: self
                .line
                .range(..period_at(now.saturating_sub(SETTLING)))
                .filter_map(|(period, _)| self.point(*period))
                .collect(),
        })
    }

    /// What brings a viewer from the last update to now, if anything needs saying.
    pub fn take_update(&mut self, now: Duration, health: Health) -> Option<ToTeacher> {
        let trends = self.sample_trends(now);
        let (before, pulse) = (self.pulse, self.take_pulse(now));
        let delta = Delta {
            now_ms: millis(now),
            health,
            pulse,
            changed: take(&mut self.changed_topics).into_iter().collect(),
            tiles: self.take_changed_tiles(now),
            removed: take(&mut self.removed),
            trends,
            line: self.take_settled_points(now),
        };
        let is_empty = delta.tiles.len() + delta.removed.len() + delta.trends.len() + delta.line.len() == 0
            && delta.changed.is_empty()
            && pulse == before;
        let is_recent = self.last_update.is_some_and(|(at, told)| now < at + QUIET_LIMIT && told == health);
        let update = match take(&mut self.needs_snapshot) {
            true => self.snapshot(now, health),
            false if is_empty && is_recent => return None,
            false => ToTeacher::Delta(delta),
        };
        self.last_update = Some((now, health));
        Some(update)
    }

    fn take_changed_tiles(&mut self, now: Duration) -> Vec<Tile> {
        let mut changed = Vec::new();
        for place in self.places.values_mut() {
            if now > place.heard_at + SILENCE && place.tile.status.presence != Presence::Disconnected {
                (place.tile.status, place.changed) =
                    (Status::unseen(Presence::Disconnected, millis(place.heard_at)), true);
            }
            if take(&mut place.changed) {
                changed.push(&*place);
            }
        }
        changed.sort_unstable_by_key(|place| place.order);
        changed.into_iter().map(|place| place.tile.clone()).collect()
    }

    fn take_settled_points(&mut self, now: Duration) -> Vec<ClassPoint> {
        let unsettled = self.changed_periods.split_off(&period_at(now.saturating_sub(SETTLING)));
        let settled = std::mem::replace(&mut self.changed_periods, unsettled);
        settled.into_iter().filter_map(|period| self.point(period)).collect()
    }

    fn point(&self, period: u32) -> Option<ClassPoint> {
        let sums = self.line.get(&period)?;
        (!self.settings.totals_only || sums.covered >= SMALLEST_GROUP).then(|| sums.point())
    }

    fn take_pulse(&mut self, now: Duration) -> Pulse {
        let dip = if self.settings.totals_only {
            let end = period_at(now.saturating_sub(SETTLING));
            let periods = self.settings.window_seconds.div_ceil(SUMMARY_PERIOD.as_secs() as u32);
            let window: Vec<_> = (1..=periods).map(|back| self.point(end.checked_sub(back)?)).collect();
            pulse::dip_in_line(self.pulse.dip, now, &window)
        } else {
            pulse::dip_in_flags(self.pulse.dip, now, self.places.values().map(|place| &place.tile))
        };
        self.pulse = Pulse { dip, check_ins: self.answers.totals(now) };
        self.pulse
    }

    fn sample_trends(&mut self, now: Duration) -> Vec<Trend> {
        if std::mem::replace(&mut self.trend_period, period_at(now)) == period_at(now) {
            return Vec::new();
        }
        let sample = |place: &mut Place| {
            let status = &place.tile.status;
            let value = if self.settings.mode == Mode::Full { status.mes } else { status.on_task_share };
            if place.trend.len() == TREND_LENGTH {
                place.trend.pop_front();
            }
            place.trend.push_back(value);
            Trend { id: place.tile.id, values: vec![value] }
        };
        self.places.values_mut().map(sample).collect()
    }
}

#[cfg(test)]
pub(crate) mod tests;
