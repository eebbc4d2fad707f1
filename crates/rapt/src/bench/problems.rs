//! What problems cost: a fit and a working class beside a live lesson, and a flood of a tutor's events.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use chrono::Utc;
use rapt_camera::{Act, Actor};
use rapt_client::{Api, Film, Method, Student};
use rapt_protocol::problems::{EventBatch, EventReceipt, OutcomeEvaluation, ProblemEvent, ProblemEventKind};
use rapt_protocol::{Class, StudentId};
use serde::Serialize;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::lesson::watch_process;
use super::{Subject, percentile_ms, rounded, with_server};

const IN_LESSON: usize = 50;
const IN_SCHOOL: u32 = 500;
const PHASE_SECONDS: u32 = 10;
const PROBLEM_SECONDS: usize = 20;
const TUTORS: usize = 4;
const FLOOD: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Figures {
    problems: u32,
    fit_seconds: f64,
    models_used: usize,
    /// With no problems.
    lesson_alone: Phase,
    lesson_during_fit: Phase,
    /// Every student is on a problem, with statistics kept and predictions made.
    lesson_with_problems: Phase,
    events_per_second: f64,
}

#[derive(Serialize)]
struct Phase {
    fps: f64,
    latency_p50_ms: Option<f64>,
    latency_p99_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_cpu_ms_per_frame: Option<f64>,
}

pub(super) async fn run(problems: u32, json: bool) -> Result<()> {
    let figures = with_server(async |subject| measure(problems, subject).await).await?;
    println!("{}", if json { serde_json::to_string(&figures) } else { serde_json::to_string_pretty(&figures) }?);
    Ok(())
}

/// The students stream frames until `work` is done. It returns the server's CPU time, if that is to be reported.
async fn phase(students: &mut Vec<Student>, work: impl Future<Output = Result<Option<u64>>>) -> Result<Phase> {
    let (start, done, mut streaming) = (Instant::now(), CancellationToken::new(), JoinSet::new());
    for mut student in students.drain(..) {
        let done = done.clone();
        streaming.spawn(async move {
            student.tally = Default::default();
            while !done.is_cancelled() {
                student.run_until(Instant::now() + Duration::from_millis(50)).await?;
            }
            anyhow::Ok(student)
        });
    }
    let cpu_ms = work.await?;
    done.cancel();
    *students = streaming.join_all().await.into_iter().collect::<Result<_>>()?;
    let mut latencies: Vec<_> = students.iter().flat_map(|student| student.tally.latencies.clone()).collect();
    let frames = latencies.len() as f64;
    Ok(Phase {
        fps: rounded(frames / students.len() as f64 / start.elapsed().as_secs_f64()),
        latency_p50_ms: percentile_ms(&mut latencies, 50),
        latency_p99_ms: percentile_ms(&mut latencies, 99),
        server_cpu_ms_per_frame: cpu_ms.map(|ms| rounded(ms as f64 / frames)),
    })
}

fn event(student: StudentId, problem: usize, event: ProblemEventKind, correct: Option<bool>) -> ProblemEvent {
    let (student, skill) = (student.to_string(), Some(format!("Skill {}", problem / 10)));
    ProblemEvent { student, problem: format!("bench {problem}"), skill, time: Utc::now(), event, correct }
}

async fn report(tutor: &Api, events: Vec<ProblemEvent>) -> Result<usize> {
    let sent = events.len();
    let receipt: EventReceipt =
        tutor.send(Method::POST, "/api/tutor/events", EventBatch { class: None, events }).await?;
    ensure!(receipt.stored as usize == sent, "not every event was stored: {receipt:?}");
    Ok(sent)
}

/// Each second, some of the students solve their problem and start the next.
async fn keep_working(tutor: &Api, students: &[StudentId]) -> Result<Option<u64>> {
    let start = |student, problem| event(student, problem, ProblemEventKind::Started, None);
    report(tutor, students.iter().map(|&student| start(student, 0)).collect()).await?;
    for second in 0.. {
        sleep(Duration::from_secs(1)).await;
        let (round, finishing) = (second / PROBLEM_SECONDS, students.iter().skip(second % PROBLEM_SECONDS));
        let next = |&student| [event(student, round, ProblemEventKind::Attempt, Some(true)), start(student, round + 1)];
        report(tutor, finishing.step_by(PROBLEM_SECONDS).flat_map(next).collect()).await?;
    }
    Ok(None)
}

/// Each batch holds one event for each student, so every event but a start changes a stored problem.
async fn flood(tutor: Api, students: Vec<StudentId>) -> Result<usize> {
    use ProblemEventKind::{Attempt, Ended, Started};
    let (start, mut sent) = (Instant::now(), 0);
    for problem in (1000..).take_while(|_| start.elapsed() < FLOOD) {
        for (kind, correct) in [(Started, None), (Attempt, Some(false)), (Attempt, Some(true)), (Ended, None)] {
            sent += report(&tutor, students.iter().map(|&student| event(student, problem, kind, correct)).collect())
                .await?;
        }
    }
    Ok(sent)
}

async fn measure(problems: u32, Subject { pid, admin, store }: Subject) -> Result<Figures> {
    let (school, class): (Class, Class) = (admin.add_class("School").await?, admin.add_class("Lesson").await?);
    let mut everybody = Vec::new();
    for number in 0..IN_SCHOOL {
        let mut secret = [0; 32];
        secret[..4].copy_from_slice(&number.to_le_bytes());
        everybody.push(store.add_student(school.id, "Student", true, &secret).await?);
    }
    admin.start_lesson(&class, "Benchmark").await?;
    let films: Vec<Arc<Film>> = (0..2).map(|seed| Film::of_actor(Actor::new(seed), Act::Watching)).collect();
    let (mut ids, mut students) = (Vec::new(), Vec::new());
    for film in films.iter().cycle().take(IN_LESSON) {
        let identity = admin.join(&class, "Student").await?;
        let mut student = Student::connect(&admin, &identity, None).await?;
        student.offset = Duration::from_millis(fastrand::u64(..12_000));
        student.take_seat().await?;
        student.show(Some(film.clone())).await?;
        ids.push(identity.id);
        students.push(student);
    }
    let cpu = async |seconds| Ok(Some(watch_process(pid, Instant::now(), seconds).await?.0));
    phase(&mut students, cpu(4)).await?;
    let lesson_alone = phase(&mut students, cpu(PHASE_SECONDS)).await?;

    eprintln!("storing {problems} problems");
    let storing = async {
        let samples = tokio::task::spawn_blocking(move || {
            rapt_learn::simulated_problems(IN_SCHOOL, problems.div_ceil(IN_SCHOOL), 1)
        });
        let (samples, now) = (samples.await?, SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64);
        let length_ms = samples.iter().map(|sample| sample.ended_ms).max().unwrap_or(0);
        store.add_sample_problems(&everybody, &samples, now - length_ms).await?;
        Ok(None)
    };
    phase(&mut students, storing).await?;

    eprintln!("fitting");
    let (start, mut evaluation) = (Instant::now(), None);
    let fitting = async {
        evaluation = Some(admin.send::<OutcomeEvaluation>(Method::POST, "/api/outcome-models", ()).await?);
        Ok(None)
    };
    let (lesson_during_fit, fit_seconds) =
        (phase(&mut students, fitting).await?, rounded(start.elapsed().as_secs_f64()));
    let working = async {
        tokio::select! {
            failed = keep_working(&admin, &ids) => failed,
            spent = cpu(PHASE_SECONDS) => spent,
        }
    };
    let lesson_with_problems = phase(&mut students, working).await?;
    drop(students);

    let start = Instant::now();
    let tutors = everybody.chunks(everybody.len() / TUTORS).map(|share| flood(admin.clone(), share.to_vec()));
    let sent: usize = JoinSet::from_iter(tutors).join_all().await.into_iter().sum::<Result<_>>()?;
    Ok(Figures {
        problems: evaluation.as_ref().map_or(0, |evaluation| evaluation.outcomes.total()),
        fit_seconds,
        models_used: evaluation.iter().flat_map(|evaluation| &evaluation.scores).filter(|score| score.used).count(),
        lesson_alone,
        lesson_during_fit,
        lesson_with_problems,
        events_per_second: (sent as f64 / start.elapsed().as_secs_f64()).round(),
    })
}
