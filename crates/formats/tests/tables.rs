//! The table reader and the CSV writer.

mod support;

use rapt_formats::{CsvWriter, Table, TableError};
use support::{workbook, workbook_of, workbook_with};

fn table(bytes: impl AsRef<[u8]>) -> Result<Table, TableError> {
    Table::read(bytes.as_ref(), |header| header.has("full name"))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<(u32, String, Option<f64>)>, TableError> {
    let table = table(bytes)?;
    let (name, score) = (table.header().require(&["full name"])?, table.header().require(&["score"])?);
    table.rows().map(|row| Ok((row.number(), row.text(name).into(), row.decimal(score)?))).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = vec![(4, "Zoë, A".to_owned(), Some(1.5)), (6, "李".to_owned(), None)];
    let semicolons = "Class 7b, spring\r\n\r\n FULL_NAME ;Score;\r\nZoë, A;1,5;\r\n;;\r\n李";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", semicolons.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        "\u{feff}\n\nFull name,Score\n\"Zoë, A\",1.5\nFull name,Score\n李,\n\n".into(),
        "sep=|\r\rfullName|score\rZoë, A|150%\r\r李|\r".into(),
        semicolons.into(),
        utf16,
        workbook(&[&["Class 7b"], &[], &["", "Full name", "Score"], &["", "Zoë, A", "1.5"], &[], &["", "李"]]),
    ] {
        assert_eq!(read(&file).unwrap(), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_fault_is_named_with_its_row() {
    for (file, message) in [
        (&b"Full name,Score\n\"Two\nlines\",1\n\nBo,many"[..], "Row 4: Score \"many\" is not a number."),
        (b"Full name,Score\nBo,1,5\n", "Row 2: it has 3 cells, but the header has 2"),
        (b"Full name,Score\nAl,1\n\"Bo,1\nCy,2\n", "Row 3: a quotation mark"),
        (b"Full name,Score\r\nZo\xeb,1", "Row 2: it is not UTF-8"),
        (b"Full name,Score,score\n", "Row 1: the header has two columns"),
        (b"Full name;Score\nBo;1,234", "could be a decimal or thousands"),
        (b"Full name,Score\nBo,NaN", "is not a number"),
        (b"a,b\n1,2", "No row names"),
        (b" \n", "empty"),
        (b"PK\x03\x04 and no more", "not a readable XLSX"),
    ] {
        let error = read(file).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn other_cells_settle_what_a_mark_means() {
    for (cells, value) in
        [("1,234;0,5", 1.234), ("1,234;0.5", 1234.0), ("1.234;0,5", 1234.0), ("1.234;2", 1.234), ("1 234,5;", 1234.5)]
    {
        assert_eq!(read(format!("Full name;Score;Other\nBo;{cells}")).unwrap()[0].2, Some(value), "{cells}");
    }
    let counts = table("Full name\n25,390\n25.390\n25390.0\n25 390").unwrap();
    let column = counts.header().columns().next().unwrap();
    assert_eq!(counts.rows().map(|row| row.integer(column).unwrap()).collect::<Vec<_>>(), [Some(25_390); 4]);
}

#[test]
fn a_workbooks_cells_read_as_a_spreadsheet_shows_them() {
    let strings = r#"<sst><si><t>Full name</t></si><si/>
        <si><r><t xml:space="preserve">山田 </t></r><r><t>太郎</t></r><rPh><t>ヤマダ</t></rPh></si>
        <si><t>A &amp; B&#233;_x000A__x005F_x0041_ a_xb</t></si></sst>"#;
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm"/>
        <numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>"#;
    let cases = [
        (r#"t="s"><v>0</v>"#, None),
        (r#"t="s"><v>1</v>"#, None),
        (r#"t="s"><v>2</v>"#, Some("山田 太郎")),
        (r#"t="s"><v>3</v>"#, Some("A & Bé\n_x0041_ a_xb")),
        (r#"t="str"><f>A1&amp;"x"</f><v>007</v>"#, Some("007")),
        (r#"t="b"><v>1</v>"#, Some("true")),
        (r#"t="e"><v>#N/A</v>"#, Some("#N/A")),
        (r#"><v>1.2E+3</v>"#, Some("1200")),
        (r#"s="1"><v>46082.395891203705</v>"#, Some("2026-03-01 09:30:05.000")),
        (r#"s="2"><v>46082</v>"#, Some("2026-03-01 00:00:00.000")),
        (r#"s="3"><v>46082</v>"#, Some("46082")),
    ];
    let rows = cases.map(|(cell, _)| format!("<row><c/><c {cell}</c></row>")).concat();
    let file = workbook_with(1, &rows, &[("xl/sharedStrings.xml", strings), ("xl/styles.xml", styles)]);
    let table = table(file).unwrap();
    let column = table.header().require(&["full name"]).unwrap();
    let read: Vec<_> = table.rows().map(|row| (row.number(), row.text(column))).collect();
    assert_eq!(read, (1..).zip(cases).filter_map(|(row, (_, text))| Some((row, text?))).collect::<Vec<_>>());
}

#[test]
fn a_workbook_cannot_claim_more_than_it_holds() {
    let cell = |place: &str| format!(r#"<row><c r="{place}" t="inlineStr"><is><t>Full name</t></is></c></row>"#);
    assert_eq!(table(workbook_of(&(cell("A1") + &cell("XFD1048576")))).unwrap().rows().len(), 1);
    let wide: String = (1..2100).map(|row| cell(&format!("XFD{row}"))).collect();
    assert!(table(workbook_of(&wide)).err().unwrap().to_string().contains("unpacks to more than 4 MiB"));
}

#[test]
fn what_is_written_is_no_formula_and_reads_back_unchanged() {
    let mut random = fastrand::Rng::with_seed(1);
    let letters: Vec<char> = "=+-@'\"\t\r\n ,;|a1李＝".chars().collect();
    for _ in 0..500 {
        let mut text = || (0..random.usize(..6)).map(|_| letters[random.usize(..letters.len())]).collect::<String>();
        let (texts, mut writer) = ([text(), text(), text()], CsvWriter::new(["Full name", "Score"]));
        texts.iter().for_each(|text| writer.row([text.into(), (-0.25).into()]));
        let file = writer.finish();
        for record in csv::Reader::from_reader(&file[..]).records() {
            assert!(!record.unwrap()[0].trim_start().starts_with(['=', '+', '-', '@', '＝']), "{texts:?}");
        }
        let table = table(file).unwrap();
        let columns: Vec<_> = table.header().columns().collect();
        assert_eq!(table.rows().map(|row| row.exact(columns[0])).collect::<Vec<_>>(), texts);
        assert!(table.rows().all(|row| row.decimal(columns[1]) == Ok(Some(-0.25))));
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(2);
    for sound in ["Full name;Score\r\n\"Zoë\";1,5\r\n李;2".into(), workbook(&[&["Full name", "Score"], &["Bo", "1"]])]
    {
        let refused = (0..500).filter(|_| {
            let mut file: Vec<u8> = sound.clone();
            file[random.usize(..sound.len())] = random.u8(..);
            read(&file).is_err()
        });
        assert!((1..500).contains(&refused.count()));
    }
}

#[test]
fn a_row_wider_than_any_spreadsheet_is_refused() {
    let read = |columns: usize| {
        Table::read(format!("name,age\nAda{}", ",".repeat(columns - 1)).as_bytes(), |header| header.has("age"))
    };
    assert_eq!(read(16_384).unwrap().rows().len(), 1);
    assert!(read(16_385).err().unwrap().to_string().contains("limit of 16384 columns"));
}
