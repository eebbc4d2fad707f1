//! The private Postgres: a cluster in the data folder, reached only through a Unix socket, with `fsync` on.

mod owner;
mod programs;

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tempfile::TempDir;
use tokio::net::UnixStream;
use tokio::process::Child;
use tokio::time::{sleep, timeout};

use owner::Owner;
pub use programs::{OLDEST_POSTGRES, Programs};

const SOCKET: &str = ".s.PGSQL.5432";
const PID_FILE: &str = "postmaster.pid";
const POLL: Duration = Duration::from_millis(10);
/// Recovery after a power cut can be slow.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The last two keep names and other values out of its log.
const SETTINGS: [&str; 6] = [
    "listen_addresses=",
    "port=5432",
    "fsync=on",
    "jit=off",
    "log_error_verbosity=terse",
    "log_min_error_statement=panic",
];

pub struct ClusterOptions {
    pub data_dir: PathBuf,
    /// The folder of `initdb` and `postgres`. Without it they are looked for.
    pub programs: Option<PathBuf>,
    /// Where downloaded programs are kept.
    pub downloads: PathBuf,
}

impl ClusterOptions {
    pub fn has_data(&self) -> bool {
        self.folder().exists()
    }

    /// The way in to the cluster, if it is running.
    pub async fn running_url(&self) -> Option<String> {
        running(&self.folder()).await.map(|(_, socket_dir)| url(&socket_dir))
    }

    /// The programs that a start would use. None if it would download them.
    pub fn installed_programs(&self) -> Result<Option<Programs>, ClusterError> {
        let version = match fs::read_to_string(self.folder().join("PG_VERSION")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            text => {
                programs::major(&text.map_err(|cause| ClusterError::Folder { path: self.data_dir.clone(), cause })?)
            }
        };
        match (programs::find(self, version)?, version) {
            (Some(programs), Some(cluster)) if cluster != programs.major => {
                Err(ClusterError::OtherVersion { path: self.folder(), cluster, programs: programs.major })
            }
            (programs, _) => Ok(programs),
        }
    }

    fn folder(&self) -> PathBuf {
        self.data_dir.join("postgres")
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("cannot use the data folder {}: {cause}; choose another with --data-dir", path.display())]
    Folder { path: PathBuf, cause: io::Error },
    #[error("another rapt is using the data folder {}; stop it, or choose another with --data-dir", .0.display())]
    InUse(PathBuf),
    #[error(
        "Postgres was not found ({0}); install it (`apt install postgresql`, `brew install postgresql@17`) or set DATABASE_URL"
    )]
    NoPrograms(String),
    #[error(
        "the database in {} is of Postgres {cluster}, but the programs are of {programs}; \
         install Postgres {cluster}, or upgrade the folder with pg_upgrade. It was not touched", path.display()
    )]
    OtherVersion { path: PathBuf, cluster: u32, programs: u32 },
    #[error("Postgres did not start: {0}")]
    Failed(String),
}

pub struct Cluster {
    postgres: Child,
    launcher: Launcher,
    _lock: File,
}

struct Launcher {
    owner: Owner,
    programs: PathBuf,
    folder: PathBuf,
    log: File,
    socket_dir: TempDir,
}

impl Launcher {
    fn new(owner: Owner, programs: PathBuf, folder: PathBuf, log: &Path) -> io::Result<Self> {
        // Not in the data folder or TMPDIR: a socket's path has room for only about 100 bytes.
        let private = Permissions::from_mode(0o700);
        let socket_dir =
            tempfile::Builder::new().prefix(&socket_prefix(&folder)?).permissions(private).tempdir_in("/tmp")?;
        owner.take_over(socket_dir.path())?;
        Ok(Self { owner, programs, folder, log: File::create(log)?, socket_dir })
    }

    fn launch(&self) -> io::Result<Child> {
        let (mut command, _folder) = self.owner.command(&self.programs.join("postgres"), &self.folder)?;
        command.arg("-k").arg(self.socket_dir.path()).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        // In a group of its own, so that Ctrl-C leaves it up until the last readings are saved.
        command.process_group(0).stdout(Stdio::null()).stderr(self.log.try_clone()?).spawn()
    }
}

impl Cluster {
    pub async fn start(options: &ClusterOptions) -> Result<Self, ClusterError> {
        let in_folder = |cause| ClusterError::Folder { path: options.data_dir.clone(), cause };
        let data_dir = std::path::absolute(&options.data_dir).map_err(in_folder)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&data_dir).map_err(in_folder)?;
        let lock = File::create(data_dir.join("lock")).map_err(in_folder)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(ClusterError::InUse(data_dir)),
            other => other.map_err(|error| in_folder(error.into()))?,
        }

        let folder = data_dir.join("postgres");
        let programs = match options.installed_programs()? {
            Some(programs) => programs,
            None => programs::fetch(options).await?,
        };

        let failed = |error: io::Error| ClusterError::Failed(error.to_string());
        let owner = Owner::of(&folder).map_err(failed)?;
        let log = data_dir.join("postgres.log");
        match folder.join("PG_VERSION").exists() {
            false => create(&owner, &programs.folder, &folder).await.map_err(failed)?,
            true => stop_leftover(&folder).await.map_err(failed)?,
        }
        let launcher = Launcher::new(owner, programs.folder, folder, &log).map_err(failed)?;
        let mut cluster = Self { postgres: launcher.launch().map_err(failed)?, launcher, _lock: lock };
        match timeout(LONGEST_WAIT, cluster.become_ready()).await {
            Ok(Ok(())) => Ok(cluster),
            _ => Err(ClusterError::Failed(format!(
                "{} (more in {})",
                last_line(&fs::read(&log).unwrap_or_default()),
                log.display()
            ))),
        }
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        self.url().parse().expect("the socket's path is plain")
    }

    pub fn url(&self) -> String {
        url(self.launcher.socket_dir.path())
    }

    /// Starts Postgres again whenever it dies. Never returns.
    pub async fn keep_running(&mut self) {
        loop {
            let _ = self.postgres.wait().await;
            tracing::error!("the private Postgres stopped, and is being started again");
            sleep(Duration::from_secs(2)).await;
            match self.launcher.launch() {
                Ok(postgres) => self.postgres = postgres,
                Err(error) => tracing::error!(%error, "it could not be started"),
            }
        }
    }

    /// Waits for its last checkpoint, so that the next start needs no recovery.
    pub async fn stop(mut self) {
        self.ask_to_stop();
        let _ = self.postgres.wait().await;
    }

    fn ask_to_stop(&self) {
        if let Some(pid) = self.postgres.id() {
            let _ = kill(Pid::from_raw(pid as i32), Signal::SIGINT);
        }
    }

    async fn become_ready(&mut self) -> sqlx::Result<()> {
        let mut connection = loop {
            match self.connect_options().database("postgres").connect().await {
                Ok(connection) => break connection,
                Err(error) if self.postgres.try_wait()?.is_some() => return Err(error),
                Err(_) => sleep(POLL).await,
            }
        };
        let exists = sqlx::query!("SELECT datname FROM pg_database WHERE datname = 'rapt'");
        if exists.fetch_optional(&mut connection).await?.is_none() {
            sqlx::raw_sql("CREATE DATABASE rapt").execute(&mut connection).await?;
        }
        connection.close().await
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.ask_to_stop();
    }
}

/// Builds it under another name, so that an interrupted first start leaves no half-made cluster.
async fn create(owner: &Owner, programs: &Path, folder: &Path) -> io::Result<()> {
    let draft = folder.with_extension("new");
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    DirBuilder::new().mode(0o700).create(&draft)?;
    owner.take_over(&draft)?;
    let (mut command, _folder) = owner.command(&programs.join("initdb"), &draft)?;
    let settings = ["--username=rapt", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C"];
    let output = command.args(settings).output().await?;
    if !output.status.success() {
        return Err(io::Error::other(last_line(&output.stderr)));
    }
    fs::rename(draft, folder)
}

fn url(socket_dir: &Path) -> String {
    format!("postgres://rapt@localhost:5432/rapt?sslmode=disable&host={}", socket_dir.display())
}

/// The cluster's process and its socket's folder. A process id alone may by now be another program's, so it is believed
/// only if the socket beside it answers.
async fn running(folder: &Path) -> Option<(Pid, PathBuf)> {
    let text = fs::read_to_string(folder.join(PID_FILE)).ok()?;
    let lines: Vec<&str> = text.lines().collect();
    let (Ok(pid @ 2..), socket_dir) = (lines.first()?.parse(), lines.get(4)?) else { return None };
    // A copy of a running cluster's folder names the original's socket too.
    let is_ours = socket_dir.starts_with(&format!("/tmp/{}", socket_prefix(folder).ok()?));
    let answers = is_ours && UnixStream::connect(Path::new(socket_dir).join(SOCKET)).await.is_ok();
    answers.then(|| (Pid::from_raw(pid), socket_dir.into()))
}

/// Stops the Postgres of a rapt that was killed.
async fn stop_leftover(folder: &Path) -> io::Result<()> {
    if let Some((pid, socket_dir)) = running(folder).await {
        tracing::info!("stopping the Postgres that an earlier run left behind");
        kill(pid, Signal::SIGINT)?;
        let gone = async {
            while folder.join(PID_FILE).exists() {
                sleep(POLL).await;
            }
        };
        timeout(LONGEST_WAIT, gone).await?;
        let _ = fs::remove_dir(socket_dir);
    }
    Ok(())
}

fn socket_prefix(folder: &Path) -> io::Result<String> {
    Ok(format!("rapt-{}-", fs::metadata(folder)?.ino()))
}

fn last_line(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    let cause = text.lines().rfind(|line| line.contains("FATAL") || line.contains("error"));
    cause.or(text.lines().last()).unwrap_or("it gave no reason").to_owned()
}
