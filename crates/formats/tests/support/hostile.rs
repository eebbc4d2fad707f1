//! Small files that cost a trusting reader much.

use super::{workbook_of, workbook_with};

/// Each with what it is, and words from the reason for which it is refused.
pub fn workbooks(shared_strings: usize) -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let empty_cells = |count| format!("<row>{}</row>", "<c/>".repeat(count));
    let strings = |items: String| workbook_with(1, "", &[("xl/sharedStrings.xml", &format!("<sst>{items}</sst>"))]);
    let long = "a".repeat(500_000);
    let styles = format!(
        r#"<styleSheet><fonts><font><name val="{long}"/></font></fonts><cellXfs>{}</cellXfs></styleSheet>"#,
        r#"<xf fontId="0"/>"#.repeat(2000)
    );
    let one_string = format!("<sst><si><t>{long}</t></si></sst>");
    let uses = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(2000);
    let names: Vec<_> = (0..10_000).map(|number| number.to_string()).collect();
    let parts: Vec<_> = names.iter().map(|name| (&**name, "")).collect();
    vec![
        ("2,000 sheets of two million empty cells", workbook_with(2000, &empty_cells(2_000_000), &[]), "unpacks to"),
        ("2,000 sheets of one part", workbook_with(2000, &empty_cells(1000), &[]), "one part many times"),
        ("millions of shared strings", strings("<si><t>a</t></si>".repeat(shared_strings)), "more strings"),
        ("one vast string", strings(format!("<si><t>{}</t></si>", long.repeat(10))), "too large"),
        ("a long font in 2,000 styles", workbook_with(1, "", &[("xl/styles.xml", &styles)]), "is empty"),
        (
            "a long string in 2,000 cells",
            workbook_with(1, &uses, &[("xl/sharedStrings.xml", &one_string)]),
            "unpacks to",
        ),
        ("elements a million deep", workbook_of(&"<a>".repeat(1_000_000)), "too large"),
        ("10,000 parts", workbook_with(1, "", &parts), "too many parts"),
    ]
}
