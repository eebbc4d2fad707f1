//! Statistics of the face during each problem that the student has open.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use rapt_engagement::{FaceRecorder, FaceSample, FaceTrace};
use rapt_policy::Entry;

use crate::Pipeline;

/// How late a tutor may report a start or an end, and still have the face counted exactly between them.
const REMEMBERED: Duration = Duration::from_secs(15);
const FRESH: Duration = Duration::from_secs(3);
/// Further ones get no statistics.
const MOST_OPEN: usize = 4;

/// One go at a problem, in Unix milliseconds.
pub struct ProblemSpan {
    pub problem: String,
    pub began_ms: i64,
    /// When it was solved, ended or found to be abandoned.
    pub over_ms: Option<i64>,
}

#[derive(Default)]
pub(crate) struct ProblemFaces {
    recent: VecDeque<(Duration, Option<FaceSample>)>,
    /// By the problem and when it began. Each holds the frames from before `recent`, or is None once it is saved.
    recorders: HashMap<(String, i64), Option<FaceRecorder>>,
}

impl ProblemFaces {
    pub fn add(&mut self, at: Duration, sample: Option<FaceSample>) {
        self.recent.push_back((at, sample));
    }

    fn trace(&self, mut recorder: FaceRecorder, until: Duration) -> FaceTrace {
        let frames = self.recent.iter().take_while(|(at, _)| *at <= until);
        frames.for_each(|(at, sample)| recorder.add(*at, sample.as_ref()));
        recorder.trace(until)
    }
}

impl Pipeline {
    /// The Unix time from which [`Self::follow_problems`] needs the student's problems, if it needs any.
    pub fn problems_wanted_since(&self) -> Option<i64> {
        let ProblemFaces { recent, recorders } = &self.problems;
        let open = recorders.iter().filter(|(_, recorder)| recorder.is_some()).map(|((_, began_ms), _)| *began_ms);
        open.chain(recent.front().map(|_| self.remembered_since_ms())).min()
    }

    pub fn follow_problems(&mut self, spans: impl IntoIterator<Item = ProblemSpan>) {
        let mut before = std::mem::take(&mut self.problems.recorders);
        for ProblemSpan { problem, began_ms, over_ms } in spans {
            let (key, is_recent) = ((problem, began_ms), began_ms >= self.remembered_since_ms());
            let has_room = self.problems.recorders.values().flatten().count() < MOST_OPEN;
            let begin = || Some(Some(FaceRecorder::new(self.lesson_time(began_ms).filter(|_| is_recent && has_room)?)));
            let Some(mut recorder) = before.remove(&key).or_else(begin) else { continue };
            if let Some(until) = over_ms.and_then(|over_ms| self.lesson_time(over_ms)) {
                self.save_face(key.clone(), recorder.take(), until);
            }
            self.problems.recorders.insert(key, recorder);
        }
    }

    /// The face so far, for a prediction. None unless that problem is followed, and frames still come.
    pub fn face_during(&self, problem: &str, began_ms: i64) -> Option<FaceTrace> {
        self.problems.recent.back().filter(|(at, _)| *at + FRESH >= self.now)?;
        let recorder = self.problems.recorders.get(&(problem.to_owned(), began_ms))?.clone()?;
        Some(self.problems.trace(recorder, self.now))
    }

    pub(crate) fn age_problems(&mut self) {
        let ProblemFaces { recent, recorders } = &mut self.problems;
        while let Some((at, sample)) = recent.pop_front_if(|(at, _)| *at + REMEMBERED < self.now) {
            recorders.values_mut().flatten().for_each(|recorder| recorder.add(at, sample.as_ref()));
        }
    }

    pub(crate) fn finish_problems(&mut self) {
        for (key, recorder) in std::mem::take(&mut self.problems.recorders) {
            self.save_face(key, recorder, self.now);
        }
    }

    fn save_face(&mut self, (problem, began_ms): (String, i64), recorder: Option<FaceRecorder>, until: Duration) {
        let trace = recorder.map(|recorder| self.problems.trace(recorder, until));
        if let Some(trace) = trace.filter(|trace| !trace.whole.is_empty()) {
            self.record(Entry::Face { problem, began_ms, trace });
        }
    }

    fn remembered_since_ms(&self) -> i64 {
        (self.lesson.started_at + self.now - REMEMBERED).timestamp_millis()
    }

    fn lesson_time(&self, unix_ms: i64) -> Option<Duration> {
        u64::try_from(unix_ms - self.lesson.started_at.timestamp_millis()).ok().map(Duration::from_millis)
    }
}
