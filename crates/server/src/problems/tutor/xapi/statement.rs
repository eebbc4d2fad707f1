//! What an xAPI statement says of a problem, if anything.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDateTime, Utc};
use rapt_protocol::problems::{ProblemEvent, ProblemEventKind};
use serde::Deserialize;
use uuid::Uuid;

use crate::problems::tutor::Checked;

const ADL_VERB: &str = "http://adlnet.gov/expapi/verbs/";
const OTHER_ENDINGS: [&str; 2] = ["https://w3id.org/xapi/adl/verbs/abandoned", "http://id.tincanapi.com/verb/skipped"];
const ADL_ACTIVITY: &str = "http://adlnet.gov/expapi/activities/";
/// A course is launched and completed too, and must not count as a problem that was skipped.
const PROBLEM_TYPES: [&str; 3] = ["cmi.interaction", "interaction", "question"];

#[derive(Deserialize)]
pub(super) struct Statement {
    pub id: Option<Uuid>,
    actor: Actor,
    verb: Verb,
    object: Object,
    result: Option<Verdict>,
    context: Option<Context>,
    timestamp: Option<String>,
}

#[derive(Deserialize)]
struct Actor {
    mbox: Option<String>,
    account: Option<Account>,
}

#[derive(Deserialize)]
struct Account {
    name: String,
}

#[derive(Deserialize)]
struct Verb {
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Object {
    object_type: Option<String>,
    id: Option<String>,
    #[serde(default)]
    definition: Definition,
}

#[derive(Default, Deserialize)]
struct Definition {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    name: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Verdict {
    success: Option<bool>,
    score: Option<Score>,
}

#[derive(Deserialize)]
struct Score {
    scaled: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    #[serde(default)]
    context_activities: BTreeMap<String, Activities>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Activities {
    Many(Vec<Object>),
    One(Object),
}

impl Object {
    fn is_of_type(&self, names: &[&str]) -> bool {
        self.definition
            .kind
            .as_ref()
            .and_then(|kind| kind.strip_prefix(ADL_ACTIVITY))
            .is_some_and(|it| names.contains(&it))
    }

    fn is_problem(&self) -> bool {
        let is_activity = self.object_type.as_ref().is_none_or(|kind| kind == "Activity");
        is_activity && (self.definition.kind.is_none() || self.is_of_type(&PROBLEM_TYPES))
    }
}

impl Statement {
    fn kind(&self, success: Option<bool>) -> Option<ProblemEventKind> {
        Some(match self.verb.id.strip_prefix(ADL_VERB) {
            Some("attempted" | "initialized" | "launched") => ProblemEventKind::Started,
            Some("asked") => ProblemEventKind::Hint,
            Some("answered" | "passed" | "failed") => ProblemEventKind::Attempt,
            // After a right answer it changes nothing, and without one it is the only word of success.
            Some("completed") if success == Some(true) => ProblemEventKind::Attempt,
            Some("completed" | "exited" | "terminated") => ProblemEventKind::Ended,
            _ if OTHER_ENDINGS.contains(&&*self.verb.id) => ProblemEventKind::Ended,
            _ => return None,
        })
    }

    fn success(&self) -> Option<bool> {
        let by_result = |result: &Verdict| result.success.or_else(|| Some(result.score.as_ref()?.scaled? >= 1.0));
        match self.verb.id.strip_prefix(ADL_VERB) {
            Some("passed") => Some(true),
            Some("failed") => Some(false),
            _ => self.result.as_ref().and_then(by_result),
        }
    }

    /// The first objective among the activities of its context.
    fn skill(&self) -> Option<String> {
        let mut activities =
            self.context.as_ref()?.context_activities.values().flat_map(|activities| match activities {
                Activities::Many(many) => &many[..],
                Activities::One(one) => std::slice::from_ref(one),
            });
        let objective = activities.find(|activity| activity.is_of_type(&["objective"]))?;
        objective.definition.name.values().next().or(objective.id.as_ref()).cloned()
    }

    /// None for a sound statement about something else.
    pub fn event(&self, received: DateTime<Utc>) -> Checked<Option<ProblemEvent>> {
        let read = |text: &String| text.parse().or_else(|_| text.parse().map(|plain: NaiveDateTime| plain.and_utc()));
        let time =
            self.timestamp.as_ref().map_or(Ok(received), read).map_err(|_| "timestamp is not an ISO 8601 time")?;
        let correct = self.success();
        let Some(event) = self.kind(correct).filter(|_| self.object.is_problem()) else { return Ok(None) };
        if event == ProblemEventKind::Attempt && correct.is_none() {
            return Err("an answer needs result.success or result.score.scaled".into());
        }
        let email = self.actor.mbox.as_deref().and_then(|mbox| mbox.strip_prefix("mailto:"));
        let student = self.actor.account.as_ref().map(|account| &*account.name).or(email);
        Ok(Some(ProblemEvent {
            student: student.ok_or("the actor has neither an account nor a mailto: mbox")?.to_owned(),
            problem: self.object.id.clone().ok_or("the object has no id")?,
            skill: self.skill(),
            time,
            event,
            correct,
        }))
    }
}
