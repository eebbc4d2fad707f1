//! This server's side of studies in running lessons: the last seconds of each participant's readings, the frames of
//! clips being recorded, and the adopted models.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rapt_engagement::Classifier;
use rapt_learn::LabelModel;
use rapt_live::Seat;
use rapt_protocol::classroom::Feeling;
use rapt_protocol::studies::{ClipId, StudyItemId, StudyModelId};
use rapt_protocol::{LessonId, StudentId};
use rapt_store::studies::{Measures, PendingItem, Recording, Sealed};

use super::measuring::{self, FrameReading, HOLD_MS};
use super::sealing::seal;

/// How long past its window a reading is held, for an item of which this server hears late.
const SLACK: Duration = Duration::from_secs(20);
/// A page's crops are about 4 KiB. A frame over this is left out of a clip.
const LARGEST_PICTURE: usize = 128 << 10;
/// When this much waits for the database, further frames are left out of clips.
const MOST_UNSAVED_BYTES: usize = 32 << 20;
/// While the database is away, nobody can withdraw and a reloaded page shows no sign. So recording stops after this.
const TRUSTED_FOR: Duration = Duration::from_secs(5);
const PREDICT_EVERY_MS: u32 = 2000;
/// In the order of the scheme's labels.
const FEELINGS: [Feeling; 3] = [Feeling::Satisfied, Feeling::Confused, Feeling::Bored];

pub(super) struct AffectModel {
    pub model: LabelModel,
    pub window_ms: u32,
}

/// What was adopted, with its id. None within if this release cannot read it.
type Adopted<T> = Option<(StudyModelId, Option<Arc<T>>)>;

#[derive(Clone, Default)]
pub(super) struct InUse {
    pub attention: Adopted<Classifier>,
    pub affect: Adopted<AffectModel>,
}

struct Trail {
    lesson: LessonId,
    frames: Vec<FrameReading>,
    heard: Instant,
    predicted: (u32, Option<Feeling>),
}

#[derive(Default)]
struct State {
    /// Each participant's longest window, in seconds.
    participants: HashMap<StudentId, u16>,
    recordings: HashMap<StudentId, Vec<Recording>>,
    in_use: InUse,
    updated: Option<Instant>,
    /// Each has its own lock, so that no student waits for another's statistics.
    trails: HashMap<StudentId, Arc<Mutex<Trail>>>,
    unsaved: HashMap<ClipId, Vec<Sealed>>,
    unsaved_bytes: usize,
}

#[derive(Default)]
pub(crate) struct LiveStudies(Mutex<State>);

impl AffectModel {
    /// Only a feeling that is likelier than not.
    fn predict(&self, frames: &[FrameReading], now_ms: u32) -> Option<Feeling> {
        let features = measuring::statistics(frames, now_ms.checked_sub(self.window_ms)?..now_ms).features()?;
        let probabilities = self.model.predict(&features)?;
        FEELINGS.into_iter().zip(probabilities).find(|(_, probability)| *probability > 0.5).map(|(feeling, _)| feeling)
    }
}

impl Trail {
    fn new(seen: &rapt_live::Seen) -> Self {
        let predicted = (seen.at.as_millis() as u32, None);
        Self { lesson: seen.lesson, frames: Vec::new(), heard: Instant::now(), predicted }
    }

    /// Holds the reading for `held_ms`, and returns the student's affect.
    fn follow(&mut self, seen: &rapt_live::Seen, held_ms: u32, model: Option<&AffectModel>) -> Option<Feeling> {
        if self.lesson != seen.lesson {
            *self = Self::new(seen);
        }
        let frame = FrameReading::new(seen.at, &seen.reading, seen.sample.map(|sample| sample.with_embedding(None)));
        self.frames.retain(|earlier| earlier.at_ms <= frame.at_ms && frame.at_ms < earlier.at_ms + held_ms);
        self.frames.push(frame);
        self.heard = Instant::now();
        let model = model?;
        if frame.at_ms >= self.predicted.0 + PREDICT_EVERY_MS {
            self.predicted = (frame.at_ms, model.predict(&self.frames, frame.at_ms));
        }
        self.predicted.1
    }
}

impl LiveStudies {
    pub fn classifier(&self) -> Arc<Classifier> {
        let adopted = self.0.lock().in_use.attention.as_ref().and_then(|(_, classifier)| classifier.clone());
        adopted.unwrap_or_else(Classifier::built_in)
    }

    pub fn see(&self, seat: &mut Seat, seen: &rapt_live::Seen) {
        // The database may not have been asked since the switch to attention-only mode.
        if seen.reading.expression.is_some() {
            self.record(seat.student().id, seen);
            seat.set_affect(self.follow(seat.student().id, seen));
        }
    }

    fn record(&self, student: StudentId, seen: &rapt_live::Seen) {
        let Some(image) = &seen.close_up else { return };
        let state = self.0.lock();
        let is_current = state.updated.is_some_and(|at| at.elapsed() < TRUSTED_FOR);
        let fits = image.len() <= LARGEST_PICTURE && state.unsaved_bytes < MOST_UNSAVED_BYTES;
        let clips = state.recordings.get(&student).filter(|_| is_current && fits).cloned();
        drop(state);
        for clip in clips.into_iter().flatten().filter(|clip| clip.lesson_id == seen.lesson) {
            let at_ms = (seen.at.as_millis() as u32).checked_sub(clip.start_ms);
            let Some(at_ms) = at_ms.filter(|at_ms| *at_ms < clip.length_ms) else { continue };
            let picture = Sealed { at_ms: at_ms as i32, bytes: seal(&clip.key, image) };
            let mut state = self.0.lock();
            state.unsaved_bytes += picture.bytes.len();
            state.unsaved.entry(clip.id).or_default().push(picture);
        }
    }

    /// Only if a study or the affect model has use for the reading.
    fn follow(&self, student: StudentId, seen: &rapt_live::Seen) -> Option<Feeling> {
        let mut state = self.0.lock();
        let model = state.in_use.affect.as_ref().and_then(|(_, model)| model.clone());
        let seconds = state.participants.get(&student).map(|&window| u32::from(window) + SLACK.as_secs() as u32);
        let held_ms = seconds.map(|seconds| seconds * 1000).max(model.as_ref().map(|model| model.window_ms))? + HOLD_MS;
        let trail = state.trails.entry(student).or_insert_with(|| Arc::new(Trail::new(seen).into())).clone();
        drop(state);
        trail.lock().follow(seen, held_ms, model.as_deref())
    }

    pub(super) fn in_use(&self) -> InUse {
        self.0.lock().in_use.clone()
    }

    /// Takes what the database says, and forgets the readings that nothing needs any more.
    pub(super) fn update(&self, participants: Vec<(StudentId, u16)>, recordings: Vec<Recording>, in_use: InUse) {
        let state = &mut *self.0.lock();
        (state.participants, state.in_use) = (participants.into_iter().collect(), in_use);
        state.updated = Some(Instant::now());
        state.recordings.clear();
        recordings.into_iter().for_each(|clip| state.recordings.entry(clip.student_id).or_default().push(clip));
        let is_needed = |student: &StudentId| state.in_use.affect.is_some() || state.participants.contains_key(student);
        let is_fresh = |trail: &Mutex<Trail>| trail.try_lock().is_none_or(|trail| trail.heard.elapsed() < 2 * SLACK);
        state.trails.retain(|student, trail| is_needed(student) && is_fresh(trail));
    }

    pub(super) fn take_pictures(&self) -> HashMap<ClipId, Vec<Sealed>> {
        let mut state = self.0.lock();
        state.unsaved_bytes = 0;
        std::mem::take(&mut state.unsaved)
    }

    /// None unless this server saw enough of the item.
    pub(super) fn measure(&self, item: &PendingItem, models: &str) -> Option<(StudyItemId, Measures)> {
        let trail = self.0.lock().trails.get(&item.student_id)?.clone();
        let trail = Some(trail.lock()).filter(|trail| trail.lesson == item.lesson_id)?;
        Some((item.id, measuring::measure(&trail.frames, item.start_ms..item.end_ms, models)?))
    }
}
