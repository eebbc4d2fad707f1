//! What crosses the wire. `docs/openapi.json`, and from it the pages' types, are generated from these.
//!
//! Fields that end in `_ms` count from the lesson's start. Whatever comes from facial expression sits in an optional
//! field, which attention-only mode leaves out.

#[cfg_attr(not(feature = "schema"), macro_use)]
extern crate rapt_no_schema as _;
#[cfg(feature = "schema")]
#[macro_use(ToSchema)]
extern crate utoipa;

pub mod admin;
pub mod classroom;
pub mod problems;
pub mod sign_on;
pub mod studies;

mod classes;
mod dashboard;
mod error;
mod frame;
mod held_out;
mod ids;
mod joining;
mod report;
mod school;
mod settings;
mod student_socket;
mod view;

pub use classes::*;
pub use dashboard::*;
pub use error::*;
pub use frame::*;
pub use held_out::*;
pub use ids::*;
pub use joining::*;
pub use report::*;
pub use school::*;
pub use settings::*;
pub use student_socket::*;
pub use view::*;

/// Each socket carries a message from the server at least this often.
pub const HEARTBEAT: std::time::Duration = std::time::Duration::from_secs(5);
