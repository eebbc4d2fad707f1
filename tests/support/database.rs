//! A database for each test, in one shared Postgres, behind a link that can be cut.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread::JoinHandle;

use rapt_store::{Cluster, ClusterOptions, PgConnectOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, PgPool};
use tokio::net::{TcpListener, UnixStream};
use tokio::sync::watch;

/// Runs while any test holds it, on a thread of its own because each test has its own runtime.
struct Postgres {
    options: PgConnectOptions,
    running: Option<(mpsc::SyncSender<()>, JoinHandle<()>)>,
}

impl Postgres {
    fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Postgres>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap();
        let postgres = shared.upgrade().unwrap_or_else(|| Arc::new(Self::start()));
        *shared = Arc::downgrade(&postgres);
        postgres
    }

    fn start() -> Self {
        let ((started, options), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::sync_channel(1));
        let thread = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            let folder = tempfile::tempdir().unwrap();
            let downloads = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
            let settings = ClusterOptions { data_dir: folder.path().into(), programs: None, downloads };
            let cluster = runtime.block_on(Cluster::start(&settings)).unwrap();
            started.send(cluster.connect_options()).unwrap();
            let _ = stopped.recv();
            runtime.block_on(async {
                // Dropping them spares the last checkpoint from writing them to disk.
                let pool = PgPool::connect_lazy_with(cluster.connect_options());
                let drops =
                    "SELECT format('DROP DATABASE %I (FORCE)', datname) FROM pg_database WHERE datname ~ '^test'";
                for drop in sqlx::query_scalar::<_, String>(drops).fetch_all(&pool).await.unwrap() {
                    sqlx::raw_sql(AssertSqlSafe(drop)).execute(&pool).await.unwrap();
                }
                cluster.stop().await;
            });
        });
        Self { options: options.recv().unwrap(), running: Some((stop, thread)) }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

pub struct Database {
    /// The test's own way in, which is never cut.
    pub pool: PgPool,
    /// The server's way in.
    pub through_link: PgConnectOptions,
    link_is_up: watch::Sender<bool>,
    _postgres: Option<Arc<Postgres>>,
}

impl Database {
    pub async fn new() -> Self {
        let postgres = Postgres::shared();
        Self::create(postgres.options.clone(), Some(postgres)).await
    }

    /// For a test that harms Postgres itself.
    pub async fn in_cluster(cluster: &Cluster) -> Self {
        Self::create(cluster.connect_options(), None).await
    }

    async fn create(options: PgConnectOptions, postgres: Option<Arc<Postgres>>) -> Self {
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        let mut connection = options.connect().await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut connection).await.unwrap();

        let (listener, link_is_up) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), watch::Sender::new(true));
        let url = format!("postgres://rapt@{}/{name}?sslmode=disable", listener.local_addr().unwrap());
        tokio::spawn(relay(listener, options.get_socket().unwrap().join(".s.PGSQL.5432"), link_is_up.subscribe()));
        let pool = PgPool::connect_lazy_with(options.database(&name));
        Self { pool, through_link: url.parse().unwrap(), link_is_up, _postgres: postgres }
    }

    pub fn set_reachable(&self, reachable: bool) {
        self.link_is_up.send_replace(reachable);
    }

    pub async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await.unwrap();
    }

    /// `rows` is what follows `FROM`.
    pub async fn count(&self, rows: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}"))).fetch_one(&self.pool).await.unwrap()
    }

    /// Each table's name, and its rows as JSON without the columns that are null.
    pub async fn dump(&self) -> Vec<(String, String)> {
        let tables = "SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace
                      AND relkind IN ('r', 'p', 'm') AND NOT relispartition AND relname !~ '^_sqlx' ORDER BY 1";
        let mut dump = Vec::new();
        for table in sqlx::query_scalar::<_, String>(tables).fetch_all(&self.pool).await.unwrap() {
            let rows = format!("SELECT jsonb_strip_nulls(coalesce(jsonb_agg(t), '[]'))::text FROM {table} t");
            dump.push((table, sqlx::query_scalar(AssertSqlSafe(rows)).fetch_one(&self.pool).await.unwrap()));
        }
        dump
    }

    /// Each student's totals are the sum of their summaries, and the class's the sum of the students'.
    pub async fn assert_totals_are_exact(&self) {
        let columns = ["screen_ms", "paper_ms", "wandering_ms", "eyes_closed_ms", "absent_ms", "unknown_ms"];
        let columns = columns.iter().chain(&["engaged_sum", "score_ms", "score_sum"]);
        for column in columns {
            for (whole, parts, key) in [
                ("attendances", "summaries", "(p.lesson_id, p.student_id) = (w.lesson_id, w.student_id)"),
                ("lessons", "attendances", "p.lesson_id = w.id"),
            ] {
                let sum = format!("(SELECT coalesce(sum({column}), 0) FROM {parts} p WHERE {key})");
                let wrong = self.count(&format!("{whole} w WHERE abs(coalesce({column}, 0) - {sum}) > 1e-6")).await;
                assert_eq!(wrong, 0, "{whole}.{column}");
            }
        }
    }
}

async fn relay(listener: TcpListener, socket: PathBuf, is_up: watch::Receiver<bool>) {
    while let Ok((mut server, _)) = listener.accept().await {
        let (Ok(mut postgres), mut is_up) = (UnixStream::connect(&socket).await, is_up.clone()) else { continue };
        server.set_nodelay(true).unwrap();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = is_up.wait_for(|is_up| !is_up) => {}
                _ = tokio::io::copy_bidirectional(&mut server, &mut postgres) => {}
            }
        });
    }
}
