//! Keeps running statistics of the face for each problem, on the server that holds the student's socket.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use rapt_engagement::{FaceRecorder, FaceSample, FaceTrace, Mode};
use rapt_live::Seen;
use rapt_protocol::{LessonId, StudentId};
use rapt_store::problems::{FaceRow, ProblemRow};

use crate::problems::{Problems, is_over, now_ms};
use crate::shared::live::Live;

/// How late a tutor may report a start and still have the face counted from it.
const REMEMBERED: Duration = Duration::from_secs(15);
const FRESH: Duration = Duration::from_secs(3);
/// Problems that one student has open at once. Further ones get no statistics.
const MOST_OPEN: usize = 4;

#[derive(Default)]
pub(in crate::problems) struct Faces(Mutex<HashMap<StudentId, Watched>>);

struct Watched {
    lesson: LessonId,
    /// When the lesson began, in Unix milliseconds. The first look at its problems sets it.
    origin_ms: Option<i64>,
    recent: VecDeque<(Duration, Option<FaceSample>)>,
    /// By the problem and when it began. None once it has been saved.
    problems: HashMap<(String, i64), Option<Recording>>,
    wants_embedding: bool,
}

struct Recording {
    recorder: FaceRecorder,
    fed_until: Option<Duration>,
}

fn lesson_time(origin_ms: i64, at_ms: i64) -> Option<Duration> {
    u64::try_from(at_ms - origin_ms).ok().map(Duration::from_millis)
}

impl Watched {
    fn forget_before(&mut self, now: Duration) {
        while self.recent.pop_front_if(|(at, _)| *at + REMEMBERED < now).is_some() {}
    }

    /// `rows` are all of theirs that are followed or have just begun. Returns the statistics of those that are over.
    fn follow(&mut self, rows: &[ProblemRow], now_ms: i64, lesson_is_over: bool) -> Vec<FaceRow> {
        let (Some(origin_ms), mut before, mut finished) =
            (self.origin_ms, std::mem::take(&mut self.problems), Vec::new())
        else {
            return Vec::new();
        };
        for row in rows {
            let (key, is_recent) = ((row.problem.clone(), row.began_ms), row.began_ms >= recent_since(now_ms));
            let is_wanted = is_recent && self.problems.values().flatten().count() < MOST_OPEN;
            let begin = || {
                let started = lesson_time(origin_ms, row.began_ms).filter(|_| is_wanted)?;
                Some(Some(Recording { recorder: FaceRecorder::new(started), fed_until: None }))
            };
            let Some(mut state) = before.remove(&key).or_else(begin) else { continue };
            if let Some(Recording { recorder, fed_until }) = &mut state {
                let until = lesson_time(origin_ms, row.closed_ms.unwrap_or(now_ms)).unwrap_or_default();
                let fed = *fed_until;
                for (at, sample) in self.recent.iter().filter(|(at, _)| Some(*at) > fed && *at <= until) {
                    recorder.add(*at, sample.as_ref());
                    *fed_until = Some(*at);
                }
                if lesson_is_over || is_over(row, now_ms) {
                    let trace = recorder.trace(until);
                    let face = FaceRow { student: row.student, problem: key.0.clone(), began_ms: key.1, trace };
                    finished.extend(Some(face).filter(|face| !face.trace.whole.is_empty()));
                    state = None;
                }
            }
            if state.is_some() || is_recent {
                self.problems.insert(key, state);
            }
        }
        self.forget_before(lesson_time(origin_ms, now_ms).unwrap_or_default());
        finished
    }
}

fn recent_since(now_ms: i64) -> i64 {
    now_ms - REMEMBERED.as_millis() as i64
}

impl Faces {
    /// Returns whether the student has agreed to the embedding.
    pub fn note(&self, student: StudentId, seen: &Seen) -> bool {
        if seen.settings.mode != Mode::Full {
            return false;
        }
        let mut all = self.0.lock();
        let watched = all.entry(student).or_insert_with(|| Watched {
            lesson: seen.lesson,
            origin_ms: None,
            recent: VecDeque::new(),
            problems: HashMap::new(),
            wants_embedding: false,
        });
        if watched.lesson == seen.lesson {
            watched.forget_before(seen.at);
            watched.recent.push_back((seen.at, seen.sample));
        }
        watched.wants_embedding
    }

    /// None unless this server is following that problem, and still gets the student's frames.
    pub fn trace(&self, problem: &ProblemRow, now_ms: i64) -> Option<FaceTrace> {
        let all = self.0.lock();
        let watched = all.get(&problem.student)?;
        let recording = watched.problems.get(&(problem.problem.clone(), problem.began_ms))?.as_ref()?;
        let now = lesson_time(watched.origin_ms?, now_ms)?;
        watched.recent.back().filter(|(at, _)| *at + FRESH >= now).map(|_| recording.recorder.trace(now))
    }

    /// Forgets those whose faces may no longer be read. Returns the rest, each with the time to look for problems from.
    fn review(&self, live: &Live, now_ms: i64) -> Vec<(StudentId, i64)> {
        let mut all = self.0.lock();
        all.retain(|&student, watched| {
            let Some(lesson) = live.lesson(watched.lesson) else { return watched.origin_ms.is_some() };
            let state = lesson.state();
            watched.origin_ms = Some(state.started_at.timestamp_millis());
            watched.forget_before(lesson.now());
            let is_exempt = lesson.tile(student).is_none_or(|tile| tile.care.exempt);
            let is_idle = watched.recent.is_empty() && watched.problems.is_empty();
            state.settings.mode == Mode::Full && !state.settings.totals_only && !is_exempt && !is_idle
        });
        let since = |watched: &Watched| watched.problems.keys().map(|key| key.1).fold(recent_since(now_ms), i64::min);
        all.iter().map(|(&student, watched)| (student, since(watched))).collect()
    }

    pub async fn follow(&self, area: &Problems) -> rapt_store::Result<()> {
        let now_ms = now_ms();
        let wanted = self.review(&area.live, now_ms);
        if wanted.is_empty() {
            return Ok(());
        }
        let mut rows = HashMap::<_, Vec<_>>::new();
        for row in area.store.problems_since(&wanted).await? {
            rows.entry(row.student).or_default().push(row);
        }
        let working: Vec<_> = rows.keys().copied().collect();
        let consents = if working.is_empty() { Vec::new() } else { area.store.embedding_consents(&working).await? };

        let mut finished = Vec::new();
        for (student, _) in wanted {
            let mut all = self.0.lock();
            let Some(watched) = all.get_mut(&student) else { continue };
            let lesson_is_over = area.live.lesson(watched.lesson).is_none();
            watched.wants_embedding = consents.contains(&student);
            finished.extend(watched.follow(&rows.remove(&student).unwrap_or_default(), now_ms, lesson_is_over));
            if lesson_is_over {
                all.remove(&student);
            }
        }
        if finished.is_empty() { Ok(()) } else { area.store.add_faces(&finished).await }
    }
}
