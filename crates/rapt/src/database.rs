//! Which Postgres a command works on.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use rapt_store::{Cluster, ClusterOptions, PgConnectOptions, Store};

use crate::service;

#[derive(Args)]
pub struct Database {
    /// A TOML file of settings, named as these flags are
    #[arg(long = "config", env = "RAPT_CONFIG", value_name = "FILE")]
    config_file: Option<PathBuf>,
    /// Where the private Postgres keeps its data
    #[arg(long, env = "RAPT_DATA_DIR", value_name = "DIR", default_value_os_t = service::default_data_dir())]
    pub data_dir: PathBuf,
    /// A Postgres to use in place of the private one
    #[arg(long, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The folder of `initdb` and `postgres` [default: looked for, or else downloaded]
    #[arg(long, env = "RAPT_POSTGRES_BIN", value_name = "DIR")]
    pub postgres_bin: Option<PathBuf>,
}

impl Database {
    /// None for the private one.
    pub fn external_url(&self) -> Option<&str> {
        self.database_url.as_deref().filter(|url| !url.is_empty())
    }

    pub fn cluster_options(&self) -> ClusterOptions {
        service::cluster_options(&self.data_dir, self.postgres_bin.clone())
    }

    pub async fn start_private(&self) -> Result<Cluster> {
        service::start_cluster(&self.data_dir, self.postgres_bin.clone()).await
    }

    /// For a command that may run beside the server. A private Postgres that it has to start is stopped again.
    pub async fn with_school<T>(&self, work: impl AsyncFnOnce(&Store) -> T) -> Result<T> {
        let (private, is_private) = (self.cluster_options(), self.external_url().is_none());
        ensure!(!is_private || private.has_data(), "there is no school in {}", self.data_dir.display());
        let (cluster, store) = match private.running_url().await.filter(|_| is_private) {
            Some(url) => (None, Store::open(connect_options(&url)?).await?),
            None => self.open().await?,
        };
        let outcome = work(&store).await;
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        Ok(outcome)
    }

    /// Starts the private one if that is the one, and brings the schema up to date.
    pub async fn open(&self) -> Result<(Option<Cluster>, Store)> {
        let Some(url) = self.external_url() else {
            let cluster = self.start_private().await?;
            let store = Store::open(cluster.connect_options()).await?;
            return Ok((Some(cluster), store));
        };
        Ok((None, Store::open(connect_options(url)?).await.map_err(unusable)?))
    }
}

/// No message holds the URL, which may hold a password.
pub fn connect_options(url: &str) -> Result<PgConnectOptions> {
    let options = url.parse().ok().filter(|_| url.starts_with("postgres"));
    options.context("DATABASE_URL must look like postgres://user:password@host/database")
}

pub fn unusable(error: rapt_store::Error) -> anyhow::Error {
    anyhow!(
        "cannot use the Postgres that DATABASE_URL names ({error}); start or correct it, or unset DATABASE_URL to run a private one"
    )
}
