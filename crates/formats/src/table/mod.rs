//! The one reader of tables: CSV with any usual separator, XLSX, or pasted text, as people really save them.

pub(crate) mod grid;
mod header;
mod number;
pub(crate) mod text;
pub(crate) mod workbook;

use std::sync::OnceLock;

use grid::Grid;
pub use header::{Column, Header};
use number::Marks;

use crate::writer::without_guard;

/// How many rows of titles and notes may stand above the header.
const TITLE_ROWS: usize = 50;
/// And how much they and the header may hold. Trying a row as the header costs far more than reading it.
const TITLE_BYTES: usize = 256 << 10;
/// Each row costs its reader a few hundred bytes, so only a file whose rows average `USUAL_ROW_BYTES` may have more.
const MOST_ROWS: usize = 2_000_000;
const USUAL_ROW_BYTES: usize = 32;

/// Each message is a sentence for the user. Rows count from 1, as a spreadsheet shows them.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum TableError {
    #[error("The file is empty.")]
    Empty,
    /// The caller knows which columns it wanted, and should say so.
    #[error("No row names the expected columns.")]
    NoHeader,
    #[error("{0}")]
    File(String),
    #[error("Row {row}: {cause}.")]
    Row { row: u32, cause: String },
    #[error("The file is over the limit of {0} rows.")]
    TooManyRows(usize),
    #[error("Reading was stopped.")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, TableError>;

pub struct Table {
    grid: Grid,
    header: Header,
    /// The places in `grid` of the rows under the header.
    body: Vec<u32>,
    marks: OnceLock<Marks>,
}

impl Table {
    /// The header is the first row that `is_header` accepts. Rows above it, empty rows and repeats of it are left out.
    pub fn read(bytes: &[u8], is_header: impl Fn(&Header) -> bool) -> Result<Self> {
        Self::read_at_most(bytes, MOST_ROWS.max(bytes.len() / USUAL_ROW_BYTES), &is_header)
    }

    /// Refuses a table that has more than `rows` rows and its titles, without keeping the rest of it.
    pub(crate) fn read_at_most(bytes: &[u8], rows: usize, is_header: &dyn Fn(&Header) -> bool) -> Result<Self> {
        let too_many = rows.saturating_add(TITLE_ROWS + 1);
        let find = |grid: &Grid| {
            let headers = grid.first_within(TITLE_BYTES).take(TITLE_ROWS).map(|place| (place, Header::of(grid, place)));
            headers.into_iter().find(|(_, header)| is_header(header))
        };
        let grid = if workbook::is_workbook(bytes) {
            workbook::find_sheet(bytes, too_many, &|sheet| find(sheet).is_some())?
        } else {
            let text = text::decode(bytes)?;
            let width = |separator| {
                let top = text::top(&text, separator, TITLE_ROWS);
                find(&top).map(|(place, _)| (top.cells(place).len(), separator))
            };
            let widest = text::SEPARATORS.into_iter().rev().filter_map(width).max_by_key(|(width, _)| *width);
            let (width, separator) = widest.ok_or(TableError::NoHeader)?;
            text::split(&text, if width == 1 { text::NO_SEPARATOR } else { separator }, too_many)?
        };
        if grid.len() >= too_many {
            return Err(TableError::TooManyRows(rows));
        }
        let (top, header) = find(&grid).ok_or(TableError::NoHeader)?;
        let mut body = Vec::new();
        for place in (top + 1..grid.len()).filter(|&place| !grid.cells(place).eq(grid.cells(top))) {
            if grid.is_text && grid.cells(place).skip(header.len()).any(|cell| !cell.trim().is_empty()) {
                let cause = format!(
                    "it has {} cells, but the header has {}; put quotes around a cell that holds the separator",
                    grid.cells(place).len(),
                    header.len()
                );
                return Err(TableError::Row { row: grid.number(place), cause });
            }
            body.push(place as u32);
        }
        Ok(Self { grid, header, body, marks: OnceLock::new() })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.body.iter().map(|&place| Row { table: self, place: place as usize })
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    place: usize,
}

impl<'a> Row<'a> {
    /// As a spreadsheet shows it.
    pub fn number(&self) -> u32 {
        self.table.grid.number(self.place)
    }

    /// With the spaces around it. Empty if the row stops short of the column.
    pub fn exact(&self, column: Column) -> &'a str {
        without_guard(self.table.grid.cell(self.place, column.0))
    }

    /// Trimmed. A workbook's date is `2026-03-01 09:30:00.000`, and its truth values are `true` and `false`.
    pub fn text(&self, column: Column) -> &'a str {
        self.exact(column).trim()
    }

    /// The first cell that is not empty, trimmed.
    pub(crate) fn first_text(&self) -> &'a str {
        self.table.grid.cells(self.place).map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
    }

    pub fn required(&self, column: Column) -> Result<&'a str> {
        Some(self.text(column)).filter(|text| !text.is_empty()).ok_or_else(|| self.cell_error(column, "is empty"))
    }

    /// None if the cell is empty. It may have a decimal comma, grouped thousands or a percent sign.
    pub fn decimal(&self, column: Column) -> Result<Option<f64>> {
        let marks = || *self.table.marks.get_or_init(|| Marks::seen_in(self.table.grid.all_cells()));
        self.parsed(column, |text| number::decimal(text, marks))
    }

    /// None if the cell is empty. `25,390`, `25.390` and `25390.0` are the same.
    pub fn integer(&self, column: Column) -> Result<Option<i64>> {
        self.parsed(column, number::integer)
    }

    /// `cause` is a clause, such as "the student is missing".
    pub fn error(&self, cause: impl Into<String>) -> TableError {
        TableError::Row { row: self.number(), cause: cause.into() }
    }

    /// Names the column and quotes the cell. `fault` goes on from there, as "is not a time" does.
    pub fn cell_error(&self, column: Column, fault: &str) -> TableError {
        let [name, shown] =
            [self.table.header.name(column), self.text(column)].map(|it| it.chars().take(40).collect::<String>());
        self.error(if shown.is_empty() { format!("{name} {fault}") } else { format!("{name} {shown:?} {fault}") })
    }

    fn parsed<T>(&self, column: Column, parse: impl Fn(&str) -> number::Parsed<T>) -> Result<Option<T>> {
        let text = Some(self.text(column)).filter(|text| !text.is_empty());
        text.map(parse).transpose().map_err(|fault| self.cell_error(column, fault))
    }
}
