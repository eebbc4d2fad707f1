//! One lesson, full of students who stream frames, with the teacher's dashboard open.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rapt_camera::{Act, Actor};
use rapt_client::{Api, Dashboard, Film, Student, Tally};
use rapt_protocol::{Identity, Presence};
use serde::Serialize;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{Bench, Subject, percentile_ms, rounded, with_server};
use crate::images::streams_under;

/// Students arrive this far apart. It divides no frame period, so their frames do not fall together.
const ARRIVALS: Duration = Duration::from_micros(10_300);
/// For the last to arrive to be found, and the pace to settle.
const WARM_UP: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Figures {
    students: u32,
    seconds: u32,
    fps_median: f64,
    fps_min: f64,
    latency_p50_ms: Option<f64>,
    latency_p99_ms: Option<f64>,
    server_cpu_ms_per_frame: f64,
    /// The most at any second.
    server_rss_mb: f64,
    server_rss_mb_by_minute: Vec<f64>,
    kbit_per_student: f64,
    /// Frames answered with an error, and students who were refused or cut off.
    errors: usize,
    frames_dropped: usize,
    dashboard_students: usize,
    dashboard_longest_gap_ms: u128,
}

pub(super) async fn run(bench: &Bench) -> Result<()> {
    let mut films = Vec::new();
    for folder in &bench.frames {
        films.extend(streams_under(folder)?.iter().map(|files| read_film(files)).collect::<Result<Vec<_>>>()?);
    }
    if films.is_empty() {
        films.extend((0..2).map(|seed| Film::of_actor(Actor::new(seed), Act::Watching)));
    }
    let figures = with_server(async |subject| measure(bench, &films, subject).await).await?;
    if bench.json {
        println!("{}", serde_json::to_string(&figures)?);
    } else {
        for (name, value) in serde_json::to_value(figures)?.as_object().into_iter().flatten() {
            println!("{name:<26}{value}");
        }
    }
    Ok(())
}

fn read_film(files: &[PathBuf]) -> Result<Arc<Film>> {
    let read =
        |file: &Path| Ok(image::open(file).with_context(|| format!("cannot read {}", file.display()))?.into_rgb8());
    let pictures = files.iter().map(|file| read(file)).collect::<Result<_>>()?;
    Film::of_pictures(pictures)
        .with_context(|| format!("{} is the only image in its folder, and at least two are needed", files[0].display()))
}

async fn measure(bench: &Bench, films: &[Arc<Film>], Subject { pid, admin, .. }: Subject) -> Result<Figures> {
    let class = admin.add_class("Benchmark").await?;
    let lesson = admin.start_lesson(&class, "Benchmark").await?;
    let mut identities = Vec::new();
    for number in 0..bench.students {
        identities.push(admin.join(&class, &format!("Student {number}")).await?);
    }

    let (opening, seconds) = (Instant::now(), f64::from(bench.seconds));
    let start = opening + ARRIVALS * bench.students + WARM_UP;
    let end = start + Duration::from_secs(bench.seconds.into());
    eprintln!("{} students join for {:.0?}, and are then measured for {seconds} s", bench.students, start - opening);
    let (api, mut students) = (Api::new(&admin.origin), JoinSet::new());
    for ((identity, film), number) in identities.into_iter().zip(films.iter().cycle()).zip(0..) {
        students.spawn(attend(api.clone(), identity, film.clone(), number, [opening + ARRIVALS * number, start, end]));
    }
    let dashboard = Dashboard::open(&admin, lesson.id).await?;
    let ((cpu_ms, memory), (dashboard_students, longest_gap)) =
        tokio::try_join!(watch_process(pid, start, bench.seconds), watch_dashboard(dashboard, start, end))?;
    let tallies = students.join_all().await;

    let mut frames: Vec<usize> = tallies.iter().map(|tally| tally.latencies.len()).collect();
    frames.sort_unstable();
    let mut latencies: Vec<_> = tallies.iter().flat_map(|tally| tally.latencies.iter().copied()).collect();
    let total = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum::<usize>();
    let peak = |memory: &[f64]| rounded(memory.iter().copied().fold(0.0, f64::max));
    Ok(Figures {
        students: bench.students,
        seconds: bench.seconds,
        fps_median: rounded(frames[frames.len() / 2] as f64 / seconds),
        fps_min: rounded(frames[0] as f64 / seconds),
        latency_p50_ms: percentile_ms(&mut latencies, 50),
        latency_p99_ms: percentile_ms(&mut latencies, 99),
        server_cpu_ms_per_frame: rounded(cpu_ms as f64 / latencies.len() as f64),
        server_rss_mb: peak(&memory),
        server_rss_mb_by_minute: memory.chunks(60).map(peak).collect(),
        kbit_per_student: rounded(total(|tally| tally.bytes_sent) as f64 / 125.0 / seconds / tallies.len() as f64),
        errors: total(|tally| tally.errors),
        frames_dropped: total(|tally| tally.dropped),
        dashboard_students,
        dashboard_longest_gap_ms: longest_gap.as_millis(),
    })
}

async fn attend(
    api: Api,
    identity: Identity,
    film: Arc<Film>,
    number: u32,
    [arrival, start, end]: [Instant; 3],
) -> Tally {
    sleep_until(arrival).await;
    let mut tally = Tally::default();
    let lesson = async {
        let mut student = Student::connect(&api, &identity, None).await?;
        student.offset = Duration::from_millis(fastrand::Rng::with_seed(number.into()).u64(..3_600_000));
        student.take_seat().await?;
        student.show(Some(film)).await?;
        student.run_until(start).await?;
        student.tally = Tally { errors: student.tally.errors, ..Tally::default() };
        let outcome = student.run_until(end).await;
        tally = student.tally;
        outcome
    };
    if let Err(error) = lesson.await {
        eprintln!("student {number}: {error}");
        tally.errors += 1;
    }
    tally
}

/// The server's CPU time in milliseconds, and its resident megabytes at each second.
pub(super) async fn watch_process(pid: u32, start: Instant, seconds: u32) -> Result<(u64, Vec<f64>)> {
    let (mut system, pid) = (System::new()?, Pid::from_u32(pid));
    let (mut cpu, mut memory) = (Vec::new(), Vec::new());
    for second in 0..=seconds {
        sleep_until(start + Duration::from_secs(second.into())).await;
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        let process = system.process(pid).context("the server died")?;
        cpu.push(process.accumulated_cpu_time());
        memory.extend((second > 0).then(|| process.memory() as f64 / 1e6));
    }
    Ok((cpu[cpu.len() - 1] - cpu[0], memory))
}

/// The fewest cameras that it showed as on, and its longest wait for an update.
async fn watch_dashboard(mut dashboard: Dashboard, start: Instant, end: Instant) -> Result<(usize, Duration)> {
    let cameras = |dashboard: &Dashboard| {
        dashboard.shown.tiles.iter().filter(|tile| tile.status.presence == Presence::CameraOn).count()
    };
    while let Ok(update) = timeout_at(start, dashboard.update()).await {
        update?;
    }
    let (mut fewest, mut longest, mut last) = (cameras(&dashboard), Duration::ZERO, start);
    while let Ok(update) = timeout_at(end, dashboard.update()).await {
        update?;
        (fewest, longest, last) = (fewest.min(cameras(&dashboard)), longest.max(last.elapsed()), Instant::now());
    }
    Ok((fewest, longest.max(last.elapsed())))
}
