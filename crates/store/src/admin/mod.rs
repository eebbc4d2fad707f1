//! Rosters and the school's administration.

mod audit;
mod consent;
mod links;
mod matching;
mod members;
mod merging;
pub(crate) mod retention;
mod roster;
mod secrets;
mod staff;
mod subjects;
mod teachers;
mod tokens;

pub use audit::AuditRecord;
pub use links::LinkFor;
pub use roster::Missing;
pub use staff::AccountRefusal;
pub use tokens::{NewTokenRow, TokenHolder};
