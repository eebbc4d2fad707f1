//! A simulated student and teacher on real sockets, for the demo, the benchmarks and the tests. Plain HTTP only.

mod api;
mod dashboard;
mod film;
mod process;
mod socket;
mod student;

pub use api::{Answer, Api, PASSWORD};
pub use dashboard::Dashboard;
pub use film::Film;
pub use hyper::Method;
pub use process::ServerProcess;
pub use socket::Socket;
pub use student::{Student, Tally};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the server answered {status}: {}", error.message)]
    Refused { status: u16, error: rapt_protocol::ApiError },
    #[error("the server closed the connection: {1}")]
    Closed(rapt_protocol::CloseReason, String),
    #[error("the server hung up")]
    HungUp,
    #[error("the server's answer was not understood: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the server could not be reached: {0}")]
    Transport(Box<dyn std::error::Error + Send + Sync>),
}

pub type Result<T> = std::result::Result<T, Error>;

fn transport(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Transport(error.into())
}
