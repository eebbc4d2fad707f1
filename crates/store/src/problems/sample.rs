//! Stores made-up problems as a tutor and a camera would have, for benchmarks and tests.

use rapt_learn::Problem;
use rapt_policy::Entry;
use rapt_problems::{Moment, Step};
use rapt_protocol::StudentId;

use super::Reported;
use crate::{Result, Store};

impl Store {
    /// Each problem's `student` is a place in `students`, and its times count from `origin_ms`.
    pub async fn add_sample_problems(
        &self,
        students: &[StudentId],
        problems: &[Problem],
        origin_ms: i64,
    ) -> Result<()> {
        for chunk in problems.chunks(1000) {
            let (mut events, mut faces) = (Vec::new(), Vec::new());
            for sample in chunk {
                let (student, problem) = (students[sample.student as usize], format!("sample {}", sample.started_ms));
                let (skill, began_ms) =
                    (sample.skill.map(|skill| format!("Skill {skill}")), origin_ms + sample.started_ms);
                let actions = sample.actions.iter().map(|action| (began_ms + i64::from(action.after_ms), action.kind));
                for (at_ms, step) in
                    actions.chain([(began_ms, Step::Started), (origin_ms + sample.ended_ms, Step::Ended)])
                {
                    let (problem, skill, moment) = (problem.clone(), skill.clone(), Moment { at_ms, step });
                    events.push(Reported { student, problem, skill, moment, statement: None });
                }
                faces.push((student, Entry::Face { problem, began_ms, trace: sample.face.clone() }));
            }
            tokio::try_join!(self.add_problem_events(&events), self.add_sample_faces(faces))?;
        }
        Ok(())
    }
}
