//! Rosters and the school's administration.

mod audit;
mod matching;
mod roster;
mod secrets;
mod tokens;

pub use audit::AuditRecord;
pub use roster::Missing;
pub use secrets::SecretKind;
pub use tokens::{NewTokenRow, TokenHolder};
