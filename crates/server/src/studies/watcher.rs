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

use super::measuring::{self, HOLD_MS, Seen};
use super::sealing::seal;

/// How long past its window a reading is held, for an item of which this server hears late.
const SLACK: Duration = Duration::from_secs(20);
/// A page's crops are about 4 KiB. A frame over this is left out of a clip.
const LARGEST_PICTURE: usize = 128 << 10;
/// When this much waits for the database, further frames are left out of clips.
const MOST_UNSAVED_BYTES: usize = 32 << 20;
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
    frames: Vec<Seen>,
    heard: Instant,
    predicted: (u32, Option<Feeling>),
}

#[derive(Default)]
struct State {
    /// Each participant's longest window, in seconds.
    participants: HashMap<StudentId, u16>,
    recordings: HashMap<StudentId, Vec<Recording>>,
    in_use: InUse,
    trails: HashMap<StudentId, Trail>,
    unsaved: HashMap<ClipId, Vec<Sealed>>,
    unsaved_bytes: usize,
}

#[derive(Default)]
pub(crate) struct Watcher(Mutex<State>);

impl AffectModel {
    /// Only a feeling that is likelier than not.
    fn predict(&self, frames: &[Seen], now_ms: u32) -> Option<Feeling> {
        let features = measuring::statistics(frames, now_ms.checked_sub(self.window_ms)?..now_ms).features()?;
        let probabilities = self.model.predict(&features)?;
        FEELINGS.into_iter().zip(probabilities).find(|(_, probability)| *probability > 0.5).map(|(feeling, _)| feeling)
    }
}

impl State {
    fn record(&mut self, student: StudentId, seen: &rapt_live::Seen) {
        let fits = seen.image.len() <= LARGEST_PICTURE && self.unsaved_bytes < MOST_UNSAVED_BYTES;
        for clip in
            self.recordings.get(&student).into_iter().flatten().filter(|clip| fits && clip.lesson_id == seen.lesson)
        {
            let at_ms = (seen.at.as_millis() as u32).checked_sub(clip.start_ms).filter(|at_ms| *at_ms < clip.length_ms);
            if let Some(at_ms) = at_ms {
                self.unsaved_bytes += seen.image.len();
                let picture = Sealed { at_ms: at_ms as i32, bytes: seal(&clip.key, &seen.image) };
                self.unsaved.entry(clip.id).or_default().push(picture);
            }
        }
    }

    /// Holds the reading if a study or the affect model has use for it, and returns the student's affect.
    fn follow(&mut self, student: StudentId, seen: &rapt_live::Seen) -> Option<Feeling> {
        let model = self.in_use.affect.as_ref().and_then(|(_, model)| model.as_deref());
        let for_study =
            self.participants.get(&student).map(|&seconds| (u32::from(seconds) + SLACK.as_secs() as u32) * 1000);
        let held_ms = for_study.max(model.map(|model| model.window_ms))? + HOLD_MS;
        let frame = Seen::new(seen.at, &seen.reading, seen.sample.map(|sample| sample.with_embedding(None)));
        let new =
            || Trail { lesson: seen.lesson, frames: Vec::new(), heard: Instant::now(), predicted: (frame.at_ms, None) };
        let trail = self.trails.entry(student).or_insert_with(new);
        if trail.lesson != seen.lesson {
            *trail = new();
        }
        trail.frames.retain(|earlier| earlier.at_ms <= frame.at_ms && frame.at_ms < earlier.at_ms + held_ms);
        trail.frames.push(frame);
        trail.heard = Instant::now();
        let model = model?;
        if frame.at_ms >= trail.predicted.0 + PREDICT_EVERY_MS {
            trail.predicted = (frame.at_ms, model.predict(&trail.frames, frame.at_ms));
        }
        trail.predicted.1
    }
}

impl Watcher {
    pub fn classifier(&self) -> Arc<Classifier> {
        let adopted = self.0.lock().in_use.attention.as_ref().and_then(|(_, classifier)| classifier.clone());
        adopted.unwrap_or_else(Classifier::built_in)
    }

    pub fn see(&self, seat: &mut Seat, seen: &rapt_live::Seen) {
        let (student, mut state) = (seat.student().id, self.0.lock());
        // The database may not have been asked since the switch to attention-only mode.
        if seen.reading.expression.is_none() {
            state.trails.remove(&student);
            return;
        }
        state.record(student, seen);
        let affect = state.follow(student, seen);
        drop(state);
        seat.set_affect(affect);
    }

    pub(super) fn in_use(&self) -> InUse {
        self.0.lock().in_use.clone()
    }

    /// Takes what the database says, and forgets the readings that nothing needs any more.
    pub(super) fn update(&self, participants: Vec<(StudentId, u16)>, recordings: Vec<Recording>, in_use: InUse) {
        let state = &mut *self.0.lock();
        (state.participants, state.in_use) = (participants.into_iter().collect(), in_use);
        state.recordings.clear();
        recordings.into_iter().for_each(|clip| state.recordings.entry(clip.student_id).or_default().push(clip));
        let is_needed = |student: &StudentId| state.in_use.affect.is_some() || state.participants.contains_key(student);
        state.trails.retain(|student, trail| is_needed(student) && trail.heard.elapsed() < 2 * SLACK);
    }

    pub(super) fn take_pictures(&self) -> HashMap<ClipId, Vec<Sealed>> {
        let mut state = self.0.lock();
        state.unsaved_bytes = 0;
        std::mem::take(&mut state.unsaved)
    }

    /// None unless this server saw enough of the item.
    pub(super) fn measure(&self, item: &PendingItem, models: &str) -> Option<(StudyItemId, Measures)> {
        let state = self.0.lock();
        let trail = state.trails.get(&item.student_id).filter(|trail| trail.lesson == item.lesson_id)?;
        Some((item.id, measuring::measure(&trail.frames, item.start_ms..item.end_ms, models)?))
    }
}
