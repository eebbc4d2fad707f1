//! Finds facts in any JSON by the names of its fields, works out whose they are and of what time, and judges each by
//! the terms that held then. It knows no message's shape, so a new route or event is judged like the rest.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use chrono::DateTime;
use serde_json::{Map, Value};

use super::terms::{Audience, Fact, Terms};
use crate::privacy::{FEELINGS, PERIOD_MS};

/// Unix milliseconds.
pub type Span = Range<i64>;

const SMALLEST_GROUP: usize = 3;
/// A lesson's clock and the test's differ by less.
const CLOCK_ERROR_MS: i64 = 100;
const KINDS_OF_TIME: [&str; 6] = ["screen", "paper", "wandering", "eyes_closed", "absent", "unknown"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Bus,
    Dashboard,
    OwnSocket,
    TutorStream,
    Postgres,
    Route,
}

/// By their places in the test's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    School,
    Class(usize),
    Student(usize),
}

/// One message, row or reply.
pub struct Sighting {
    pub place: Place,
    pub audience: Audience,
    /// For a failure's message.
    pub label: String,
    /// Whom it is about, where it does not say.
    pub subject: Subject,
    /// It was sent or read at some time within this.
    pub seen: Span,
    pub value: Value,
}

/// What an object tells of all that lies within it.
#[derive(Clone)]
struct Context {
    subject: Subject,
    about: Span,
    covered: Option<usize>,
}

#[derive(Default)]
pub struct Oracle {
    /// Ids, names and pseudonyms.
    pub subjects: HashMap<String, Subject>,
    /// Each student's class.
    pub classes: Vec<usize>,
    /// When each class's lesson began.
    pub lessons_began: Vec<i64>,
    /// Everybody's terms, and from when.
    pub history: Vec<(i64, Vec<Terms>)>,
    /// Facts of an earlier time do not count as found.
    pub act_began: i64,
    pub found: HashSet<(Place, Fact, Subject)>,
    pub forbidden: HashMap<(Place, Fact), String>,
    clips_start_ms: HashMap<String, i64>,
}

fn unix_ms(time: &Value) -> Option<i64> {
    Some(DateTime::parse_from_rfc3339(time.as_str()?).ok()?.timestamp_millis())
}

fn instant(at: i64) -> Span {
    at..at + 1
}

/// The fact that a field states, if any, and for how many milliseconds it claims to have held.
fn fact_in(name: &str, value: &Value, object: &Map<String, Value>) -> Option<(Fact, i64)> {
    let number = value.as_f64().filter(|number| *number > 0.0);
    for (suffix, ms) in [("_ms", 1.0), ("_seconds", 1000.0)] {
        if name.strip_suffix(suffix).is_some_and(|kind| KINDS_OF_TIME.contains(&kind)) {
            return number.map(|number| (Fact::Reading, (number * ms) as i64));
        }
    }
    let has_numbers = value.as_array().is_some_and(|items| items.iter().any(Value::is_number));
    let is = |name: &str, wanted: &str| object.get(name).is_some_and(|value| value == wanted);
    let fact = match (name, value.as_str()) {
        _ if value.is_null() => return None,
        ("consented_at", _) if !object.contains_key("study_id") => Fact::Consent,
        ("presence", Some("camera_on")) => Fact::CameraOn,
        ("attention", Some(attention)) if attention != "unknown" => Fact::Reading,
        ("on_task_share" | "lost" | "unusable", _) => Fact::Reading,
        ("engaged_sum", _) if number.is_some() => Fact::Reading,
        ("values", _) if has_numbers => Fact::Reading,
        ("mes" | "score_ms" | "score_sum" | "expression" | "emotion" | "emotions" | "action_units", _) => {
            Fact::Expression
        }
        ("score", _) if value.is_number() => Fact::Expression,
        ("happy", _) => Fact::FullModeSetting,
        ("expression_flags", _) if number.is_none() => Fact::FullModeSetting,
        ("kind", Some("expression")) => Fact::Expression,
        ("kind", Some("low_engagement")) if object.get("cause").is_none_or(Value::is_null) => Fact::Expression,
        ("raised_ms", _) => Fact::Flag,
        _ if name.ends_with("_flags") && number.is_some() => Fact::Flag,
        ("automatic", _) if value == true => Fact::AutomaticNudge,
        ("automatic" | "nudged_ms", _) => Fact::Nudge,
        // The bus carries a teacher's wish for one, which is refused where the student sits.
        ("type", Some("nudge")) if !object.contains_key("student") => Fact::Nudge,
        ("type", Some("attention")) => Fact::TutorSignal,
        ("give_up" | "probability", _) => Fact::Prediction,
        ("affect", _) => Fact::Affect,
        ("early" | "whole", _) if has_numbers => Fact::FaceStatistics,
        ("embedding", _) if has_numbers => Fact::Embedding,
        ("measures", _) => Fact::Measures,
        _ if name.starts_with("face_") => Fact::Measures,
        ("sealed" | "image", _) => Fact::Picture,
        (_, Some(word)) if FEELINGS.contains(&word) && is("source", "check_in") => Fact::StudyAnswer,
        (_, Some(word)) if FEELINGS.contains(&word) => Fact::Answer,
        _ if FEELINGS.contains(&name) && number.is_some() => Fact::CheckInTotals,
        _ => return None,
    };
    Some((fact, 0))
}

impl Oracle {
    /// Learns whom a study's ids and pseudonyms stand for. They may be anywhere from then on.
    pub fn learn_aliases(&mut self, rows: &[(String, Value)]) {
        for (table, owner) in [("study_participants", "student_id"), ("study_clips", "participant_id")] {
            for (_, row) in rows.iter().filter(|(name, _)| name == table) {
                let [id, owner, pseudonym] = ["id", owner, "pseudonym"].map(|column| row[column].as_str().unwrap());
                let Some(&subject) = self.subjects.get(owner) else { continue };
                self.subjects.extend([(id.to_owned(), subject), (pseudonym.replace("\\x", "s-"), subject)]);
                self.clips_start_ms.extend(row["start_ms"].as_i64().map(|start| (id.to_owned(), start)));
            }
        }
    }

    /// The student, if only one is named anywhere in it.
    pub fn sole_student(&self, value: &Value) -> Subject {
        let text = value.to_string();
        let named = text.split('"').filter_map(|word| self.subjects.get(word).copied());
        match Vec::from_iter(HashSet::<_>::from_iter(named.filter(|it| matches!(it, Subject::Student(_)))))[..] {
            [student] => student,
            _ => Subject::School,
        }
    }

    pub fn judge(&mut self, sighting: &Sighting) {
        let is_stored = matches!(sighting.place, Place::Postgres | Place::Route);
        let about = if is_stored { 0..sighting.seen.end } else { sighting.seen.clone() };
        self.walk(sighting, &sighting.value, &Context { subject: sighting.subject, about, covered: None });
    }

    fn walk(&mut self, sighting: &Sighting, value: &Value, outer: &Context) {
        let object = match value {
            Value::Object(object) => object,
            Value::Array(items) => return items.iter().for_each(|item| self.walk(sighting, item, outer)),
            _ => return,
        };
        let context = self.context(sighting, value, outer);
        for (name, field) in object {
            self.walk(sighting, field, &context);
            let Some((fact, lasted_ms)) = fact_in(name, field, object) else { continue };
            // These fields have a time of their own.
            let about = match name.as_str() {
                "consented_at" => unix_ms(field).map(instant),
                "nudged_ms" => self.began(context.subject).zip(field.as_i64()).map(|(began, at)| instant(began + at)),
                "values" => Some(0..sighting.seen.end),
                "probability" if !object.contains_key("time") => Some(sighting.seen.clone()),
                _ => None,
            };
            let context = Context { about: about.unwrap_or(context.about.clone()), ..context };
            let Context { subject, about, .. } = &context;
            let is_saved_flag = name == "raised_ms" && object.get("cleared_ms").is_some_and(Value::is_number);
            let lasted_ms = if is_saved_flag { about.end - about.start } else { lasted_ms };
            let Some((fact, is_allowed)) = self.verdict(sighting, &context, fact, lasted_ms, object) else { continue };
            if !is_allowed {
                let complaint = || self.complaint(sighting, &context, name, value);
                let complaint = self.forbidden.get(&(sighting.place, fact)).cloned().unwrap_or_else(complaint);
                self.forbidden.insert((sighting.place, fact), complaint);
            } else if about.start >= self.act_began || fact == Fact::CheckInTotals {
                self.found.insert((sighting.place, fact, *subject));
            }
        }
    }

    fn context(&self, sighting: &Sighting, object: &Value, outer: &Context) -> Context {
        let names = object.as_object().into_iter().flat_map(Map::values).chain([&object["student"]["id"]]);
        // The narrowest is the greatest.
        let named = names.filter_map(|name| self.subjects.get(name.as_str()?)).max().copied();
        let subject = match (named, outer.subject) {
            (Some(Subject::Class(_)), student @ Subject::Student(_)) => student,
            (named, outer) => named.unwrap_or(outer),
        };
        let (number, now) = (|name: &str| object[name].as_i64(), sighting.seen.end);
        let (period, is_stored) = (i64::from(PERIOD_MS), matches!(sighting.place, Place::Postgres | Place::Route));
        let in_lesson = self.began(subject).and_then(|began| {
            let at = |name| Some(began + number(name)?);
            let clip_start = object["clip_id"].as_str().and_then(|clip| self.clips_start_ms.get(clip));
            let flag = at("raised_ms").filter(|_| is_stored).map(|raised| raised..at("cleared_ms").unwrap_or(now));
            let summary = number("period").map(|number| began + number * period..began + (number + 1) * period);
            let window = at("start_ms").zip(at("end_ms")).map(|(start, end)| start..end);
            let moment = at("at_ms").map(|at| match clip_start {
                Some(start) => instant(at + start),
                None if object.get("automatic").is_some() => instant(at),
                // A rater's frame, whose clip's start is not told.
                None if object.get("image").is_some() => outer.about.clone(),
                None => at..at + period,
            });
            flag.or(summary).or(window).or(moment)
        });
        let problem = number("began_ms").map(|began| began..number("closed_ms").unwrap_or(now));
        let about = in_lesson.or(problem).or(unix_ms(&object["time"]).map(instant)).unwrap_or(outer.about.clone());
        Context { subject, about, covered: number("covered").map(|covered| covered as usize).or(outer.covered) }
    }

    fn began(&self, subject: Subject) -> Option<i64> {
        match subject {
            Subject::School => None,
            Subject::Class(class) => Some(self.lessons_began[class]),
            Subject::Student(student) => Some(self.lessons_began[self.classes[student]]),
        }
    }

    /// For how much of the span the student's terms were as wanted.
    fn held_ms(&self, student: usize, span: &Span, wanted: impl Fn(Terms) -> bool) -> i64 {
        let ends = self.history.iter().skip(1).map(|(from, _)| *from).chain([i64::MAX]);
        let stages = self.history.iter().zip(ends).filter(|((_, terms), _)| wanted(terms[student]));
        stages.map(|((from, _), until)| (span.end.min(until) - span.start.max(*from)).max(0)).sum()
    }

    fn ever(&self, student: usize, span: &Span, wanted: impl Fn(Terms) -> bool) -> bool {
        self.held_ms(student, &(span.start..span.end.max(span.start + 1)), wanted) > 0
    }

    /// What the fact amounts to, and whether that is allowed. None for what is nobody's.
    fn verdict(
        &self,
        Sighting { place, audience, seen, .. }: &Sighting,
        Context { subject, about, covered }: &Context,
        fact: Fact,
        lasted_ms: i64,
        object: &Map<String, Value>,
    ) -> Option<(Fact, bool)> {
        let members = |class| (0..self.classes.len()).filter(move |student| self.classes[*student] == class);
        match (*subject, fact) {
            (_, Fact::CheckInTotals) => {
                let answered: u64 = FEELINGS.iter().filter_map(|feeling| object.get(*feeling)?.as_u64()).sum();
                let could = if let Subject::Class(class) = subject { members(*class).count() } else { usize::MAX };
                Some((fact, could.min(answered as usize) >= SMALLEST_GROUP))
            }
            (Subject::Student(student), _) => {
                let allows = |terms: Terms| terms.allow(fact, *audience);
                let was_allowed = self.ever(student, about, allows)
                    && self.held_ms(student, about, allows) + CLOCK_ERROR_MS >= lasted_ms;
                Some((fact, was_allowed && self.ever(student, seen, |terms| terms.still_show(fact, *audience))))
            }
            (_, Fact::Expression | Fact::FullModeSetting) if !self.ever(0, seen, |terms| terms.expression) => {
                Some((fact, false))
            }
            // Servers must pass on and store the parts from which a class's figures are added up.
            (Subject::Class(class), Fact::Reading | Fact::Expression)
                if matches!(place, Place::Dashboard | Place::Route) =>
            {
                let read = members(class).filter(|student| self.ever(*student, about, |terms| terms.own.is_read()));
                let is_group = read.count().min(covered.unwrap_or(usize::MAX)) >= SMALLEST_GROUP;
                let shows_individuals =
                    |span| members(class).any(|student| self.ever(student, span, |terms| !terms.totals_only));
                Some((Fact::ClassFigure, is_group || shows_individuals(about) && shows_individuals(seen)))
            }
            _ => None,
        }
    }

    fn complaint(&self, sighting: &Sighting, context: &Context, name: &str, object: &Value) -> String {
        let since = |time: i64| time.max(self.history[0].0) - self.history[0].0;
        let (Context { subject, about, .. }, seen) = (context, &sighting.seen);
        let mut text = format!("`{name}` in {}: {:.600}\n", sighting.label, object.to_string());
        let [about, seen] = [about, seen].map(|span| since(span.start)..since(span.end));
        text += &format!("  It is of {subject:?} at {about:?} ms, and was seen at {seen:?} ms.\n");
        let student = match subject {
            Subject::Student(student) => *student,
            Subject::Class(class) => self.classes.iter().position(|of| of == class).unwrap(),
            Subject::School => 0,
        };
        text.extend(
            self.history.iter().map(|(from, terms)| format!("  From {} ms: {:?}\n", since(*from), terms[student])),
        );
        text
    }
}
