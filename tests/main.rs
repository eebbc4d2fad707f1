//! The whole product: real Postgres, real sockets and the real models.

mod access;
mod analyze;
mod attention_only;
mod bad_input;
mod commands;
mod erasure;
mod faults;
mod lessons;
mod resuming;
mod routes;
mod settings;
mod storage;
mod support;
