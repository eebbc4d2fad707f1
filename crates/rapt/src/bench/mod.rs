//! `rapt bench`

mod lesson;
mod problems;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, value_parser};
use rapt_client::{Api, PASSWORD, ServerProcess};
use rapt_engagement::Mode;
use rapt_store::Store;

use crate::service;

const OF_THE_REAL_SERVER: [&str; 8] = [
    "NATS_URL",
    "RAPT_CONFIG",
    "RAPT_DRAIN_SECONDS",
    "RAPT_METRICS_LISTEN",
    "RAPT_PUBLIC_URL",
    "RAPT_TLS_CERT",
    "RAPT_TLS_KEY",
    "RAPT_TLS_SELF_SIGNED",
];

#[derive(Args)]
pub struct Bench {
    /// How many students are in the lesson
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    students: u32,
    /// How long to measure, once everyone has joined
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// Folders of JPEG or PNG files for the students to play [default: the simulated webcam]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    frames: Vec<PathBuf>,
    #[arg(long, hide = true, num_args = 0..)]
    rest: Option<Vec<String>>,
    /// Times a fit on this many problems beside a lesson instead, and how fast a tutor's events are taken in
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "100000")]
    #[arg(value_parser = value_parser!(u32).range(1..), conflicts_with_all = ["students", "seconds", "frames"])]
    problems: Option<u32>,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub async fn run(self) -> Result<()> {
        ensure!(self.rest.is_none(), "the routes are now timed from the source folder, by `scripts/bench rest`");
        match self.problems {
            Some(problems) => problems::run(problems, self.json).await,
            None => lesson::run(&self).await,
        }
    }
}

/// A new school, on a server in a process of its own.
struct Subject {
    pid: u32,
    admin: Api,
    store: Store,
}

async fn with_server<T>(work: impl AsyncFnOnce(Subject) -> Result<T>) -> Result<T> {
    let stop = service::stop_signal()?;
    service::with_throwaway_database(async |cluster, store| {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["serve", "--listen", "127.0.0.1:0"]).env("DATABASE_URL", cluster.url());
        for variable in OF_THE_REAL_SERVER {
            command.env_remove(variable);
        }
        let mut server = ServerProcess::start(&mut command)?;
        let admin = Api::new(&server.url).set_up(&server.next_link()?, Mode::Full, PASSWORD).await?;
        tokio::select! {
            outcome = work(Subject { pid: server.pid(), admin, store }) => outcome,
            () = stop => Err(anyhow!("interrupted")),
        }
    })
    .await
}

/// By the nearest rank. None of nothing.
fn percentile_ms(times: &mut [Duration], percent: usize) -> Option<f64> {
    let rank = (times.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(rounded(times.select_nth_unstable(rank).1.as_secs_f64() * 1000.0))
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
