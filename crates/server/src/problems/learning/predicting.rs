//! Predicts how the open problems of running lessons will end, as each passes 5, 10, 20, 40 and 80 s.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use chrono::{DateTime, Utc};
use rapt_engagement::HORIZONS;
use rapt_learn::{HISTORY, OutcomeModels, Problem};
use rapt_pipeline::Pipeline;
use rapt_policy::{LessonState, Policy};
use rapt_problems::Outcome;
use rapt_protocol::StudentId;
use rapt_protocol::problems::{TutorNews, TutorSignal, TutorStudent};
use rapt_store::problems::{ProblemRow, Pupil};
use rapt_store::{Result, Scope, Store};

use super::example;
use crate::problems::{LIKELY, Problems, is_over, now_ms, reading_time, running_lessons, tell_dashboard};

/// How long the other servers leave a problem to the one that sees the student's face.
const GRACE_MS: i64 = 1500;
/// In one round. The newest come first, and the rest wait for the next.
const MOST_AT_ONCE: usize = 500;

#[derive(Default)]
pub(in crate::problems) struct Predictor {
    fitted_at: Option<DateTime<Utc>>,
    models: OutcomeModels,
}

/// The last horizon that it has passed by then, if it has not been predicted from.
fn due(problem: &ProblemRow, at_ms: i64) -> Option<u32> {
    let passed = HORIZONS.into_iter().rfind(|&seconds| problem.began_ms + i64::from(seconds) * 1000 <= at_ms);
    passed.filter(|&seconds| seconds > problem.predicted_seconds.unwrap_or(0))
}

impl Predictor {
    async fn refresh(&mut self, store: &Store) -> Result<()> {
        match store.outcome_models(self.fitted_at).await? {
            None => *self = Self::default(),
            Some((_, None)) => {}
            // Models that another version wrote predict nothing until the next fit.
            Some((time, Some(models))) => {
                *self = Self { fitted_at: Some(time), models: serde_json::from_value(models).unwrap_or_default() };
            }
        }
        Ok(())
    }

    /// Each student's problems that are over, oldest first.
    async fn histories(
        &self,
        store: &Store,
        students: &[StudentId],
        now_ms: i64,
    ) -> Result<HashMap<StudentId, Vec<Problem>>> {
        let mut rows = store.latest_problems(students, HISTORY + 1).await?;
        rows.retain(|row| is_over(row, now_ms));
        let (faces, reading_time) = (store.faces(&rows, false).await?, reading_time(store, Scope::School).await?);
        let mut histories = HashMap::<_, Vec<_>>::new();
        for (row, face) in rows.iter().zip(faces) {
            histories.entry(row.student).or_default().push(example(row, reading_time, face));
        }
        Ok(histories)
    }

    pub async fn run(&mut self, area: &Problems) -> Result<()> {
        let mut lessons = running_lessons(&area.live);
        lessons.retain(|_, state| Policy::for_class(&state.settings).shows_individuals());
        if lessons.is_empty() {
            return Ok(());
        }
        self.refresh(&area.store).await?;
        let Some(fitted_at) = self.fitted_at.filter(|_| !self.models.is_empty()) else { return Ok(()) };

        let (now_ms, last_horizon) = (now_ms(), i64::from(HORIZONS[HORIZONS.len() - 1]));
        let mut open = area.store.open_problems(now_ms - 2 * last_horizon * 1000).await?;
        open.retain(|problem| due(problem, now_ms).is_some());
        if open.is_empty() {
            return Ok(());
        }
        let pupils = area.store.pupils_by_id(&open.iter().map(|problem| problem.student).collect::<Vec<_>>()).await?;
        let attends = |pupil: &Pupil| {
            let lesson = lessons.get(&pupil.class_id)?;
            Some((pupil.id, (lesson, Policy::for_student(&lesson.settings, pupil.exempt))))
        };
        let in_lesson: HashMap<_, _> = pupils.iter().filter_map(attends).collect();
        let ready = open.iter().rev().filter_map(|problem| {
            let (lesson, _) = in_lesson.get(&problem.student).filter(|(_, policy)| policy.singles_out())?;
            let so_far = |pipeline: &mut Pipeline| pipeline.face_during(&problem.problem, problem.began_ms);
            let face = area.live.lesson(lesson.id)?.with_pipeline(problem.student, so_far).flatten();
            let seconds = due(problem, if face.is_some() { now_ms } else { now_ms - GRACE_MS })?;
            Some((problem, seconds, face.unwrap_or_default()))
        });
        let ready: Vec<_> = ready.take(MOST_AT_ONCE).collect();
        if ready.is_empty() {
            return Ok(());
        }

        let students: HashSet<_> = ready.iter().map(|(problem, ..)| problem.student).collect();
        let histories = self.histories(&area.store, &Vec::from_iter(students), now_ms).await?;
        let predict = |(row, seconds, face): (_, u32, _)| {
            let problem = example(row, Duration::ZERO, face);
            let history = histories.get(&row.student).into_iter().flatten();
            let earlier: Vec<_> = history.filter(|earlier| earlier.ended_ms <= problem.started_ms).cloned().collect();
            let prediction = self.models.predict(&problem, &earlier, Duration::from_secs(seconds.into()));
            (row, seconds, prediction.map(|it| (it.seconds, it.probabilities[Outcome::Giveup as usize])))
        };
        let predictions: Vec<_> = ready.into_iter().map(predict).collect();

        let mut changed = HashSet::new();
        for place in area.store.save_predictions(&predictions, fitted_at).await? {
            let (row, _, chance) = predictions[place];
            let (&LessonState { id: lesson, class, .. }, policy) = in_lesson[&row.student];
            let was_likely = row.give_up.and_then(|chance| policy.prediction(chance)) >= Some(LIKELY);
            let likely = chance.filter(|&(_, chance)| chance >= LIKELY);
            changed.extend((was_likely || likely.is_some()).then_some(lesson));
            if let Some((seconds, probability)) = likely.filter(|_| !was_likely) {
                let news = TutorNews::LikelyToGiveUp { problem: row.problem.clone(), probability, seconds };
                let (time, student) = (Utc::now(), TutorStudent { id: row.student, external_id: None });
                let signal = policy.signal(TutorSignal { time, class, lesson, student, news });
                signal.into_iter().for_each(|signal| area.live.signals.send(signal));
            }
        }
        changed.into_iter().for_each(|lesson| tell_dashboard(&area.live, lesson));
        Ok(())
    }
}
