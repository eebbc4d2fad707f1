//! The demo's problems: a tutor that the students work with, a set of questions, and students who answer them.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use rapt_client::{Api, Method};
use rapt_protocol::admin::IssuedApiToken;
use rapt_protocol::problems::ProblemEventKind::{self, Attempt, Ended, Hint, Started};
use rapt_protocol::problems::{
    EventBatch, EventReceipt, LessonProblems, OwnQuestions, ProblemEvent, QuestionAction, QuestionState,
};
use rapt_protocol::{Class, Identity, Lesson, StudentId};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::sleep;

const SKILL: &str = "Speed, distance and time";
/// Each student's chance of a right answer. The third has not understood.
const ABILITIES: [f64; 8] = [0.9, 0.85, 0.1, 0.8, 0.95, 0.75, 0.9, 0.85];
const YESTERDAYS_PROBLEMS: usize = 24;

/// One student's go at a problem: each event, and the seconds before it.
fn story(ability: f64) -> Vec<(u64, ProblemEventKind, Option<bool>)> {
    let mut events = vec![(2, Started, None)];
    for tries in 1.. {
        if fastrand::f64() < ability {
            events.push((fastrand::u64(5..30), Attempt, Some(true)));
            break;
        }
        events.push((fastrand::u64(5..12), Attempt, Some(false)));
        if fastrand::f64() < 0.3 {
            events.push((fastrand::u64(3..10), Hint, None));
        }
        if tries >= 2 && fastrand::f64() > ability {
            break;
        }
    }
    events.push((fastrand::u64(1..10), Ended, None));
    events
}

fn event(
    student: StudentId,
    problem: usize,
    time: DateTime<Utc>,
    event: ProblemEventKind,
    correct: Option<bool>,
) -> ProblemEvent {
    let (student, problem) = (student.to_string(), format!("motion-{problem}"));
    ProblemEvent { student, problem, skill: Some(SKILL.into()), time, event, correct }
}

async fn report(tutor: &Api, events: Vec<ProblemEvent>) -> rapt_client::Result<EventReceipt> {
    tutor.send(Method::POST, "/api/tutor/events", EventBatch { class: None, events }).await
}

fn yesterday(student: StudentId, ability: f64) -> Vec<ProblemEvent> {
    let (mut time, mut events) = (Utc::now() - TimeDelta::days(1), Vec::new());
    for problem in 0..YESTERDAYS_PROBLEMS {
        for (seconds, kind, correct) in story(ability) {
            time += Duration::from_secs(seconds);
            events.push(event(student, problem, time, kind, correct));
        }
    }
    events
}

async fn work(tutor: Api, student: StudentId, ability: f64) {
    for problem in YESTERDAYS_PROBLEMS.. {
        for (seconds, kind, correct) in story(ability) {
            sleep(Duration::from_secs(seconds)).await;
            // It fails only once the student or the class has been erased.
            if !report(&tutor, vec![event(student, problem, Utc::now(), kind, correct)])
                .await
                .is_ok_and(|it| it.stored == 1)
            {
                return;
            }
        }
    }
}

/// Takes one step with the open question. A simulated student knows the answer only by looking at the teacher's page.
async fn answer(student: &Api, teacher: &Api, lesson: &Lesson, ability: f64) -> rapt_client::Result<()> {
    let own: OwnQuestions = student.get("/api/me/questions").await?;
    let Some(id) = own.next else { return Ok(()) };
    let action = match own.shown.filter(|shown| shown.state == QuestionState::Working) {
        None => QuestionAction::See,
        Some(shown) => {
            sleep(Duration::from_millis(fastrand::u64(2000..8000))).await;
            let problems: LessonProblems = teacher.get(&format!("/api/lessons/{}/problems", lesson.id)).await?;
            let key = problems
                .questions
                .into_iter()
                .find(|asked| asked.id == id)
                .and_then(|mut it| it.question.answers.pop());
            let guess = match shown.choices.len() {
                0 => fastrand::u8(1..10).to_string(),
                choices => char::from(b'A' + fastrand::u8(..choices as u8)).into(),
            };
            match key.filter(|_| fastrand::f64() < ability) {
                Some(answer) => QuestionAction::Answer { answer },
                None if shown.tried.len() >= 2 => QuestionAction::Skip,
                None => QuestionAction::Answer { answer: guess },
            }
        }
    };
    student.send::<OwnQuestions>(Method::POST, &format!("/api/me/questions/{id}"), action).await.map(drop)
}

/// Sets the students to work, and returns a token for a tutor program of one's own.
pub async fn start(
    teacher: &Api,
    class: &Class,
    lesson: &Lesson,
    students: &[Identity],
    tasks: &mut JoinSet<()>,
) -> Result<String> {
    let set = json!({ "title": "Forces and motion", "questions": [
        {
            "prompt": r"A snail crawls $3\,\text{m}$ in $4\,\text{h}$. What is its speed, in metres an hour?",
            "answers": ["3/4"], "hints": [r"Speed is $\frac{\text{distance}}{\text{time}}$."], "skill": "Average speed",
        },
        {
            "prompt": "Which is Newton's second law?", "choices": [r"$F = \frac{m}{a}$", "$F = ma$", "$F = mv^2$"],
            "answers": ["B"], "hints": ["Twice the mass needs twice the force."], "skill": "Newton's laws",
        },
    ]});
    teacher.send::<Value>(Method::POST, "/api/question-sets", set).await?;
    let token = json!({ "name": "Demo tutor", "scope": "tutor", "classes": [class.id] });
    let token: IssuedApiToken = teacher.send(Method::POST, "/api/tokens", token).await?;
    let tutor = Api::new(&teacher.origin).with_header("authorization", &format!("Bearer {}", token.secret));

    for (identity, &ability) in students.iter().zip(ABILITIES.iter().cycle()) {
        report(&tutor, yesterday(identity.id, ability)).await?;
        tasks.spawn(work(tutor.clone(), identity.id, ability));
        let (student, teacher, lesson) = (teacher.as_student(identity), teacher.clone(), lesson.clone());
        tasks.spawn(async move {
            while !matches!(
                answer(&student, &teacher, &lesson, ability).await,
                Err(rapt_client::Error::Refused { status: 401, .. })
            ) {
                sleep(Duration::from_millis(fastrand::u64(2000..4000))).await;
            }
        });
    }
    let admin = teacher.clone();
    tasks.spawn(async move { drop(admin.send::<Value>(Method::POST, "/api/outcome-models", ()).await) });
    Ok(token.secret)
}
