//! Rate limits. Only wrong guesses count against an address, so a whole school behind one gets in at once.

use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rapt_protocol::ErrorCode;

use crate::shared::config::Limits;
use crate::shared::error::{Failure, Result};

/// Keys are hashed to this many cells, so no caller can make memory grow. Two keys seldom share one.
const CELLS: usize = 1 << 14;

pub(crate) struct Limiters {
    /// By address and account, so that a stranger elsewhere cannot lock a teacher out.
    pub wrong_password: Limiter,
    /// By address.
    pub wrong_sign_in: Limiter,
    /// By address.
    pub wrong_code: Limiter,
    /// Remembers for a day which codes an address got right. Those stay open to it while someone there is guessing.
    pub right_code: Limiter,
    /// By class.
    pub new_student: Limiter,
}

impl Limiters {
    pub fn new(limits: &Limits) -> Self {
        Self {
            wrong_password: Limiter::new(10, Duration::from_secs(30)),
            wrong_sign_in: Limiter::new(200, Duration::from_secs(1)),
            wrong_code: Limiter::new(300, Duration::from_millis(200)),
            right_code: Limiter::new(1, Duration::from_secs(24 * 3600)),
            new_student: Limiter::new(limits.max_lesson_students.saturating_add(100), Duration::from_secs(1)),
        }
    }
}

/// An IPv6 customer has a whole /64.
pub(crate) fn network(peer: SocketAddr) -> IpAddr {
    match peer.ip().to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Allows a burst, and then one more for each `interval`.
pub(crate) struct Limiter {
    burst: u32,
    interval: Duration,
    hasher: RandomState,
    started: Instant,
    paid_until: Mutex<Vec<Duration>>,
}

impl Limiter {
    fn new(burst: u32, interval: Duration) -> Self {
        let paid_until = Mutex::new(vec![Duration::ZERO; CELLS]);
        Self { burst, interval, hasher: RandomState::new(), started: Instant::now(), paid_until }
    }

    pub fn check(&self, key: impl Hash) -> Result<()> {
        self.with_debt(key, |debt| self.refuse_if_spent(*debt))
    }

    pub fn take(&self, key: impl Hash) -> Result<()> {
        self.with_debt(key, |debt| self.refuse_if_spent(*debt).map(|()| *debt += self.interval))
    }

    /// For what is taken before it is known to be wrong, so that guesses made at once all count.
    pub fn give_back(&self, key: impl Hash) {
        self.with_debt(key, |debt| *debt = debt.saturating_sub(self.interval));
    }

    fn with_debt<T>(&self, key: impl Hash, change: impl FnOnce(&mut Duration) -> T) -> T {
        let (now, cell) = (self.started.elapsed(), self.hasher.hash_one(key) as usize % CELLS);
        let paid_until = &mut self.paid_until.lock()[cell];
        let mut debt = paid_until.saturating_sub(now);
        let result = change(&mut debt);
        *paid_until = now + debt;
        result
    }

    fn refuse_if_spent(&self, debt: Duration) -> Result<()> {
        let wait = debt.saturating_sub(self.interval * (self.burst - 1));
        if wait.is_zero() {
            return Ok(());
        }
        Err(Failure::new(
            ErrorCode::RateLimited,
            format!("Too many tries. Wait {} s, and try again.", wait.as_secs() + 1),
        ))
    }
}
