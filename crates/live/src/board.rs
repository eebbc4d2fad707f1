//! What a lesson's dashboards show, folded from the bus's events. It reads no clock.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::mem::take;
use std::time::Duration;

use rapt_engagement::SUMMARY_PERIOD;
use rapt_policy::{CheckInRound, ClassLine, Policy, Released, Share, StudentProfile};
use rapt_protocol::classroom::{Interactions, Pulse, Topic};
use rapt_protocol::{
    ClassPoint, Delta, Health, Presence, ResolvedSettings, Snapshot, Status, StudentId, TREND_LENGTH, Tile, ToTeacher,
    Trend,
};

use crate::{dips, millis};

/// A pipeline repeats its tile every few seconds. This long without a word, its server is gone.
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
    pub check_ins: CheckInRound,
    pulse: Pulse,
    changed_topics: BTreeSet<Topic>,
    last_face_at: Option<Duration>,
    places: HashMap<StudentId, Place>,
    arrivals: u64,
    line: ClassLine,
    changed_periods: BTreeSet<u32>,
    /// The first and the last time since a repair at which the line lost summaries, or came to hold an erased student's.
    outdated_at: Option<(Duration, Duration)>,
    removed: Vec<StudentId>,
    trend_period: u32,
    needs_snapshot: bool,
    last_update: Option<(Duration, Health)>,
}

fn period_at(time: Duration) -> u32 {
    millis(time) / millis(SUMMARY_PERIOD)
}

/// A tile may have been released under earlier settings.
fn under(settings: &ResolvedSettings, tile: Tile) -> Tile {
    Policy::for_student(settings, tile.interactions.exempt).tile(tile).into_inner()
}

impl Board {
    pub fn new(settings: ResolvedSettings) -> Self {
        Self {
            settings,
            locked: false,
            check_ins: CheckInRound::default(),
            pulse: Pulse::default(),
            changed_topics: BTreeSet::new(),
            last_face_at: None,
            places: HashMap::new(),
            arrivals: 0,
            line: ClassLine::default(),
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

    /// For a student who is not connected, and so has no pipeline to speak for them.
    pub fn update_student(&mut self, student: &StudentProfile, removed: bool) {
        if let Some(Place { tile, changed, .. }) = self.places.get_mut(&student.id) {
            let interactions = Interactions { exempt: student.exempt, removed, ..tile.interactions };
            *changed |= (&tile.name, tile.interactions) != (&student.name, interactions);
            (tile.name, tile.interactions) = (student.name.clone(), interactions);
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

    pub fn set_tile(&mut self, now: Duration, epoch: i64, tile: Released<Tile>) {
        let tile = under(&self.settings, tile.into_inner());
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

    pub fn add_share(&mut self, share: Released<Share>) {
        let summary = match *share {
            Share::CheckIn(answer) => return self.check_ins.add(answer),
            Share::Pooled(summary) => {
                self.line.add_pooled(&summary);
                summary
            }
            Share::Named(student, summary) => {
                let Some(place) = self.places.get_mut(&student) else { return };
                self.line.add_named(&summary, place.covered_period == Some(summary.period));
                place.covered_period =
                    (summary.totals.scored_ms() > 0).then_some(summary.period).or(place.covered_period);
                summary
            }
        };
        if summary.totals.scored_ms() > 0 {
            self.last_face_at = self.last_face_at.max(Some(SUMMARY_PERIOD * (summary.period + 1)));
        }
        self.changed_periods.insert(summary.period);
    }

    /// How many of the line's first periods should be read back from the database, once they have all been saved.
    pub fn outdated_periods(&self, now: Duration) -> Option<u32> {
        self.outdated_at.filter(|(first, _)| now >= *first + SAVING_TIME).map(|(first, _)| period_at(first) + 1)
    }

    /// Replaces the first `outdated` periods, and fills in any later ones that this server missed.
    pub fn take_saved_line(&mut self, saved: ClassLine, outdated: u32) {
        self.outdated_at =
            self.outdated_at.map(|(_, last)| (last, last)).filter(|(last, _)| period_at(*last) >= outdated);
        self.line.repair(saved, outdated);
        self.changed_periods.extend(self.line.periods());
        self.needs_snapshot = true;
    }

    pub fn remove(&mut self, now: Duration, student: StudentId) {
        if self.places.remove(&student).is_some() {
            self.removed.push(student);
            self.doubt_line(now);
        }
    }

    pub fn doubt_line(&mut self, now: Duration) {
        self.outdated_at = Some((self.outdated_at.map_or(now, |(first, _)| first), now));
    }

    pub fn set_settings(&mut self, now: Duration, settings: ResolvedSettings) {
        if Policy::for_class(&settings) != self.policy() {
            for place in self.places.values_mut() {
                place.tile = under(&settings, place.tile.clone());
                place.trend.clear();
            }
            // What the new settings erase from the database must go from the line too.
            self.doubt_line(now);
        }
        (self.settings, self.needs_snapshot) = (settings, true);
    }

    fn policy(&self) -> Policy {
        Policy::for_class(&self.settings)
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
            line: self.policy().line(&self.line, ..period_at(now.saturating_sub(SETTLING))),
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
        settled.into_iter().flat_map(|period| self.policy().line(&self.line, period..=period)).collect()
    }

    fn take_pulse(&mut self, now: Duration) -> Pulse {
        let dip = if self.policy().shows_individuals() {
            dips::dip_in_flags(self.pulse.dip, now, self.places.values().map(|place| &place.tile))
        } else {
            let end = period_at(now.saturating_sub(SETTLING));
            let periods = self.settings.window_seconds.div_ceil(SUMMARY_PERIOD.as_secs() as u32);
            let window = self.policy().line(&self.line, end.saturating_sub(periods)..end);
            // A gap in it is no dip.
            dips::dip_in_line(self.pulse.dip, now, &window).filter(|_| window.len() == periods as usize)
        };
        let open = Some(&self.check_ins).filter(|round| round.is_open(millis(now)));
        self.pulse = Pulse { dip, check_ins: open.map(|it| Policy::check_ins(it, millis(now))).unwrap_or_default() };
        self.pulse
    }

    fn sample_trends(&mut self, now: Duration) -> Vec<Trend> {
        if std::mem::replace(&mut self.trend_period, period_at(now)) == period_at(now) {
            return Vec::new();
        }
        let is_mes = self.policy().reads_expression();
        let sample = |place: &mut Place| {
            let status = &place.tile.status;
            let value = if is_mes { status.mes } else { status.on_task_share };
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
