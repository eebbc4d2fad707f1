//! Files that users bring or take: rosters, tutor logs, study tables and exports.

pub mod cancel;
pub mod roster;
pub mod study;
pub mod table;
pub mod tutor_log;

mod writer;

pub use table::{Column, Header, Row, Table, TableError};
pub use writer::{Cell, CsvWriter};
