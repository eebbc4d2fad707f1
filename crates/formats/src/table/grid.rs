//! The cells of one sheet, packed so that memory follows the file's size.

use super::{Result, TableError};

/// As in Excel. A header costs far more for each cell than the grid does.
pub(super) const MAX_COLUMNS: usize = 16_384;

#[derive(Default)]
pub(crate) struct Grid {
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    /// Each row's number, and where it ends in `ends`. No row is empty.
    rows: Vec<(u32, u32)>,
    /// Split at a separator, so that a stray one shifts the cells after it.
    pub is_text: bool,
}

impl Grid {
    pub fn push<'a>(&mut self, number: u32, cells: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        if cells.clone().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        if cells.clone().nth(MAX_COLUMNS).is_some() {
            return Err(TableError::Row {
                row: number,
                cause: format!("it is over the limit of {MAX_COLUMNS} columns"),
            });
        }
        for cell in cells {
            self.text.push_str(cell);
            self.ends.push(self.text.len() as u32);
        }
        self.rows.push((number, self.ends.len() as u32));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.ends)
    }

    /// The places of the first rows, as far as those add up to `bytes`.
    pub fn first_within(&self, bytes: usize) -> impl Iterator<Item = usize> {
        let size = |cells: u32| self.ends[cells as usize - 1] as usize + cells as usize * size_of::<u32>();
        0..self.rows.partition_point(|&(_, cells)| size(cells) <= bytes)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn number(&self, place: usize) -> u32 {
        self.rows[place].0
    }

    pub fn cells(&self, place: usize) -> impl ExactSizeIterator<Item = &str> {
        self.span(place).map(|index| self.at(index))
    }

    pub fn cell(&self, place: usize, column: usize) -> &str {
        self.span(place).nth(column).map_or("", |index| self.at(index))
    }

    pub fn all_cells(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.at(index))
    }

    fn span(&self, place: usize) -> std::ops::Range<usize> {
        place.checked_sub(1).map_or(0, |before| self.rows[before].1 as usize)..self.rows[place].1 as usize
    }

    fn at(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[index] as usize]
    }
}
