//! Rosters, as Canvas, Moodle, Google Classroom, OneRoster and teachers write them.

mod columns;
mod list;
mod names;

use std::collections::HashMap;

use serde::Serialize;

use crate::table::{Result, Table, TableError};
use columns::Columns;

pub const EMAIL_BYTES: usize = 254;
const ID_CHARS: usize = 255;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub name_chars: usize,
    pub students: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Student {
    /// Given name first, however the file had it.
    pub name: String,
    /// In lower case.
    pub email: Option<String>,
    pub external_id: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    pub row: u32,
    pub reason: String,
}

/// It has at least one student, and no external id twice.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Roster {
    pub students: Vec<Student>,
    pub skipped: Vec<Skipped>,
}

/// What one row turned out to be.
enum Line {
    Student(Student),
    Other(&'static str),
}

pub fn too_large(limit: usize) -> TableError {
    TableError::File(format!("The roster is over the limit of {limit} bytes."))
}

/// Reads all of it, or names the first fault.
pub fn read(bytes: &[u8], limits: Limits) -> Result<Roster> {
    // A title may well say "Students", so a row that names more of a roster's columns goes first.
    let table = match Table::read_at_most(bytes, limits.students, &Columns::are_certain) {
        Err(TableError::NoHeader) => Table::read_at_most(bytes, limits.students, &Columns::have_a_name),
        found => found,
    };
    match table {
        Ok(table) => {
            let columns = Columns::of(&table)?;
            collect(table.rows().map(|row| Ok((row.number(), columns.read(row)?))), limits)
        }
        Err(TableError::NoHeader) => {
            collect(list::lines(&list::grid(bytes, limits.students.saturating_add(1))?), limits)
        }
        Err(error) => Err(error),
    }
}

fn collect(lines: impl Iterator<Item = Result<(u32, Line)>>, limits: Limits) -> Result<Roster> {
    let (mut roster, mut seen) = (Roster::default(), HashMap::new());
    for line in lines {
        let (row, line) = line?;
        let refuse = |cause| TableError::Row { row, cause };
        if roster.students.len() + roster.skipped.len() >= limits.students {
            return Err(refuse(format!("the roster is over the limit of {} rows", limits.students)));
        }
        let student = match line {
            Line::Student(student) => checked(student, limits).map_err(refuse)?,
            Line::Other(reason) => {
                roster.skipped.push(Skipped { row, reason: reason.into() });
                continue;
            }
        };
        // A name alone may be two students', and so may a parent's address.
        let key = match (&student.external_id, &student.email) {
            (Some(id), _) => Some((id.clone(), None)),
            (None, Some(email)) => Some((email.clone(), Some(student.name.clone()))),
            (None, None) => None,
        };
        match key.map(|key| *seen.entry(key).or_insert((row, roster.students.len()))) {
            Some((first, place)) if first != row && roster.students[place].name == student.name => {
                roster.skipped.push(Skipped { row, reason: format!("the same student as row {first}") });
            }
            Some((first, _)) if first != row => {
                return Err(refuse(format!("it has the same ID as row {first}, but another name")));
            }
            _ => roster.students.push(student),
        }
    }
    if roster.students.is_empty() {
        return Err(TableError::File("The roster has no students in it.".into()));
    }
    Ok(roster)
}

fn checked(student: Student, limits: Limits) -> std::result::Result<Student, String> {
    let name = names::checked(&student.name, limits.name_chars)?;
    let email = student.email.map(|email| email.to_lowercase());
    if let Some(email) = email.as_ref().filter(|email| !is_email(email)) {
        return Err(format!("{:?} is not an email address", email.chars().take(60).collect::<String>()));
    }
    if let Some(id) = &student.external_id {
        if id.chars().count() > ID_CHARS || id.contains(char::is_control) {
            return Err(format!("the ID must be one line of at most {ID_CHARS} characters"));
        }
        if id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
            return Err(format!(
                "a spreadsheet has rounded the ID to {id}; format that column as text and export again"
            ));
        }
    }
    Ok(Student { name, email, ..student })
}

fn is_email(text: &str) -> bool {
    let is_part = |part: &str| !part.is_empty() && !part.contains(['@', ',', ';', '<', '>', '(', ')']);
    let is_plain = !text.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    is_plain && text.len() <= EMAIL_BYTES && text.split_once('@').is_some_and(|(a, b)| is_part(a) && is_part(b))
}
