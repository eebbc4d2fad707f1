//! What the commands that run a server have in common.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use rapt_store::{Cluster, ClusterOptions, Store};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Each student is an open file, and the usual soft limit is 1,024. macOS allows no more than this.
const OPEN_FILES: u64 = if cfg!(target_os = "macos") { 10_240 } else { 1 << 20 };

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn run(command: impl Future<Output = Result<()>>) -> Result<()> {
    run_logging(LogFormat::Text, command)
}

pub fn run_logging(format: LogFormat, command: impl Future<Output = Result<()>>) -> Result<()> {
    let targets = Targets::new().with_default(Level::WARN).with_target("rapt", Level::INFO);
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let log = match format {
        LogFormat::Text => log.boxed(),
        LogFormat::Json => log.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(log).with(targets).init();
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most.min(OPEN_FILES), most)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(command);
    // Dropping it would wait for a fit whose result nobody can take any more.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

/// Catches SIGINT and SIGTERM from now on, and resolves at the first.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.ok_or("it must be a host and a port, such as 127.0.0.1:8080")
}

pub fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    rapt_server::listen(address).map_err(|error| cannot_listen(address, flag, &error))
}

pub fn cannot_listen(address: SocketAddr, flag: &str, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AddrInUse => anyhow!("{address} is in use; stop what is using it, or choose another with {flag}"),
        _ => anyhow!("cannot listen on {address}: {error}; choose another address with {flag}"),
    }
}

/// Root's is outside its home, which the user who runs Postgres cannot enter.
fn application_data() -> PathBuf {
    let system = nix::unistd::geteuid().is_root().then(|| PathBuf::from("/var/lib"));
    system.or_else(dirs::data_local_dir).unwrap_or_default()
}

pub fn default_data_dir() -> PathBuf {
    application_data().join("rapt")
}

pub fn cluster_options(data_dir: &Path, programs: Option<PathBuf>) -> ClusterOptions {
    // Downloads go beside the data folder, because that is closed to other users.
    ClusterOptions { data_dir: data_dir.to_owned(), programs, downloads: application_data().join("rapt-postgres") }
}

pub async fn start_cluster(data_dir: &Path, programs: Option<PathBuf>) -> Result<Cluster> {
    let options = cluster_options(data_dir, programs);
    tokio::select! {
        cluster = Cluster::start(&options) => Ok(cluster?),
        () = stop_signal()? => Err(anyhow!("interrupted")),
    }
}

/// Runs `work` on a database that is deleted afterwards. It is never the one that `DATABASE_URL` names.
pub async fn with_throwaway_database<T>(work: impl AsyncFnOnce(&Cluster, Store) -> Result<T>) -> Result<T> {
    let folder = TempDir::with_prefix("rapt-data-").context("cannot make a temporary folder")?;
    let cluster = start_cluster(folder.path(), std::env::var_os("RAPT_POSTGRES_BIN").map(PathBuf::from)).await?;
    let outcome = async { work(&cluster, Store::open(cluster.connect_options()).await?).await }.await;
    cluster.stop().await;
    outcome
}
