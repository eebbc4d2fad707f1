//! Separated text into a grid.

use std::borrow::Cow;
use std::io::Read;

use csv::{ReaderBuilder, StringRecord};

use super::grid::Grid;
use super::{Result, TableError};
use crate::cancel;

pub(crate) const SEPARATORS: [u8; 4] = *b",;\t|";
/// For one column, whose cells may hold any of those.
pub(crate) const NO_SEPARATOR: u8 = 0;
/// Read after the text. A quote that is never closed swallows it, which is how one is noticed.
const END: &str = "\n\u{1}";
/// The reader holds a whole row, at eight bytes for each cell, before its cells can be counted.
const MAX_ROW_BYTES: u64 = 1 << 20;
/// A grid may take twice the size of its text, within these bounds.
const GRID_BYTES: (usize, usize) = (64 << 20, 1 << 30);

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(place) = text.find(|letter| letter == '\0' || (malformed && letter == char::REPLACEMENT_CHARACTER)) {
        let cause = "it is not UTF-8 text; save the file as \"CSV UTF-8\" or as XLSX".into();
        return Err(TableError::Row { row: 1 + line_breaks(&text[..place]), cause });
    }
    if text.trim().is_empty() { Err(TableError::Empty) } else { Ok(text) }
}

fn line_breaks(text: &str) -> u32 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u32
}

/// The first `rows` rows.
pub(crate) fn split(text: &str, separator: u8, rows: usize) -> Result<Grid> {
    let mut grid = Grid::default();
    fill(&mut grid, text, separator, rows).map(|()| grid)
}

/// The first rows, as far as they can be read with this separator.
pub(crate) fn top(text: &str, separator: u8, rows: usize) -> Grid {
    let mut grid = Grid::default();
    let _ = fill(&mut grid, text, separator, rows);
    grid
}

fn fill(grid: &mut Grid, text: &str, separator: u8, rows: usize) -> Result<()> {
    let input = text.as_bytes().chain(END.as_bytes()).take(0);
    let limit = text.len().saturating_mul(2).clamp(GRID_BYTES.0, GRID_BYTES.1);
    let mut reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(input);
    let (mut record, mut row) = (StringRecord::new(), 1);
    grid.is_text = true;
    while grid.len() < rows {
        // The reader passes over empty lines, which a spreadsheet counts.
        let (before, after) = text.split_at_checked(reader.position().byte() as usize).unwrap_or((text, ""));
        let gap_end = text.len() - after.trim_start_matches(['\r', '\n']).len();
        row += line_breaks(&text[before.trim_end_matches(['\r', '\n']).len()..gap_end]);
        cancel::check()?;
        reader.get_mut().set_limit(MAX_ROW_BYTES + (gap_end - before.len()) as u64);
        let more = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 {
            let cause = "it is over the limit of 1 MiB, or a quotation mark opens here and is never closed".into();
            return Err(TableError::Row { row, cause });
        }
        if !more.map_err(|error| TableError::File(error.to_string()))? || gap_end == text.len() {
            break;
        }
        if record.as_slice().ends_with(END) {
            return Err(TableError::Row { row, cause: "a quotation mark opens here and is never closed".into() });
        }
        grid.push(row, record.iter())?;
        if grid.bytes() > limit {
            return Err(TableError::File(format!("The table's cells add up to more than the limit of {limit} bytes.")));
        }
    }
    Ok(())
}
