//! The secrets that students' open sockets came with, so that a link that was reissued stops working at once.

use std::collections::HashMap;

use parking_lot::Mutex;
use rapt_store::{Result, Store, TokenHash};
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct OpenSecrets(Mutex<HashMap<TokenHash, watch::Sender<()>>>);

impl OpenSecrets {
    pub async fn revoked(&self, secret: TokenHash) {
        let mut open = self.0.lock().entry(secret).or_default().subscribe();
        let _ = open.changed().await;
    }

    pub async fn check(&self, store: &Store) -> Result<()> {
        self.0.lock().retain(|_, sockets| !sockets.is_closed());
        let secrets: Vec<_> = self.0.lock().keys().copied().collect();
        for secret in store.revoked_secrets(&secrets).await? {
            self.0.lock().remove(&secret[..]);
        }
        Ok(())
    }
}
