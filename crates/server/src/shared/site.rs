//! The server's address, and how its operator set it up.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use url::Url;

use super::config::Config;

#[derive(Clone)]
pub(crate) struct Site {
    pub config: Arc<Config>,
    pub url: Url,
}

impl Site {
    pub fn new(config: Config, mut listening_on: SocketAddr) -> io::Result<Self> {
        if listening_on.ip().is_unspecified() {
            listening_on.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let local_url = || Url::parse(&format!("http://{listening_on}")).map_err(io::Error::other);
        Ok(Self { url: config.public_url.clone().map_or_else(local_url, Ok)?, config: Arc::new(config) })
    }

    pub fn link(&self, path: &str) -> Url {
        self.url.join(path).expect("our own paths are valid")
    }
}
