//! People's names, which are kept as written but for their order and spacing.

use unicode_normalization::UnicodeNormalization;

const SUFFIXES: [&str; 6] = ["jr", "sr", "ii", "iii", "iv", "v"];

const SUMMARIES: [&str; 9] =
    ["total", "totals", "grandtotal", "totalstudents", "average", "classaverage", "pointspossible", "points", "date"];

/// What a spreadsheet or a grade book puts where a name would be, as "Total: 30".
pub(super) fn is_summary(name: &str) -> bool {
    SUMMARIES.contains(&name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "").as_str())
}

fn is_suffix(part: &str) -> bool {
    SUFFIXES.contains(&part.trim_end_matches('.').to_lowercase().as_str())
}

/// "Lovelace, Ada" is Ada Lovelace. A formula or markup is no such name, and stays as it is.
pub(super) fn given_first(name: &str) -> String {
    let parts: Vec<_> = name.split(',').map(str::trim).collect();
    match parts[..] {
        _ if name.contains(['=', '<']) || name.starts_with(['+', '-', '@']) => name.to_owned(),
        [family, given] if !is_suffix(given) => format!("{given} {family}"),
        [family, given, suffix] | [family, suffix, given] if is_suffix(suffix) => format!("{given} {family}, {suffix}"),
        _ => name.to_owned(),
    }
}

pub(super) fn checked(name: &str, limit: usize) -> Result<String, String> {
    let name = name.trim();
    if name.contains(char::is_control) {
        return Err("the name holds a line break, a tab or another control character".into());
    }
    let words = name.split([' ', '\u{a0}']).filter(|word| !word.is_empty());
    let name: String =
        words.collect::<Vec<_>>().join(" ").nfc().filter(|it| !['\u{feff}', '\u{200b}'].contains(it)).collect();
    match name.chars().count() {
        0 => Err("the name is missing".into()),
        length if length > limit => Err(format!("the name is over the limit of {limit} characters")),
        _ if name.chars().all(|it| it.is_ascii_punctuation() || it == ' ') => Err(format!("{name:?} is not a name")),
        _ => Ok(name),
    }
}
