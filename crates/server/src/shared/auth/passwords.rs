//! Argon2, off the async threads and a few at a time.

use std::ops::RangeInclusive;
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use rapt_protocol::ErrorCode;
use tokio::sync::Semaphore;

use crate::shared::error::{Failure, Result};

const LENGTH: RangeInclusive<usize> = 10..=1000;
/// Each takes a core and 19 MiB, and lessons need those more.
const AT_ONCE: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(15);

pub(crate) struct Passwords(Semaphore);

impl Default for Passwords {
    fn default() -> Self {
        Self(Semaphore::new(AT_ONCE))
    }
}

impl Passwords {
    pub async fn hash(&self, password: String) -> Result<String> {
        if !LENGTH.contains(&password.chars().count()) {
            let message = format!("The password must have from {} to {} characters.", LENGTH.start(), LENGTH.end());
            return Err(Failure::invalid("password", message));
        }
        let hash = self.run(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()));
        hash.await?.map_err(Failure::internal)
    }

    /// Takes as long without a hash, so that the time does not tell which accounts exist.
    pub async fn verify(&self, password: String, hash: Option<String>) -> Result<bool> {
        self.run(move || match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
            Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
            None => {
                let _: std::result::Result<PasswordHash, _> =
                    std::hint::black_box(Argon2::default().hash_password(password.as_bytes()));
                false
            }
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let busy = |_| Failure::new(ErrorCode::RateLimited, "Too many people are signing in. Try again in a moment.");
        let _turn = tokio::time::timeout(LONGEST_WAIT, self.0.acquire()).await.map_err(busy)?;
        tokio::task::spawn_blocking(work).await.map_err(Failure::internal)
    }
}
