//! The composition root: makes the shared parts, gives each area those that it needs, and joins their routes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Router, middleware};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use rapt_live::Bus;
use rapt_protocol::ErrorCode;
use rapt_store::Store;
use rapt_vision::Models;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::timeout::RequestBodyTimeoutLayer;
use url::Url;

use crate::admin::{self, Administration};
use crate::classroom::{self, Classroom};
use crate::operations::{self, Operations};
use crate::problems::{self, Problems, xapi};
use crate::shared::audit::{self, Audit};
use crate::shared::auth::Auth;
use crate::shared::config::Config;
use crate::shared::error::Failure;
use crate::shared::guard::{Guard, guard};
use crate::shared::jobs::{FINISHING_TIME, Jobs};
use crate::shared::live::Live;
use crate::shared::outbound::Outbound;
use crate::shared::secrets::{self, TicketKey};
use crate::shared::site::Site;
use crate::shared::tls::TlsError;
use crate::shared::{listener, pages};
use crate::sign_on::{self, SignOn};
use crate::sockets::{self, Sockets};
use crate::studies::{self, Studies};

const BODY_TIME: Duration = Duration::from_secs(15);
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rapt_store::Error),
    #[error(transparent)]
    Vision(#[from] rapt_vision::Error),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The shared parts.
#[derive(Clone)]
struct App {
    store: Store,
    site: Site,
    live: Live,
    auth: Auth,
    jobs: Jobs,
    audit: Arc<Audit>,
    outbound: Arc<Outbound>,
    tickets: Arc<TicketKey>,
    draining: CancellationToken,
}

impl App {
    /// Starts each area's jobs, and returns all their routes.
    async fn start_areas(&self, models: &Models) -> rapt_store::Result<Router> {
        let Self { store, site, live, auth, jobs, .. } = self.clone();
        let classroom = Classroom { store, site, live, auth, jobs };
        classroom::start_jobs(&classroom).await?;

        let Self { store, site, live, auth, audit, tickets, .. } = self.clone();
        let admin =
            Administration { store, site, live, auth, audit, setup_token: secrets::hash(&tickets.setup_token()) };
        admin::start_jobs(&admin, &self.jobs);

        let Self { store, site, live, auth, jobs, outbound, .. } = self.clone();
        let problems = Problems::new(store, site, live, auth, jobs, outbound);
        problems::start_jobs(&problems);

        let Self { store, site, live, auth, audit, .. } = self.clone();
        let studies = Studies::new(store, site, live, auth, audit, models);
        studies::start_jobs(&studies, &self.jobs);

        let Self { store, site, live, auth, jobs, tickets, .. } = self.clone();
        let sockets = Sockets { store, site, live, auth, jobs, tickets, open_secrets: Arc::default() };
        sockets::start_jobs(&sockets);

        let Self { store, site, auth, outbound, draining, .. } = self.clone();
        let operations = Operations { store: store.clone(), draining };
        let sign_on = SignOn { store, site, auth, outbound, key_sets: Arc::default() };

        let xapi = xapi::routes().route_layer(middleware::from_fn(xapi::speak_xapi));
        Ok(Router::new()
            .merge(admin::routes().with_state(admin))
            .merge(classroom::routes().with_state(classroom))
            .merge(operations::routes().with_state(operations))
            .merge(problems::routes().merge(xapi).with_state(problems))
            .merge(sign_on::routes_and_pages().with_state(sign_on))
            .merge(sockets::routes().with_state(sockets))
            .merge(studies::routes().with_state(studies)))
    }

    /// Adds the pages, and what holds for every request.
    fn wrap(&self, routes: Router) -> Router {
        let worth_compressing =
            SizeAbove::new(1024).and(NotForContentType::const_new("font/")).and(NotForContentType::SSE);
        let rules = Guard { site: self.site.clone(), jobs: self.jobs.clone(), open_paths: &sign_on::OPEN_PATHS };
        routes
            .route_layer(middleware::from_fn_with_state(self.audit.clone(), audit::record))
            .method_not_allowed_fallback(async || {
                Failure::new(ErrorCode::MethodNotAllowed, "This address does not take that method.")
            })
            .fallback(pages::serve)
            .layer(DefaultBodyLimit::max(self.site.config.limits.max_body_bytes))
            .layer(RequestBodyTimeoutLayer::new(BODY_TIME))
            .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)).compress_when(worth_compressing))
            .layer(middleware::from_fn_with_state(rules, guard))
    }

    fn start_saving(&self, registry: &mut Registry) {
        let (recorder, unsaved) = (self.live.recorder.clone(), Gauge::<i64>::default());
        registry.register("unsaved_rows", "Summaries and flags that wait for the database", unsaved.clone());
        self.jobs.repeat(&(recorder, unsaved), "saving", SAVE_INTERVAL, |(recorder, unsaved)| async move {
            let outcome = recorder.flush().await;
            unsaved.set(recorder.waiting() as i64);
            outcome
        });
    }
}

pub struct Server {
    app: App,
    registry: Arc<Registry>,
    setup_link: Option<Url>,
    _stop_on_drop: DropGuard,
}

impl Server {
    /// It is serving when this returns, with the lessons that were running taken up again.
    pub async fn start(
        listener: TcpListener,
        config: Config,
        store: Store,
        bus: Arc<dyn Bus>,
        models: &Models,
    ) -> Result<Self, Error> {
        let (site, jobs) = (Site::new(config, listener.local_addr()?)?, Jobs::default());
        let (_stop_on_drop, mut registry) = (jobs.stopping.clone().drop_guard(), Registry::with_prefix("rapt"));
        let tickets = Arc::new(TicketKey::new(&store.ticket_key(&secrets::random::<32>()).await?));
        let live = Live::start(&site.config, store.clone(), bus, models, &jobs, &mut registry)?;
        let (auth, (audit, outbound, draining)) = (Auth::new(store.clone(), site.clone()), Default::default());
        let app = App { store, site, live, auth, jobs, audit, outbound, tickets, draining };

        let router = app.wrap(app.start_areas(models).await?);
        app.start_saving(&mut registry);
        app.jobs.stand_for_election(&app.store);
        let needs_setup = app.store.school().await?.is_none();
        let setup_link = needs_setup.then(|| app.site.link(&format!("/setup#{}", app.tickets.setup_token())));
        let tls = match app.site.config.certificate.clone() {
            Some(certificate) => Some(certificate.follow(&app.jobs).await?),
            None => None,
        };
        listener::serve(&app.jobs, listener, router, tls);
        Ok(Self { app, registry: Arc::new(registry), setup_link, _stop_on_drop })
    }

    /// Prometheus metrics have a listener of their own, so that they are never public.
    pub fn serve_metrics(&self, listener: TcpListener) {
        let router = Router::new().route("/metrics", get(operations::metrics)).with_state(self.registry.clone());
        listener::serve(&self.app.jobs, listener, router, None);
    }

    pub fn url(&self) -> &Url {
        &self.app.site.url
    }

    /// Works once. None if the school was set up before this start.
    pub fn setup_link(&self) -> Option<&Url> {
        self.setup_link.as_ref()
    }

    /// Goes on serving, but says that it is not ready, for as long as a load balancer needs to notice.
    pub async fn drain(&self) {
        self.app.draining.cancel();
        tokio::time::sleep(Duration::from_secs(self.app.site.config.drain_seconds)).await;
    }

    /// Asks pages to reconnect, and saves what is waiting. Lessons stay open for the next start.
    pub async fn stop(self) {
        let App { store, live, jobs, audit, .. } = &self.app;
        jobs.stopping.cancel();
        jobs.tasks.close();
        let _ = tokio::time::timeout(FINISHING_TIME, jobs.tasks.wait()).await;
        if live.recorder.flush().await.is_err() {
            tracing::error!(records = live.recorder.waiting(), "stopped with readings unsaved");
        } else if audit.flush(store).await.is_err() {
            tracing::error!("stopped with entries of the audit log unsaved");
        }
    }
}
