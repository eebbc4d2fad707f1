//! Faults, dealt to real processes in the middle of a lesson. `scripts/drills` runs them at full size, and with them
//! those that are marked as ignored.

mod costs;
mod crowd;
mod district;
mod garbage;
mod hostile;
mod hosts;
mod limits;
mod many_servers;
mod one_server;
mod rude_clients;
mod site;

use std::time::Duration;

use tokio::time::Instant;

/// Slow enough for an overloaded machine. Only a drill that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

fn is_full_size() -> bool {
    std::env::var_os("RAPT_DRILL_STUDENTS").is_some()
}

fn class_size() -> usize {
    std::env::var("RAPT_DRILL_STUDENTS").map_or(6, |count| count.parse().unwrap())
}

/// Returns how long it took.
async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) -> Duration {
    let start = Instant::now();
    while !holds().await {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    start.elapsed()
}
