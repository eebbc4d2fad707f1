//! `rapt reset-password`

use std::net::SocketAddr;

use anyhow::{Context, Result};
use clap::Args;
use url::Url;

use crate::database::Database;
use crate::service;

#[derive(Args)]
pub struct ResetPassword {
    /// The account's email address
    #[arg(value_name = "EMAIL")]
    email: String,
    /// The address that browsers use, as given to the server
    #[arg(long, env = "RAPT_PUBLIC_URL", value_name = "URL")]
    public_url: Option<Url>,
    /// Where the server listens, if it has no public address
    #[arg(long, env = "RAPT_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = service::address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: Database,
}

impl ResetPassword {
    pub async fn run(self) -> Result<()> {
        let site = self.public_url.map_or_else(|| format!("http://{}", self.listen).parse(), |url| url.join("/"))?;
        let link =
            self.database.with_school(async |store| rapt_server::reset_link(store, &site, &self.email).await).await?;
        let link = link?.with_context(|| format!("no account has the address {}, or it is disabled", self.email))?;
        eprintln!(
            "Open this link to choose a new password. It works once, until {}.",
            link.expires_at.format("%F %R UTC")
        );
        println!("{}", link.url);
        Ok(())
    }
}
