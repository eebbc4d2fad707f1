//! Finds columns by name, whatever their case, spacing and punctuation.

use unicode_normalization::UnicodeNormalization;

use super::grid::Grid;
use super::{Result, TableError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Column(pub(super) usize);

pub struct Header {
    row: u32,
    names: Vec<String>,
    keys: Vec<String>,
}

fn key(name: &str) -> String {
    name.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Header {
    pub(super) fn of(grid: &Grid, place: usize) -> Self {
        let names: Vec<_> = grid.cells(place).map(|name| name.trim().to_owned()).collect();
        Self { row: grid.number(place), keys: names.iter().map(|name| key(name)).collect(), names }
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    /// The column of the first of `names` that there is. "First name" also finds `FIRST_NAME` and `firstName`.
    pub fn find(&self, names: &[&str]) -> Option<Column> {
        names.iter().map(|name| key(name)).find_map(|key| self.keys.iter().position(|it| *it == key)).map(Column)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(&[name]).is_some()
    }

    /// As `find`, but refuses a header that has the column twice, or not at all.
    pub fn require(&self, names: &[&str]) -> Result<Column> {
        let error = |cause| TableError::Row { row: self.row, cause };
        let column = self.find(names).ok_or_else(|| error(format!("the header has no column {:?}", names[0])))?;
        if self.keys[column.0 + 1..].contains(&self.keys[column.0]) {
            return Err(error(format!("the header has two columns called {:?}", self.name(column))));
        }
        Ok(column)
    }

    /// As the file spells it.
    pub fn name(&self, column: Column) -> &str {
        &self.names[column.0]
    }

    /// Those that have a name.
    pub fn columns(&self) -> impl Iterator<Item = Column> {
        (0..self.len()).filter(|&index| !self.names[index].is_empty()).map(Column)
    }
}
