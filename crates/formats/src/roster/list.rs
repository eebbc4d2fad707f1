//! A roster with no header: one name a row, perhaps with an email address or a running number beside it.

use super::{Line, Student, is_email, names};
use crate::table::grid::Grid;
use crate::table::{Result, TableError, text, workbook};
use crate::writer::without_guard;

const SAMPLE: usize = 50;
const TITLE_WORDS: [&str; 6] = ["class", "roster", "register", "report", "students", "export"];
const NEEDS_HEADER: &str = "it has several columns, and no header says which is which; add a row such as \
                            \"First name,Last name,Email\", or give one name a line";

/// The first `rows` rows.
pub(super) fn grid(bytes: &[u8], rows: usize) -> Result<Grid> {
    if workbook::is_workbook(bytes) {
        return workbook::find_sheet(bytes, rows, &|_| true);
    }
    let text = text::decode(bytes)?;
    let splits = |separator: &u8| {
        let top = text::top(&text, *separator, SAMPLE);
        // A person types a space after the comma in "Lovelace, Ada", and a spreadsheet writes none.
        let is_column = |cell: &str| *separator != b',' || !cell.starts_with(' ') || is_email(cell.trim());
        let rows = || (0..top.len()).map(|place| top.cells(place).skip(1));
        rows().all(|mut rest| rest.any(is_column)) || rows().flatten().any(|cell| !cell.is_empty() && is_column(cell))
    };
    text::split(&text, text::SEPARATORS.into_iter().rev().find(splits).unwrap_or(text::NO_SEPARATOR), rows)
}

pub(super) fn lines(grid: &Grid) -> impl Iterator<Item = Result<(u32, Line)>> {
    let looks_like_title = |place: usize| {
        let text: String = grid.cells(place).filter(|cell| !cell.contains('@') && !is_number(cell)).collect();
        let text = without_bullet(text.trim()).to_lowercase();
        text.contains(|letter: char| letter.is_ascii_digit() || letter == ':')
            || text.starts_with("sep=")
            || text.split_whitespace().any(|word| TITLE_WORDS.contains(&word))
    };
    // Only above a list in which no name looks like one.
    let titles = (0..grid.len().min(3)).take_while(|&place| looks_like_title(place)).count();
    let is_plain = |place| grid.cells(place).all(|cell| !cell.trim().starts_with(['=', '+', '@', '<']));
    let has_titles =
        grid.len() > titles + 1 && (0..titles).all(is_plain) && !(titles..grid.len()).any(looks_like_title);
    (0..grid.len()).map(move |place| {
        let row = grid.number(place);
        if has_titles && place < titles {
            return Ok((row, Line::Other("a title")));
        }
        let student = student(grid.cells(place)).ok_or_else(|| TableError::Row { row, cause: NEEDS_HEADER.into() })?;
        Ok((row, if names::is_summary(&student.name) { Line::Other("a summary row") } else { Line::Student(student) }))
    })
}

fn is_number(cell: &str) -> bool {
    cell.trim().trim_end_matches('.').parse::<u64>().is_ok()
}

fn without_bullet(text: &str) -> &str {
    let is_bullet =
        |mark: &str| ["-", "*", "•"].contains(&mark) || mark.strip_suffix(['.', ')']).is_some_and(is_number);
    text.split_once(' ').filter(|(mark, _)| is_bullet(mark)).map_or(text, |(_, rest)| rest.trim())
}

/// None if more than one cell could be the name.
fn student<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Student> {
    let mut student = Student::default();
    for cell in cells.map(|cell| without_guard(cell).trim()).filter(|cell| !cell.is_empty() && !is_number(cell)) {
        let addressed = cell.strip_suffix('>').and_then(|cell| cell.rsplit_once('<')).filter(|(_, it)| is_email(it));
        let (name, email) = addressed.unwrap_or(if is_email(cell) { ("", cell) } else { (cell, "") });
        student.email = student.email.or_else(|| (!email.is_empty()).then(|| email.to_owned()));
        if !name.is_empty() {
            let name = names::given_first(without_bullet(name.trim()));
            let is_several = name.matches(',').count() > 1 && !name.contains('=');
            if is_several || !std::mem::replace(&mut student.name, name).is_empty() {
                return None;
            }
        }
    }
    Some(student)
}
