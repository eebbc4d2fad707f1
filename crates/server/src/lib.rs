//! Routes, sockets, sign-in, background jobs and the embedded pages.
//!
//! Imports run one way: `app` knows the areas, and they know `shared`. Each area's `mod.rs` has its state and routes.

#[macro_use]
mod shared;

mod admin;
mod classroom;
mod operations;
mod problems;
mod sign_on;
mod sockets;
mod studies;

mod app;
#[cfg(test)]
mod openapi;

pub use admin::reset_link;
pub use app::{Error, Server};
pub use problems::{FitFailure, fit_outcome_models};
pub use shared::config::{Config, FrameLimits, Limits, threads};
pub use shared::listener::listen;
pub use shared::tls::{Certificate, TlsError};
