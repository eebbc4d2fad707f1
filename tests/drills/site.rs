//! A school's installation: Postgres, servers, NATS if there are several, and a plain load balancer.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rapt_client::ServerProcess;
use rapt_store::{Cluster, ClusterOptions};
use sqlx::ConnectOptions;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};

use super::until;
use crate::support::*;

type Backends = Arc<Mutex<Vec<Option<String>>>>;
type Launch = Box<dyn Fn() -> Command>;

pub fn rapt() -> Command {
    Command::new(binary())
}

pub fn binary() -> String {
    std::env::var("RAPT_BIN").unwrap_or(env!("CARGO_BIN_EXE_rapt").into())
}

/// Ends when dropped, so that a failing drill leaves nothing running.
pub struct Nats {
    process: Child,
    pub port: String,
}

impl Nats {
    /// Port -1 is any.
    pub fn start(port: &str) -> Self {
        // Debian keeps it off an ordinary user's PATH.
        let mut command = Command::new("nats-server");
        command.env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin").stderr(Stdio::piped());
        command.args(["--addr", "127.0.0.1", "--port", port, "--user", "rapt", "--pass", "p@ss"]);
        let mut process = command.spawn().expect("nats-server is installed");
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let listening = log.find(|line| line.contains("Listening for client connections")).expect("it starts");
        std::thread::spawn(move || log.count());
        Self { process, port: listening.rsplit(':').next().unwrap().into() }
    }

    pub fn pid(&self) -> i32 {
        self.process.id() as i32
    }

    pub fn url(&self) -> String {
        format!("nats://rapt:p%40ss@127.0.0.1:{}", self.port)
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// A Postgres that a drill may harm.
pub struct OwnPostgres {
    pub cluster: Cluster,
    folder: TempDir,
}

impl OwnPostgres {
    pub async fn start(parent: &Path) -> Self {
        let folder = tempfile::tempdir_in(parent).unwrap();
        let downloads = env!("CARGO_TARGET_TMPDIR").into();
        let options = ClusterOptions { data_dir: folder.path().into(), programs: None, downloads };
        Self { cluster: Cluster::start(&options).await.unwrap(), folder }
    }

    /// It quits at once, with no checkpoint, as in a crash.
    pub fn crash(&self) {
        let pid_file = std::fs::read_to_string(self.folder.path().join("postgres/postmaster.pid")).unwrap();
        kill(Pid::from_raw(pid_file.lines().next().unwrap().parse().unwrap()), Signal::SIGQUIT).unwrap();
    }

    pub async fn kept_running_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        tokio::select! {
            result = work => result,
            () = self.cluster.keep_running() => unreachable!(),
        }
    }

    pub async fn stop(self) {
        self.cluster.stop().await;
    }
}

pub struct Site {
    servers: Vec<Option<ServerProcess>>,
    backends: Backends,
    launch: Launch,
    pub nats: Option<Nats>,
    /// Signed in, by way of the load balancer.
    pub admin: Api,
    pub class: Class,
    pub lesson: Lesson,
    pub db: Database,
}

impl Site {
    pub async fn new(servers: usize) -> Self {
        Self::with(Database::new().await, servers, rapt).await
    }

    /// `launch` gives the command up to and including the binary.
    pub async fn with(db: Database, count: usize, launch: impl Fn() -> Command + 'static) -> Self {
        let nats = (count > 1).then(|| Nats::start("-1"));
        let (database_url, nats_url) = (db.through_link.to_url_lossy(), nats.as_ref().map(Nats::url));
        let launch: Launch = Box::new(move || {
            let mut command = launch();
            command.args(["--listen", "127.0.0.1:0"]);
            command.env("DATABASE_URL", database_url.as_str()).env("NATS_URL", nats_url.as_deref().unwrap_or(""));
            command
        });
        let (backends, listener) = (Backends::default(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let api = Api::new(&format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(balance(listener, backends.clone()));

        let mut servers: Vec<_> = (0..count).map(|number| Some(start(&launch, &backends, number))).collect();
        // The last one's link, though the request goes to the first.
        let link = servers[count - 1].as_mut().unwrap().next_link().unwrap();
        let admin = api.set_up(&link, Mode::Full, PASSWORD).await.unwrap();
        admin.send::<Value>(Method::PUT, "/api/school/settings", json!({ "window_seconds": 6 })).await.unwrap();
        let class = admin.add_class("Physics").await.unwrap();
        let lesson = admin.start_lesson(&class, "Forces").await.unwrap();
        Self { servers, backends, launch, nats, admin, class, lesson, db }
    }

    /// The admin, talking to one server past the load balancer.
    pub fn direct(&self, number: usize) -> Api {
        let mut api = self.admin.clone();
        api.origin = format!("http://{}", self.backends.lock().unwrap()[number].as_ref().unwrap());
        api
    }

    pub fn pid(&self, number: usize) -> Pid {
        Pid::from_raw(self.servers[number].as_ref().unwrap().pid() as i32)
    }

    pub fn end(&mut self, number: usize, signal: Signal) {
        let status = self.servers[number].take().unwrap().end_with(signal).unwrap();
        self.backends.lock().unwrap()[number] = None;
        assert_eq!(status.success(), signal != Signal::SIGKILL);
    }

    pub fn start_again(&mut self, number: usize) {
        self.servers[number] = Some(start(&self.launch, &self.backends, number));
    }

    pub async fn report(&self) -> rapt_client::Result<Report> {
        self.admin.get(&format!("/api/lessons/{}/report", self.lesson.id)).await
    }

    /// Lets the lesson run for this long, and waits until that time is saved.
    pub async fn play_on(&self, time: Duration) {
        let age = (chrono::Utc::now() - self.lesson.started_at).to_std().unwrap();
        tokio::time::sleep(time).await;
        let recent = format!("summaries WHERE period >= {}", (age + time).as_secs() / 5 - 1);
        until("summaries are saved", async || self.db.count(&recent).await > 0).await;
    }

    /// Of the processes that now serve this database.
    pub async fn postgres_cpu_ms(&self) -> f64 {
        let backends = sqlx::query_scalar("SELECT pid FROM pg_stat_activity WHERE datname = current_database()");
        cpu_ms(&backends.fetch_all(&self.db.pool).await.unwrap())
    }

    pub fn peak_memory_mb(&self, number: usize) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid(number))).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1000
    }
}

pub fn cpu_ms(processes: &[i32]) -> f64 {
    let (mut system, wanted) = (System::new().unwrap(), ProcessRefreshKind::nothing().with_cpu().without_tasks());
    let processes: Vec<_> = processes.iter().map(|pid| sysinfo::Pid::from_u32(*pid as u32)).collect();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&processes), true, wanted);
    system.processes().values().map(|process| process.accumulated_cpu_time() as f64).sum()
}

fn start(launch: &Launch, backends: &Backends, number: usize) -> ServerProcess {
    let server = ServerProcess::start(&mut launch()).unwrap();
    let mut backends = backends.lock().unwrap();
    let count = backends.len().max(number + 1);
    backends.resize(count, None);
    backends[number] = Some(server.url.trim_start_matches("http://").trim_end_matches('/').into());
    server
}

/// Takes the servers in turn, and passes over one that refuses. It knows nothing of students or lessons.
async fn balance(listener: TcpListener, backends: Backends) {
    for turn in 0..usize::MAX {
        let (mut client, _) = listener.accept().await.unwrap();
        let backends: Vec<String> = backends.lock().unwrap().iter().flatten().cloned().collect();
        tokio::spawn(async move {
            for backend in backends.iter().cycle().skip(turn % backends.len().max(1)).take(backends.len()) {
                if let Ok(mut server) = TcpStream::connect(backend).await {
                    let _ = (client.set_nodelay(true), server.set_nodelay(true));
                    let _ = tokio::io::copy_bidirectional(&mut client, &mut server).await;
                    return;
                }
            }
        });
    }
}
