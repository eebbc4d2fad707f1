//! `rapt serve`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use rapt_live::InProcessBus;
use rapt_server::{Config, Server};
use rapt_store::Store;
use rapt_vision::Models;

use crate::service;

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, env = "RAPT_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = service::address)]
    listen: SocketAddr,
    /// Where the private Postgres keeps its data
    #[arg(long, env = "RAPT_DATA_DIR", value_name = "DIR", default_value_os_t = service::default_data_dir())]
    data_dir: PathBuf,
    /// A Postgres to use in place of the private one
    #[arg(long, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The folder of `initdb` and `postgres` [default: looked for, or else downloaded]
    #[arg(long, env = "RAPT_POSTGRES_BIN", value_name = "DIR")]
    postgres_bin: Option<PathBuf>,
    /// Serves Prometheus metrics at /metrics on this address
    #[arg(long, env = "RAPT_METRICS_LISTEN", value_name = "ADDR", value_parser = service::address)]
    metrics_listen: Option<SocketAddr>,
    /// A folder of models to use in place of the embedded ones
    #[arg(long, env = "RAPT_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,
    #[command(flatten)]
    config: Config,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let listener = service::listen(self.listen, "--listen")?;
        let metrics = self.metrics_listen.map(|address| service::listen(address, "--metrics-listen")).transpose()?;
        let stop = service::stop_signal()?;
        let models = tokio::task::spawn_blocking(move || Models::load(self.models.as_deref()));
        let (mut cluster, store) = match self.database_url.filter(|url| !url.is_empty()) {
            Some(url) => (None, open_external(&url).await?),
            None => {
                let cluster = service::start_cluster(&self.data_dir, self.postgres_bin).await?;
                let store = Store::open(cluster.connect_options()).await?;
                (Some(cluster), store)
            }
        };

        let server =
            Server::start(listener, self.config, store, Arc::new(InProcessBus::default()), &models.await??).await?;
        metrics.into_iter().for_each(|listener| server.serve_metrics(listener));
        println!("rapt is ready at {}", server.url());
        server.setup_link().inspect(|link| println!("Set up your school at {link}"));
        let is_local = matches!(server.url().host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        if server.url().scheme() != "https" && !(is_local && self.listen.ip().is_loopback()) {
            tracing::warn!(
                "browsers on other machines allow a camera only over HTTPS: put a proxy such as Caddy in front, \
                 and give its address with --public-url https://…"
            );
        }

        let supervise_postgres = async {
            match &mut cluster {
                Some(cluster) => cluster.keep_running().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = stop => tracing::info!("stopping"),
            () = supervise_postgres => {}
        }
        server.stop().await;
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        Ok(())
    }
}

/// No message holds the URL, which may hold a password.
async fn open_external(url: &str) -> Result<Store> {
    let options = url.parse().ok().filter(|_| url.starts_with("postgres"));
    let Some(options) = options else { bail!("DATABASE_URL must look like postgres://user:password@host/database") };
    Store::open(options).await.map_err(|error| {
        anyhow!("cannot use the Postgres that DATABASE_URL names ({error}); start or correct it, or unset DATABASE_URL to run a private one")
    })
}
