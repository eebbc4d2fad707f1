//! The whole product: real Postgres, real sockets and the real models.

mod access;
mod admin;
mod analyze;
mod attention_only;
mod bad_input;
mod classroom;
mod commands;
mod drills;
mod erasure;
mod faults;
mod lessons;
mod operating;
mod privacy;
mod problems;
mod resuming;
mod route_times;
mod routes;
mod settings;
mod sign_on;
mod storage;
mod studies;
mod support;
