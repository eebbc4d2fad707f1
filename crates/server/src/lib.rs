//! Routes, sockets, sign-in, background jobs and the embedded pages.

mod admin;
mod app;
mod auth;
mod classroom;
mod config;
mod error;
mod guard;
mod input;
mod jobs;
mod limiter;
mod outbound;
mod pages;
mod passwords;
mod problems;
mod routes;
mod secrets;
mod sign_on;
mod sockets;
mod studies;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use rapt_live::Bus;
use rapt_store::Store;
use rapt_vision::Models;
use tokio::net::{TcpListener, TcpSocket};
use url::Url;

use app::App;
pub use config::{Config, FrameLimits, Limits};

/// Left to itself the kernel would queue megabytes, and so minutes of stale updates, for a slow dashboard.
const SEND_BUFFER: u32 = 128 << 10;
/// A whole school may connect at the bell.
const BACKLOG: u32 = 4096;
const DRAIN_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rapt_store::Error),
    #[error(transparent)]
    Vision(#[from] rapt_vision::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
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
        let setup_token = secrets::new_token();
        let app = App::start(listener.local_addr()?, config, store, bus, models, &setup_token).await?;
        jobs::start(&app).await?;
        let setup_link = app.store.school().await?.is_none().then(|| app.link(&format!("/setup#{setup_token}")));
        let server = Self { app, setup_link };
        server.serve(listener, routes::router(server.app.clone()));
        Ok(server)
    }

    /// Prometheus metrics have a listener of their own, so that they are never public.
    pub fn serve_metrics(&self, listener: TcpListener) {
        self.serve(listener, routes::metrics(self.app.clone()));
    }

    pub fn url(&self) -> &Url {
        &self.app.url
    }

    /// Works once. None if the school was set up before this start.
    pub fn setup_link(&self) -> Option<&Url> {
        self.setup_link.as_ref()
    }

    /// Asks pages to reconnect, and saves what is waiting. Lessons stay open for the next start.
    pub async fn stop(self) {
        self.app.stopping.cancel();
        self.app.tasks.close();
        let _ = tokio::time::timeout(DRAIN_TIME, self.app.tasks.wait()).await;
        if self.app.recorder.flush().await.is_err() {
            tracing::error!(records = self.app.recorder.waiting(), "stopped with readings unsaved");
        }
    }

    fn serve(&self, listener: TcpListener, router: Router) {
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let serving = axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>());
        self.app.tasks.spawn(serving.with_graceful_shutdown(self.app.stopping.clone().cancelled_owned()).into_future());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.app.stopping.cancel();
    }
}
