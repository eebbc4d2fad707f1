//! Workbooks for the tests.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// One sheet, whose `sheetData` holds `rows`.
pub fn workbook_of(rows: &str) -> Vec<u8> {
    workbook_with(1, rows, &[])
}

/// As many sheets as are asked for, which all name the same part.
pub fn workbook_with(sheets: usize, rows: &str, other_parts: &[(&str, &str)]) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Target="{target}"
               Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    let sheets: String = (1..=sheets).map(|id| format!(r#"<sheet name="S{id}" sheetId="{id}" r:id="r1"/>"#)).collect();
    let book = format!(
        r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
           <sheets>{sheets}</sheets></workbook>"#
    );
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let parts = [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    for (name, text) in parts.iter().map(|(name, text)| (*name, &**text)).chain(other_parts.iter().copied()) {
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
