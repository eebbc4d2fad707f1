//! Rosters as each system exports them.

mod support;

use rapt_formats::CsvWriter;
use rapt_formats::roster::{self, Limits, Roster, Student};
use support::workbook;

const LIMITS: Limits = Limits { name_chars: 200, students: 1000 };

fn read(file: impl AsRef<[u8]>) -> Roster {
    let file = file.as_ref();
    roster::read(file, LIMITS).unwrap_or_else(|error| panic!("{error} {}", String::from_utf8_lossy(file)))
}

fn names(file: impl AsRef<[u8]>) -> Vec<String> {
    read(file).students.into_iter().map(|student| student.name).collect()
}

fn student(name: &str, email: &str, id: &str) -> Student {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Student { name: name.into(), email: given(email), external_id: given(id) }
}

#[test]
fn canvas() {
    let commas = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n\
                  \"Lovelace, Ada\",11,S1,Ada@x.example,A,9\n\"King, Martin, Jr.\",12,,mk,A,\n\"Student, Test\",13,,f00,A,\n";
    let semicolons = commas.replace(", ", "\0").replace(',', ";").replace('\0', ", ").replace('"', "");
    for file in [commas, &semicolons, &commas.replace("    Points Possible", "Mögliche Punkte")] {
        let roster = read(file);
        let expected = [student("Ada Lovelace", "ada@x.example", "S1"), student("Martin King, Jr.", "", "canvas-12")];
        assert_eq!(roster.students, expected);
        assert!(roster.skipped.iter().map(|skipped| skipped.row).eq([2, 3, 6]));
    }
}

#[test]
fn moodle_and_google_classroom() {
    let moodle = "\"First name\",\"Last name\",\"ID number\",\"Email address\",Groups\nAda,Lovelace,007,a@x.example,\"A, B\"\nSukarno,,,,";
    assert_eq!(read(moodle).students, [student("Ada Lovelace", "a@x.example", "007"), student("Sukarno", "", "")]);
    let google =
        "Students\n\nLast Name,First Name,Email Address,Essay\nDate,,,3 Sep\nPoints,,,100\nLovelace,Ada,a@x.example,90";
    assert_eq!(read(google).students, [student("Ada Lovelace", "a@x.example", "")]);
}

#[test]
fn a_total_beside_the_names_is_no_student() {
    assert_eq!(read("No.,Surname,Forename\n1,Jones,Mary\n,,\nTotal,1,").students, [student("Mary Jones", "", "")]);
}

#[test]
fn oneroster_gives_only_current_students() {
    let file = "sourcedId,status,dateLastModified,enabledUser,role,username,givenName,familyName,email\n\
                u1,active,,true,student,al,Ada,Lovelace,a@x.example\nu2,,,true,teacher,t,Tom,Reyes,t@x.example\n\
                u3,tobedeleted,,true,student,g,,,\nu4,,,true,Student,b,Bo,Li,\nu5,,,true,guardian,p,Pat,Li,";
    assert_eq!(read(file).students, [student("Ada Lovelace", "a@x.example", "u1"), student("Bo Li", "", "u4")]);
}

#[test]
fn a_teachers_own_list() {
    for file in [
        "Ada Lovelace\nZoë Li\nZoë Li".into(),
        "Name\r\n Ada  Lovelace \r\n\r\nZoe\u{308}\u{a0}Li\r\nZoë Li\r\n".into(),
        "Year 9, set 2\n\nLovelace, Ada\nLi, Zoë\n\"Li, Zoë\"".into(),
        "Student name\nLovelace, Ada\nLi, Zoë\nLi, Zoë".into(),
        "sep=,\nSpring report\nAda Lovelace\nZoë Li\nZoë Li\nTotal".into(),
        "Name,Mark\nAda Lovelace,1\nZoë Li,2\nZoë Li,3\nTotal:,6".into(),
        "Ada Lovelace;;\n;;\nZoë Li;;\nZoë Li;;".into(),
        "1. Ada Lovelace <a@x.example>\n2. Zoë Li\n3. Zoë Li".into(),
        "1\tAda Lovelace\ta@x.example\n2\tZoë Li\n3\tZoë Li".into(),
        "Name;Vorname\nLovelace;Ada\nLi;Zoë\nLi;Zoë".into(),
        "Name,First name\nAda Lovelace,Ada\nZoë Li,Zoë\nZoë Li,Zoë".into(),
        workbook(&[&["Ada Lovelace"], &[], &["Li, Zoë"], &["Zoë Li"]]),
        workbook(&[&["9b"], &["", "NAME", "Notes"], &["", "Ada Lovelace"], &["", "Zoë Li", "new"], &["", "Zoë Li"]]),
    ] {
        assert_eq!(names(file), ["Ada Lovelace", "Zoë Li", "Zoë Li"]);
    }
    assert_eq!(names("Student 1\nStudent 2\nStudent 3").len(), 3);
    assert_eq!(names("=SUM(1, 2)\n<b>Bo</b>\n李明\nليلى"), ["=SUM(1, 2)", "<b>Bo</b>", "李明", "ليلى"]);
    assert_eq!(names("Ada\nBo&nbsp;"), ["Ada", "Bo&nbsp;"]);
    for id in ["1001.0", "1,001", "1\u{a0}001", "１００１"] {
        assert_eq!(read(format!("Name;Student ID\nAda;{id}")).students, [student("Ada", "", "1001")]);
    }
    assert_eq!(read("ID,Name\n1,Ada\n2,Bo\n,Total").students[1].external_id, None);
    assert_eq!(names("Name,Email\nAl,mum@x.example\nBo,mum@x.example\nAl,mum@x.example"), ["Al", "Bo"]);
}

#[test]
fn what_cannot_be_read_is_refused_whole_with_its_row_and_cause() {
    for (file, message) in [
        ("Name,Email\nAda,a@x.example\n\n,b@x.example", "Row 4: the name is missing."),
        ("Name,Email\nAda,ada at school", "Row 2: \"ada at school\" is not an email address."),
        ("Name,Student ID\nAda,7\nBo,7", "Row 3: it has the same ID as row 2, but another name."),
        ("Name,Student ID\nAda,1.23457E+11", "Row 2: a spreadsheet has rounded the ID"),
        ("Name,Email\nLovelace, Ada,a@x.example", "Row 2: it has 3 cells"),
        ("Ada,Lovelace\nBo,Li", "Row 1: it has several columns"),
        ("Ada Lovelace, Bo Li, Cy Young", "Row 1: it has several columns"),
        ("a@x.example\nb@x.example", "Row 1: the name is missing."),
        ("Name\n\"Ada\nBo\"", "Row 2: the name holds a line break"),
        ("sourcedId,givenName,familyName\nu1,Ada,Lovelace", "This OneRoster file has no role column"),
        ("Ada\ta@x.example\tStudent\nBo\tb@x.example\tStudent", "Row 1: it has several columns"),
        ("Ada\tStudent\nBo\tStudent", "Row 2: Student \"Student\" is not a name"),
        ("Chosen name,Last name\nAda,Lovelace", "\"Last name\" holds half of each name"),
        ("Name\n", "The roster has no students"),
        (&format!("Ada\n{}", "é".repeat(201)), "Row 2: the name is over the limit of 200"),
        (&"Ada\n".repeat(1001), "Row 1001: the roster is over the limit of 1000"),
    ] {
        let error = roster::read(file.as_bytes(), LIMITS).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn any_roster_survives_being_written_out() {
    let mut random = fastrand::Rng::with_seed(3);
    let letters: Vec<char> = "=+-@'\";|<>&aé李ل".chars().collect();
    for _ in 0..300 {
        let mut word = || (0..random.usize(..5)).map(|_| letters[random.usize(..letters.len())]).chain(['z']).collect();
        let people: [(String, String); 4] = std::array::from_fn(|_| (word(), word()));
        let mut file = CsvWriter::new(["Last name", "First name", "ID number"]);
        let mut expected = Vec::new();
        for (number, (given, family)) in people.iter().enumerate() {
            file.row([family.into(), given.into(), format!("s{number}").into()]);
            expected.push(student(&format!("{given} {family}"), "", &format!("s{number}")));
        }
        assert_eq!(read(file.finish()).students, expected);
    }
}

#[test]
fn noise_is_refused_or_gives_sound_names() {
    let mut random = fastrand::Rng::with_seed(4);
    let pieces =
        ["Name", "Email", "ID", ",", ";", "\t", "\"", "\n", "\r", " ", "a@b", "é", "1", "<", ">", "\u{1}", "Jr"];
    let mut read_whole = 0;
    for _ in 0..2000 {
        let file: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for Student { name, .. } in roster::read(file.as_bytes(), LIMITS).into_iter().flat_map(|it| it.students) {
            assert!(!name.is_empty() && name == name.trim() && !name.contains(char::is_control), "{file:?}");
            read_whole += 1;
        }
    }
    assert!(read_whole > 100);
}
