//! What every handler and job shares.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use rapt_live::{Bus, Event, Journal, Node};
use rapt_protocol::{LessonState, Record, Saving, StudentId};
use rapt_store::{Recorder, Store, TokenHash};
use rapt_vision::Models;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use url::Url;

use crate::admin::audit::Audit;
use crate::classroom::OpenSecrets;
use crate::limiter::Limiters;
use crate::outbound::Outbound;
use crate::passwords::Passwords;
use crate::problems::Problems;
use crate::secrets::{self, TicketKey};
use crate::sign_on::KeySets;
use crate::standby::Standby;
use crate::studies::Studies;
use crate::{Config, Error};

pub(crate) type Shared = axum::extract::State<Arc<App>>;

pub(crate) struct App {
    pub config: Config,
    pub url: Url,
    pub store: Store,
    pub recorder: Arc<Recorder>,
    pub live: Arc<Node>,
    pub audit: Audit,
    pub passwords: Passwords,
    pub limiters: Limiters,
    pub standby: Standby,
    pub open_secrets: OpenSecrets,
    pub outbound: Outbound,
    pub key_sets: KeySets,
    pub problems: Problems,
    /// Whether this is the server that runs the jobs that must not run twice.
    pub leads: watch::Sender<bool>,
    pub studies: Studies,
    pub tickets: TicketKey,
    pub setup_token: TokenHash,
    pub registry: Registry,
    pub unsaved_rows: Gauge,
    pub draining: CancellationToken,
    pub stopping: CancellationToken,
    pub tasks: TaskTracker,
}

impl App {
    pub async fn start(
        mut address: SocketAddr,
        config: Config,
        store: Store,
        bus: Arc<dyn Bus>,
        models: &Models,
    ) -> Result<Arc<Self>, Error> {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let local_url = || Url::parse(&format!("http://{address}")).map_err(std::io::Error::other);
        let (mut registry, unsaved_rows) = (Registry::with_prefix("rapt"), Gauge::default());
        registry.register("unsaved_rows", "Summaries and flags that wait for the database", unsaved_rows.clone());
        let recorder = Arc::new(Recorder::new(store.clone(), config.limits.write_buffer_rows));
        let tickets = TicketKey::new(&store.ticket_key(&secrets::random::<32>()).await?);
        let (live, running) =
            Node::start(config.live(), models, bus, Arc::new(Saved(recorder.clone())), &mut registry)?;
        let app = Arc::new(Self {
            url: config.public_url.clone().map_or_else(local_url, Ok)?,
            limiters: Limiters::new(&config.limits),
            config,
            store,
            recorder,
            live,
            audit: Audit::default(),
            passwords: Passwords::default(),
            open_secrets: OpenSecrets::default(),
            standby: Standby::default(),
            outbound: Outbound::default(),
            key_sets: KeySets::default(),
            problems: Problems::default(),
            leads: watch::Sender::new(false),
            setup_token: secrets::hash(&tickets.setup_token()),
            studies: Studies::new(models),
            tickets,
            registry,
            unsaved_rows,
            draining: CancellationToken::new(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        app.spawn(running);
        Ok(app)
    }

    /// Runs until it is done or the server stops.
    pub fn spawn(&self, job: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(job));
    }

    pub fn link(&self, path: &str) -> Url {
        self.url.join(path).expect("our own paths are valid")
    }

    pub fn announce_lessons(&self, states: impl IntoIterator<Item = LessonState>) {
        states.into_iter().for_each(|state| self.live.announce(Event::Lesson(state)));
    }

    pub async fn erase_student(&self, student: StudentId) -> rapt_store::Result<()> {
        self.store.erase_student(student).await?;
        self.live.announce(Event::Erased(vec![student]));
        Ok(())
    }
}

struct Saved(Arc<Recorder>);

impl Journal for Saved {
    fn record(&self, record: Record) {
        self.0.push(record);
    }

    fn forget_students(&self, students: &[StudentId]) {
        self.0.forget_students(students);
    }

    fn forget_expression(&self) {
        self.0.forget_expression();
    }

    fn saving(&self) -> Saving {
        self.0.saving()
    }
}
