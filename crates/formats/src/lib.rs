//! Files that users bring or take: rosters, tutor logs, study tables and exports.

pub mod table;

mod writer;

pub use table::{Column, Header, Row, Table, TableError};
pub use writer::{Cell, CsvWriter};
