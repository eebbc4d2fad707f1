//! Workbooks for the tests.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// One sheet, whose `sheetData` holds `rows`.
pub fn workbook_of(rows: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Target="{target}"
               Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    let book = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
                  <sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets></workbook>"#;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", book.into()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn workbook(rows: &[&[&str]]) -> Vec<u8> {
    let row = |(index, cells): (usize, &&[&str])| {
        let cell = |(text, column): (&&str, char)| match text.parse::<f64>() {
            Ok(_) => format!(r#"<c r="{column}{}"><v>{text}</v></c>"#, index + 1),
            Err(_) => format!(r#"<c r="{column}{}" t="inlineStr"><is><t>{text}</t></is></c>"#, index + 1),
        };
        format!(r#"<row r="{}">{}</row>"#, index + 1, cells.iter().zip('A'..).map(cell).collect::<String>())
    };
    workbook_of(&rows.iter().enumerate().map(row).collect::<String>())
}
