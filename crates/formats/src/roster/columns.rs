//! A roster with a header: which column holds what, and which rows are current students.

use unicode_normalization::UnicodeNormalization;

use super::{Line, Student, is_email, names};
use crate::table::{Column, Header, Result, Row, Table, TableError};

#[rustfmt::skip]
const GIVEN: &[&str] = &[
    "first name", "given name", "given names", "first names", "forename", "first", "student first name",
    "legal first name", "preferred first name", "vorname",
    "prénom", "nombre", "voornaam", "nome", "förnamn", "fornavn", "etunimi", "imię", "имя",
];
#[rustfmt::skip]
const FAMILY: &[&str] = &[
    "last name", "family name", "surname", "last", "student last name",
    "last names", "surnames", "legal last name", "nachname", "familienname", "nom de famille",
    "apellidos", "apellido", "achternaam", "cognome", "sobrenome", "efternamn", "etternavn", "efternavn", "sukunimi",
    "nazwisko", "фамилия",
];
#[rustfmt::skip]
const WHOLE: &[&str] = &[
    "full name", "student name", "student's name", "name of student", "pupil name", "name", "student", "display name",
    "last name, first name", "last, first", "student names", "names", "students", "pupil", "pupils", "learner",
    "participant", "schüler", "schüler/in", "nom", "élève", "nombre completo", "alumno", "estudiante", "naam", "aluno",
    "namn", "navn", "фио", "姓名", "氏名", "名前", "이름", "الاسم",
];
#[rustfmt::skip]
const EMAIL: &[&str] = &[
    "email address", "email", "student email", "mail", "e-mail-adresse", "adresse de courriel", "courriel",
    "adresse e-mail", "dirección de correo", "correo electrónico", "correo", "e-mailadres",
];
#[rustfmt::skip]
const ID: &[&str] = &[
    "sourced id", "sis user id", "external id", "id number", "student id", "student number", "id-nummer",
    "numéro d'identification", "número de id", "id",
];
const LOGIN: &[&str] = &["sis login id", "username"];
const NOT_STUDENTS: [&str; 7] = ["teacher", "instructor", "administrator", "admin", "staff", "parent", "guardian"];
/// What people put in a cell that they have nothing for.
const BLANKS: [&str; 7] = ["", "-", "–", "n/a", "#n/a", "na", "null"];

#[derive(PartialEq)]
enum System {
    Canvas,
    OneRoster,
    Other,
}

pub(super) struct Columns {
    system: System,
    given: Option<Column>,
    family: Option<Column>,
    whole: Option<Column>,
    email: Option<Column>,
    login: Option<Column>,
    id: Option<Column>,
    canvas_id: Option<Column>,
    leftmost: Option<Column>,
    role: Option<Column>,
    status: Option<Column>,
    /// In a Canvas file, the rows above this one are the grade book's own, in whatever language.
    first_with_id: u32,
}

/// Refuses what would give every student half a name, or the same one.
fn check_name_columns(table: &Table) -> Result<()> {
    let header = table.header();
    let named: Vec<_> = [GIVEN, FAMILY, WHOLE].into_iter().filter_map(|names| header.find(names)).collect();
    let [only] = named[..] else { return Ok(()) };
    let says_name = |column: &Column| header.name(*column).to_lowercase().contains("name");
    let unknown = header.columns().filter(says_name).find(|&it| it != only && header.find(LOGIN) != Some(it));
    if let Some(unknown) = unknown.filter(|_| header.find(WHOLE).is_none()) {
        return Err(TableError::File(format!(
            "{:?} holds half of each name, and {:?} is not a known header. Call the two \"First name\" and \"Last name\".",
            header.name(only),
            header.name(unknown)
        )));
    }
    match table.rows().find(|row| row.text(only) == header.name(only)) {
        Some(row) => Err(row.cell_error(only, "is not a name; add a header row that says which column has the names")),
        None => Ok(()),
    }
}

/// A spreadsheet may have made a number of it.
fn as_id(text: &str) -> String {
    let text: String = text.nfkc().collect();
    let groups: Vec<_> = text.strip_suffix(".0").unwrap_or(&text).split([',', ' ']).collect();
    let is_digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    let is_grouped = groups.len() == 1 || groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    if is_digits && is_grouped { groups.concat() } else { text }
}

impl Columns {
    pub fn have_a_name(header: &Header) -> bool {
        // A row of data may well say "Student".
        let holds_an_address = header.columns().any(|column| is_email(header.name(column)));
        !holds_an_address && [GIVEN, FAMILY, WHOLE].iter().any(|names| header.find(names).is_some())
    }

    pub fn are_certain(header: &Header) -> bool {
        let kinds = [GIVEN, FAMILY, WHOLE, EMAIL, ID].into_iter().filter(|names| header.find(names).is_some());
        Self::have_a_name(header) && kinds.count() > 1
    }

    pub fn of(table: &Table) -> Result<Self> {
        let header = table.header();
        let one = |names: &[&str]| header.find(names).map(|_| header.require(names)).transpose();
        let system = match () {
            () if header.has("sourced id") => System::OneRoster,
            () if header.has("id")
                && (header.has("sis login id") || header.has("student") && header.has("section")) =>
            {
                System::Canvas
            }
            () => System::Other,
        };
        if system == System::OneRoster && !header.has("role") {
            let message = "This OneRoster file has no role column, so its students cannot be told from staff and \
                           parents. Export it in version 1.1.";
            return Err(TableError::File(message.into()));
        }
        check_name_columns(table)?;
        // Rows that are merely numbered get other numbers when one is added, which would rename the wrong children.
        let numbers_rows = |column: Column| {
            header.find(&["id"]) == Some(column)
                && table
                    .rows()
                    .filter(|row| !row.text(column).is_empty())
                    .zip(1..)
                    .all(|(row, n)| row.text(column).parse() == Ok(n))
        };
        let canvas_id = header.find(&["id"]).filter(|_| system == System::Canvas);
        let first_with_id = canvas_id.and_then(|column| table.rows().find(|row| !row.text(column).is_empty()));
        Ok(Self {
            first_with_id: first_with_id.map_or(0, |row| row.number()),
            given: one(GIVEN)?,
            family: one(FAMILY)?,
            whole: one(WHOLE)?,
            email: one(EMAIL)?,
            login: header.find(LOGIN),
            id: one(ID)?.filter(|&column| Some(column) != canvas_id && !numbers_rows(column)),
            canvas_id: canvas_id.filter(|&column| !numbers_rows(column)),
            leftmost: header.columns().next(),
            role: header.find(&["role"]),
            status: header.find(&["status"]),
            system,
        })
    }

    pub fn read(&self, row: Row) -> Result<Line> {
        let text = |column: Option<Column>| column.map_or("", |column| row.text(column));
        let value = |column| Some(text(column)).filter(|text| !BLANKS.contains(&text.to_lowercase().as_str()));
        let name = match (text(self.given), text(self.family), text(self.whole)) {
            ("", "", whole) => names::given_first(whole),
            (given, family, whole) if whole.is_empty() || !(given.is_empty() || family.is_empty()) => {
                format!("{given} {family}")
            }
            // Beside one half of a name, "Name" is the other half, unless it holds both.
            (given, family, whole) if whole.contains([' ', ',']) && whole.contains(given) && whole.contains(family) => {
                names::given_first(whole)
            }
            (given, family, half) => format!("{given} {half} {family}"),
        };
        let (role, status) = (text(self.role).to_lowercase(), text(self.status).to_lowercase());
        let has_no_id = value(self.canvas_id).or(value(self.id)).or(value(self.login)).is_none();
        // "Total" may stand beside the names, with its number among them.
        let is_count = names::is_summary(text(self.leftmost)) && !name.contains(char::is_alphabetic);
        let reason = match self.system {
            _ if (names::is_summary(&name) || is_count) && value(self.email).is_none() => "a summary row",
            System::Canvas if has_no_id && row.number() < self.first_with_id => "the grade book's own row",
            System::Canvas if text(self.whole) == "Student, Test" && value(self.id).is_none() => {
                "Canvas's test student"
            }
            System::OneRoster if role.is_empty() => return Err(row.error("the role is missing")),
            System::OneRoster if role != "student" => "not a student",
            System::OneRoster if ["tobedeleted", "inactive"].contains(&status.as_str()) => "marked for deletion",
            _ if NOT_STUDENTS.contains(&role.as_str()) => "not a student",
            _ => {
                let email = value(self.email).or(value(self.login).filter(|login| is_email(login)));
                let own_id = || value(self.canvas_id).map(|id| format!("canvas-{id}"));
                let external_id = value(self.id).map(as_id).or_else(own_id);
                return Ok(Line::Student(Student { name, email: email.map(str::to_owned), external_id }));
            }
        };
        Ok(Line::Other(reason))
    }
}
