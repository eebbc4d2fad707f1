//! Routes, sockets, sign-in, background jobs and the embedded pages.

#[macro_use]
mod route_table;

mod admin;
mod app;
mod auth;
mod classroom;
mod config;
mod error;
mod files;
mod forwarded;
mod guard;
mod input;
mod jobs;
mod limiter;
mod listener;
#[cfg(test)]
mod openapi;
mod outbound;
mod pages;
mod passwords;
mod problems;
mod routes;
mod secrets;
mod sign_on;
mod sockets;
mod standby;
mod studies;
mod tls;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rapt_live::Bus;
use rapt_store::Store;
use rapt_vision::Models;
use tokio::net::TcpListener;
use url::Url;

pub use admin::reset_link;
use app::App;
pub use config::{Config, FrameLimits, Limits, threads};
pub use listener::listen;
pub use problems::{FitFailure, evaluate_log, fit_outcome_models, store_sample_problems};
pub use studies::reports as study_reports;
pub use tls::{Certificate, TlsError};

const FINISHING_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rapt_store::Error),
    #[error(transparent)]
    Vision(#[from] rapt_vision::Error),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Server {
    app: Arc<App>,
    setup_link: Option<Url>,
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
        let app = App::start(listener.local_addr()?, config, store, bus, models).await?;
        let setup_token = app.tickets.setup_token();
        jobs::start(&app).await?;
        problems::start(&app);
        let setup_link = app.store.school().await?.is_none().then(|| app.link(&format!("/setup#{setup_token}")));
        let server = Self { app: app.clone(), setup_link };
        let tls = match app.config.certificate.clone() {
            Some(certificate) => Some(certificate.follow(&app).await?),
            None => None,
        };
        listener::serve(&app, listener, routes::router(app.clone()), tls);
        Ok(server)
    }

    /// Prometheus metrics have a listener of their own, so that they are never public.
    pub fn serve_metrics(&self, listener: TcpListener) {
        listener::serve(&self.app, listener, routes::metrics(self.app.clone()), None);
    }

    pub fn url(&self) -> &Url {
        &self.app.url
    }

    /// Works once. None if the school was set up before this start.
    pub fn setup_link(&self) -> Option<&Url> {
        self.setup_link.as_ref()
    }

    /// Goes on serving, but says that it is not ready, for as long as a load balancer needs to notice.
    pub async fn drain(&self) {
        self.app.draining.cancel();
        tokio::time::sleep(Duration::from_secs(self.app.config.drain_seconds)).await;
    }

    /// Asks pages to reconnect, and saves what is waiting. Lessons stay open for the next start.
    pub async fn stop(self) {
        self.app.stopping.cancel();
        self.app.tasks.close();
        let _ = tokio::time::timeout(FINISHING_TIME, self.app.tasks.wait()).await;
        if self.app.recorder.flush().await.is_err() {
            tracing::error!(records = self.app.recorder.waiting(), "stopped with readings unsaved");
        } else if self.app.audit.flush(&self.app.store).await.is_err() {
            tracing::error!("stopped with entries of the audit log unsaved");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.app.stopping.cancel();
    }
}
