//! The plumbing that all areas share. It knows none of them.

#[macro_use]
mod routes;

pub mod audit;
pub mod auth;
pub mod blocking;
pub mod config;
pub mod error;
pub mod files;
pub mod forwarded;
pub mod guard;
pub mod input;
pub mod jobs;
pub mod listener;
pub mod live;
pub mod outbound;
pub mod pages;
pub mod prelude;
pub mod secrets;
pub mod site;
pub mod tls;
