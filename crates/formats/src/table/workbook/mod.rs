//! The visible sheets of an XLSX workbook, as grids.
//!
//! Spreadsheet libraries load every style, name and string before the first cell, at a cost that a small file can
//! multiply at will. This keeps only what a cell's text needs, within a budget.

mod package;
mod values;

use package::{Budget, Node, Package, attribute};
use values::{Content, Values};

use super::grid::{Grid, MAX_COLUMNS};
use super::{Result, TableError};

/// Later ones are not looked at.
const MOST_SHEETS: usize = 100;
/// The container of XLS files, and of workbooks with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

fn unreadable(cause: impl std::fmt::Display) -> TableError {
    TableError::File(format!("The file is not a readable XLSX workbook ({cause}). Save it as XLSX or as CSV."))
}

/// The first `rows` rows of the first sheet that has something in it and is wanted.
pub(crate) fn find_sheet(bytes: &[u8], rows: usize, is_wanted: &dyn Fn(&Grid) -> bool) -> Result<Grid> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(unreadable("it is in the old XLS format, or has a password"));
    }
    let mut package = Package::open(bytes)?;
    // Cells have a budget of their own, since any number of them may name one long string.
    let mut cells_budget = package.budget;
    let (_, book) = package.related("", "/officeDocument")?.pop().ok_or_else(|| unreadable("it holds no sheets"))?;
    let book = book.trim_start_matches('/');
    let folder = &book[..book.rfind('/').map_or(0, |slash| slash + 1)];
    let (mut values, mut visible) = (Values::read(&mut package, folder, bytes.len())?, Vec::new());
    package.walk(book, &mut |node| {
        match node {
            Node::Open("sheet", tag) if attribute(tag, "state").is_none_or(|state| state == "visible") => {
                visible.extend(attribute(tag, "id").filter(|_| visible.len() < MOST_SHEETS).map(String::from));
            }
            Node::Open("workbookPr", tag) => {
                values.counts_from_1904 |= matches!(attribute(tag, "date1904").as_deref(), Some("1" | "true"));
            }
            _ => {}
        }
        Ok(())
    })?;
    let (parts, mut failure) = (package.related(book, "/worksheet")?, TableError::Empty);
    for (_, target) in visible.iter().filter_map(|id| parts.iter().find(|(known, _)| known == id)) {
        let path = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned);
        match read_sheet(&mut package, &path, &values, rows, &mut cells_budget)? {
            grid if grid.len() == 0 => {}
            grid if is_wanted(&grid) => return Ok(grid),
            _ => failure = TableError::NoHeader,
        }
    }
    Err(failure)
}

/// The row from 1 and the column from 0, of a name such as `B7`.
fn position(name: &str) -> Option<(u32, usize)> {
    let (letters, digits) = name.split_at(name.find(|it: char| !it.is_ascii_alphabetic()).filter(|&at| at <= 3)?);
    let column = letters.bytes().fold(0, |sum, letter| 26 * sum + usize::from(letter.to_ascii_uppercase() - b'@'));
    Some((digits.parse().ok()?, column.checked_sub(1)?))
}

fn read_sheet(package: &mut Package, path: &str, values: &Values, rows: usize, budget: &mut Budget) -> Result<Grid> {
    let (mut grid, mut content) = (Grid::default(), Content::default());
    // A row or a cell that gives no position follows the one before.
    let (mut line, mut column, mut kind, mut style) = (0u32, 0, String::new(), 0);
    let (mut number, mut row) = (0, Vec::<String>::new());
    package.walk(path, &mut |node| {
        match node {
            _ if grid.len() >= rows => {}
            Node::Open("row", tag) => {
                line = attribute(tag, "r").and_then(|it| it.parse().ok()).unwrap_or(line.saturating_add(1));
                column = 0;
            }
            Node::Open("c", tag) => {
                (line, column) = attribute(tag, "r").and_then(|it| position(&it)).unwrap_or((line, column));
                kind.replace_range(.., &attribute(tag, "t").unwrap_or_default());
                style = attribute(tag, "s").and_then(|it| it.parse().ok()).unwrap_or(0);
            }
            Node::Close("c") => {
                let text = values.text(&kind, style, content.take())?;
                if line != number {
                    grid.push(number, row.iter().map(String::as_str))?;
                    (number, row) = (line, Vec::new());
                }
                if !text.is_empty() && column < MAX_COLUMNS {
                    let added = (column + 1).saturating_sub(row.len());
                    budget.spend(text.len() + added * size_of::<u32>())?;
                    row.resize(row.len() + added, String::new());
                    row[column] = text;
                }
                column += 1;
            }
            other => content.visit(other),
        }
        Ok(())
    })?;
    grid.push(number, row.iter().map(String::as_str))?;
    Ok(grid)
}
