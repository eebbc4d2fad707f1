//! The answers to a teacher's four questions, each with its evidence.

use rapt_problems::{Outcome, OutcomeCounts, Readiness, Standing};
use serde::{Deserialize, Serialize};

use super::{Question, QuestionId};
use crate::StudentId;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LessonProblems {
    pub outcomes: OutcomeCounts,
    /// Problems that have no outcome yet.
    pub in_progress: u32,
    /// The most pressing first. For a lesson that has ended, as it ended.
    pub needs_help: Vec<HelpNeed>,
    pub spinning: Vec<WheelSpin>,
    /// The newest first.
    pub topics: Vec<TopicStanding>,
    /// By name.
    pub students: Vec<StudentOutcomes>,
    pub questions: Vec<AskedQuestion>,
    /// Once the lesson has ended, if a nudge or a held-back one fell on a problem.
    pub nudges: Option<NudgeOutcomes>,
}

/// All that is kept of a class, in lessons or not.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ClassProblems {
    pub outcomes: OutcomeCounts,
    pub spinning: Vec<WheelSpin>,
    pub students: Vec<StudentOutcomes>,
    pub nudges: Option<NudgeOutcomes>,
}

/// What the teacher sees of the calling student.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OwnProblems {
    pub outcomes: OutcomeCounts,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HelpNeed {
    pub student: StudentId,
    pub name: String,
    /// The weightiest first.
    pub reasons: Vec<HelpReason>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HelpReason {
    /// On a skill that they have just been working on.
    WheelSpinning { skill: String, problems: u32 },
    /// On the problem that they are on.
    Stuck { mistakes: u32, hints: u32, seconds: u32 },
    /// From a model that beat the base rate, after it saw this many seconds of the problem.
    LikelyToGiveUp { probability: f32, seconds: u32 },
    /// Of their latest problems in this lesson, this many were left unsolved or took more than one mistake.
    Struggling { problems: u32, of: u32 },
    /// Far longer on this problem than those who solved it took.
    Slow { seconds: u32, usual_seconds: u32 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WheelSpin {
    pub student: StudentId,
    pub name: String,
    pub skill: String,
    /// The last ten on this skill, oldest first.
    pub latest: Vec<ProblemMark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProblemMark {
    pub outcome: Outcome,
    /// Right at the first attempt with no hint, however fast.
    pub clean: bool,
}

/// A topic is a skill, or else a quick question that has none. With neither, it is a tutor's problems that have none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TopicStanding {
    pub skill: Option<String>,
    /// The question's number in the lesson.
    pub question: Option<u32>,
    pub readiness: Readiness,
    pub standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StudentOutcomes {
    pub student: StudentId,
    pub name: String,
    pub outcomes: OutcomeCounts,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AskedQuestion {
    pub id: QuestionId,
    /// In the lesson, from 1.
    pub number: u32,
    pub question: Question,
    pub open: bool,
    pub seen: u32,
    pub solved: u32,
    /// The commonest first. Answers of the same value count as one.
    pub first_answers: Vec<AnswerCount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AnswerCount {
    pub answer: String,
    pub right: bool,
    pub students: u32,
}

/// How the problem at hand ended after a nudge, and after one that was held back by chance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NudgeOutcomes {
    /// How many students the two arms cover.
    pub students: u32,
    pub nudged: NudgeArmOutcomes,
    pub held_back: NudgeArmOutcomes,
    /// The 95% interval of the difference in the share solved. None with too few problems.
    #[schema(value_type = Option<(f64, f64)>)]
    pub interval: Option<[f64; 2]>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NudgeArmOutcomes {
    pub solved: u32,
    pub outcomes: OutcomeCounts,
}
