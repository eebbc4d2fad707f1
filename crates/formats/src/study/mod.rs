//! The tables of a study: scores with observers' verdicts, the emotion survey, and raters' labels.

mod labels;
mod scores;
mod survey;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

pub use labels::{CANNOT_TELL, Label, LabelFile, LabelLine, Word};
pub use scores::read_scores;
pub use survey::Survey;

use crate::table::Result;
use crate::{Header, Table, TableError};

/// In the order of `Emotion::ALL`.
const EMOTION_NAMES: [&[&str]; 7] = [
    &["angry", "anger"],
    &["disgust", "disgusted"],
    &["fear", "fearful"],
    &["happy", "happiness"],
    &["sad", "sadness"],
    &["surprise", "surprised"],
    &["neutral"],
];

fn no_rows() -> TableError {
    TableError::File("There are no rows under the header.".into())
}

fn read(bytes: &[u8], columns: &str, is_header: impl Fn(&Header) -> bool) -> Result<Table> {
    match Table::read(bytes, is_header) {
        Err(TableError::NoHeader) => Err(TableError::File(format!("No row names the columns {columns}."))),
        Ok(table) if table.rows().len() == 0 => Err(no_rows()),
        other => other,
    }
}

/// Whether a spreadsheet's own sums would be headed so. "Max" and "Min" are also people.
fn is_summary(text: &str) -> bool {
    const HEADINGS: [&str; 18] = [
        "average",
        "averages",
        "avg",
        "mean",
        "means",
        "median",
        "total",
        "totals",
        "subtotal",
        "grand total",
        "overall",
        "sum",
        "count",
        "minimum",
        "maximum",
        "stdev",
        "std dev",
        "standard deviation",
    ];
    let text = text.trim_end_matches([':', '.', ' ']);
    HEADINGS.iter().any(|heading| text.eq_ignore_ascii_case(heading))
}

fn is_missing(text: &str) -> bool {
    ["", "-", "--", "–", "—", "−", "na", "n/a", "#n/a", "nan", "null"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

/// The spelling under which an item or a rater is known, whatever its case.
fn folded(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return text.into();
    }
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// The spelling under which a label is known: `Not engaged`, `not-engaged` and `NOT_ENGAGED.` are one.
pub fn label_key(text: &str) -> String {
    let spaced = folded(text).replace('_', " ");
    let spaced = spaced.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(&spaced);
    let parts = spaced.split_whitespace().map(|word| match word.starts_with(char::is_alphabetic) {
        true if !word.ends_with('-') => word.replace('-', "_"),
        _ => word.to_owned(),
    });
    parts.collect::<Vec<_>>().join("_")
}
