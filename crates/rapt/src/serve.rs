//! `rapt serve`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use rapt_live::{Bus, InProcessBus, NatsBus};
use rapt_server::{Certificate, Config, Server};
use rapt_vision::Models;
use url::{Host, Url};

use crate::database::Database;
use crate::service::{self, LogFormat};

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, env = "RAPT_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = service::address)]
    pub listen: SocketAddr,
    #[command(flatten)]
    pub database: Database,
    /// The NATS that joins this server to the others on its database. Several addresses take commas between
    #[arg(long, env = "NATS_URL", value_name = "URL", hide_env_values = true)]
    nats_url: Option<String>,
    /// Serves HTTPS with this certificate chain, in PEM. It is read again when it changes
    #[arg(long, env = "RAPT_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, env = "RAPT_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serves HTTPS with a certificate of its own making, kept in the data folder
    #[arg(long, env = "RAPT_TLS_SELF_SIGNED")]
    pub tls_self_signed: bool,
    /// Serves Prometheus metrics at /metrics on this address
    #[arg(long, env = "RAPT_METRICS_LISTEN", value_name = "ADDR", value_parser = service::address)]
    pub metrics_listen: Option<SocketAddr>,
    /// How the log is written
    #[arg(long, env = "RAPT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// A folder of models to use in place of the embedded ones
    #[arg(long, env = "RAPT_MODELS", value_name = "DIR")]
    pub models: Option<PathBuf>,
    #[command(flatten)]
    pub config: Config,
}

impl Serve {
    pub async fn run(mut self) -> Result<()> {
        let listener = service::listen(self.listen, "--listen")?;
        let metrics = self.metrics_listen.map(|address| service::listen(address, "--metrics-listen")).transpose()?;
        let stop = service::stop_signal()?;
        if let Some((certificate, url)) = self.certificate()? {
            if self.tls_self_signed {
                certificate.keep_self_signed(url).await?;
            }
            self.config.certificate = Some(certificate);
        }
        let (own_models, link_warning) = (self.models.take(), self.link_warning());
        let models = tokio::task::spawn_blocking(move || Models::load(own_models.as_deref()));
        let nats = self.nats().await?.map(Arc::new);
        let (mut cluster, store) = self.database.open().await?;

        let bus: Arc<dyn Bus> = match nats.clone() {
            Some(nats) => nats,
            None => Arc::new(InProcessBus::default()),
        };
        let server = Server::start(listener, self.config, store, bus, &models.await??).await?;
        metrics.into_iter().for_each(|listener| server.serve_metrics(listener));
        println!("rapt is ready at {}", server.url());
        server.setup_link().inspect(|link| println!("Set up your school at {link}"));
        link_warning.inspect(|warning| tracing::warn!("{warning}"));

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
        // A second signal cuts the wait short.
        tokio::select! {
            () = server.drain() => {}
            () = service::stop_signal()? => {}
        }
        server.stop().await;
        if let Some(nats) = nats {
            nats.flush().await;
        }
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        Ok(())
    }

    /// No message holds the URL, which may hold a password.
    pub async fn nats(&self) -> Result<Option<NatsBus>> {
        let Some(urls) = self.nats_url.as_deref().filter(|urls| !urls.is_empty()) else { return Ok(None) };
        if self.database.external_url().is_none() {
            bail!("servers that share NATS_URL must share a database too: set DATABASE_URL");
        }
        NatsBus::connect(urls).await.map(Some).map_err(|error| {
            anyhow!(
                "cannot use the NATS that NATS_URL names ({error}); start or correct it, or unset NATS_URL to run alone"
            )
        })
    }

    /// The one that this server itself presents, and the address that it is for.
    pub fn certificate(&self) -> Result<Option<(Certificate, &Url)>> {
        let url = self.config.public_url.as_ref().filter(|url| url.scheme() == "https");
        let url = url.context("HTTPS needs the address that browsers will use: add --public-url https://NAME:PORT");
        Ok(match (self.tls_cert.clone().zip(self.tls_key.clone()), self.tls_self_signed) {
            (Some(_), true) => bail!("give either --tls-cert or --tls-self-signed"),
            (Some((chain, key)), false) => Some((Certificate { chain, key }, url?)),
            (None, true) => {
                let url = url?;
                Some((Certificate::kept_in(&self.database.data_dir.join("tls"), url), url))
            }
            (None, false) => None,
        })
    }

    /// Why a student at another machine could not take part by the links that this server gives out.
    pub fn link_warning(&self) -> Option<&'static str> {
        let is_local = match self.config.public_url.as_ref().and_then(Url::host) {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => self.listen.ip().is_loopback() || self.listen.ip().is_unspecified(),
        };
        if is_local {
            return Some(
                "join links work only on this machine; for a local network, add \
                 --listen 0.0.0.0:8443 --tls-self-signed --public-url https://THIS-MACHINE:8443",
            );
        }
        self.config.public_url.as_ref().is_none_or(|url| url.scheme() != "https").then_some(
            "browsers on other machines allow a camera only over HTTPS: give --public-url https://…, \
             with --tls-cert, --tls-self-signed or a proxy such as Caddy",
        )
    }
}
