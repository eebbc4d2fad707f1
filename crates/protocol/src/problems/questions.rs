//! Quick questions: what a teacher prepares and sends, and what a student gets of them.

use serde::{Deserialize, Serialize};

use super::{QuestionId, QuestionSetId};

/// Maths is TeX between dollar signs, in the prompt, the choices and the hints.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Empty for a question that the teacher speaks.
    #[serde(default)]
    #[schema(required = true)]
    pub prompt: String,
    /// Two to six, lettered from A; each may be empty. None for a typed answer.
    #[serde(default)]
    #[schema(required = true)]
    pub choices: Vec<String>,
    /// Any of these is right. With choices, they are letters.
    pub answers: Vec<String>,
    #[serde(default)]
    #[schema(required = true)]
    pub hints: Vec<String>,
    #[schema(required = true)]
    pub skill: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QuestionSetDraft {
    pub title: String,
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct QuestionSet {
    pub id: QuestionSetId,
    pub title: String,
    pub questions: Vec<Question>,
}

/// Students work through these at their own pace. They replace any that are open.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AskQuestions {
    pub questions: Vec<Question>,
}

/// What a student's page knows of the open questions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OwnQuestions {
    pub open: u32,
    /// How many of them the student has solved or skipped.
    pub done: u32,
    /// The first that is not done. Nothing of it is given until the page says that it can be seen.
    pub next: Option<QuestionId>,
    /// The last that the student has seen.
    pub shown: Option<ShownQuestion>,
}

/// It never holds the right answer, nor a hint that was not asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ShownQuestion {
    pub id: QuestionId,
    /// Among those open, from 1.
    pub number: u32,
    pub prompt: String,
    pub choices: Vec<String>,
    pub hints: Vec<String>,
    pub hints_left: u32,
    /// The student's own answers, in order.
    pub tried: Vec<String>,
    pub state: QuestionState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum QuestionState {
    Working,
    Solved,
    Skipped,
}

/// Sending any of these twice counts once.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum QuestionAction {
    /// The page is visible. This starts the problem.
    See,
    /// `number` counts from 1.
    Hint {
        number: u32,
    },
    Answer {
        answer: String,
    },
    Skip,
}
