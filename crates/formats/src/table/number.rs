//! Numbers as spreadsheets in different countries write them.

pub(super) type Parsed<T> = Result<T, &'static str>;

const CELLS_SAMPLED: usize = 1_000_000;
const NOT_A_NUMBER: &str = "is not a number";
const AMBIGUOUS: &str =
    "could be a decimal or thousands; write it without a thousands separator, or with more decimals";

/// Which decimal marks a table uses in cells that can be read in only one way.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub fn seen_in<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let marked = cells.filter(|cell| cell.contains(['.', ','])).take(CELLS_SAMPLED);
        marked.map(bare).fold(Self::default(), |seen, cell| match (with_mark(&cell, '.'), with_mark(&cell, ',')) {
            (Some(_), None) => Self { point: true, ..seen },
            (None, Some(_)) => Self { comma: true, ..seen },
            _ => seen,
        })
    }
}

fn bare(text: &str) -> String {
    text.trim().replace('−', "-").replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "_")
}

/// The value if `mark` is the decimal mark, and anything else groups thousands.
fn with_mark(text: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(['.', ',', '_']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let leads_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if groups.len() > 1 && !(leads_well && groups[1..].iter().all(|group| group.len() == 3)) {
        return None;
    }
    let point = if text.contains(mark) { "." } else { "" };
    format!("{}{point}{fraction}", groups.concat()).parse().ok().filter(|value: &f64| value.is_finite())
}

pub(super) fn decimal(text: &str, marks: impl Fn() -> Marks) -> Parsed<f64> {
    let (text, divisor) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let text = bare(text);
    let value = match (with_mark(&text, '.'), with_mark(&text, ',')) {
        (Some(by_point), Some(by_comma)) if by_point != by_comma => match (text.contains('.'), marks()) {
            (true, Marks { point: true, .. } | Marks { comma: false, .. }) => by_point,
            (false, Marks { point: true, comma: false }) => by_point,
            (_, Marks { point: false, comma: true }) => by_comma,
            _ => return Err(AMBIGUOUS),
        },
        (by_point, by_comma) => by_point.or(by_comma).ok_or(NOT_A_NUMBER)?,
    };
    Ok(value / divisor)
}

pub(super) fn integer(text: &str) -> Parsed<i64> {
    if let Ok(value) = text.parse() {
        return Ok(value);
    }
    let text = bare(text);
    let whole = ['.', ','].into_iter().filter_map(|mark| with_mark(&text, mark)).filter(|value| value.fract() == 0.0);
    // Of 1 and 1000 for `1,000`: nobody gives a count three decimals.
    let value = whole.max_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|value| value.abs() < 9e15);
    value.map(|value| value as i64).ok_or("is not a whole number")
}
