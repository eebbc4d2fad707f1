//! The visible sheets of an XLSX workbook, as grids.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::Grid;
use super::{Result, TableError};

/// What a workbook may unpack to, and what its cells may add up to. A small file can claim far more.
const MAX_BYTES: u64 = 128 << 20;
const MAX_COLUMNS: u32 = 16_384;
/// The container of XLS files, and of workbooks with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

fn unreadable(cause: impl std::fmt::Display) -> TableError {
    TableError::File(format!("The file is not a readable XLSX workbook ({cause}). Save it as XLSX or as CSV."))
}

fn too_large() -> TableError {
    TableError::File(format!("The workbook unpacks to more than the limit of {} MiB.", MAX_BYTES >> 20))
}

/// Counts what really comes out, because an archive can lie about its sizes.
fn check_size(bytes: &[u8]) -> Result<()> {
    let (mut archive, mut left) = (ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, MAX_BYTES);
    if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
        return Err(too_large());
    }
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(left + 1);
        left = left.checked_sub(io::copy(&mut part, &mut io::sink()).map_err(unreadable)?).ok_or_else(too_large)?;
    }
    Ok(())
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) if (0.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
        DataRef::DateTime(time) => time.as_f64().to_string(),
    }
}

/// Those with something in them, of which there is at least one.
pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<Grid>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(unreadable("it is in the old XLS format, or has a password"));
    }
    check_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut grids, mut left) = (Vec::new(), MAX_BYTES as usize);
    for sheet in workbook.sheets_metadata().to_vec() {
        if (sheet.typ, sheet.visible) != (SheetType::WorkSheet, SheetVisible::Visible) {
            continue;
        }
        // Cell by cell: a whole range would be as large as the farthest cell claims.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let (mut grid, mut number, mut row) = (Grid::default(), 0, Vec::<String>::new());
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let ((line, column), text) = (cell.get_position(), text(cell.get_value()));
            if line.saturating_add(1) != number {
                grid.push(number, row.iter().map(String::as_str))?;
                (number, row) = (line.saturating_add(1), Vec::new());
            }
            if !text.is_empty() && column < MAX_COLUMNS {
                let added = (column as usize + 1).saturating_sub(row.len());
                left = left.checked_sub(text.len() + added * size_of::<u32>()).ok_or_else(too_large)?;
                row.resize(row.len() + added, String::new());
                row[column as usize] = text;
            }
        }
        grid.push(number, row.iter().map(String::as_str))?;
        grids.extend((grid.len() > 0).then_some(grid));
    }
    if grids.is_empty() { Err(TableError::Empty) } else { Ok(grids) }
}
