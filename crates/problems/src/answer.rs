//! Whether a typed answer is the right one. Numbers are compared exactly, by value; anything else as text.

/// Few enough that no product below overflows.
const MAX_DIGITS: usize = 12;
const VULGAR_FRACTIONS: [(char, &str); 9] = [
    ('½', " 1/2"),
    ('⅓', " 1/3"),
    ('⅔', " 2/3"),
    ('¼', " 1/4"),
    ('¾', " 3/4"),
    ('⅕', " 1/5"),
    ('⅛', " 1/8"),
    ('⁄', "/"),
    ('−', "-"),
];

#[derive(Clone, Copy)]
struct Ratio(i128, i128);

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.0.checked_mul(other.1).is_some_and(|product| Some(product) == other.0.checked_mul(self.1))
    }
}

/// `3/4`, `0.75`, `0,75`, `.75`, `75%` and `¾` all match. In text, case and spaces do not matter.
pub fn answers_match(key: &str, typed: &str) -> bool {
    let (key, typed) = (tidy(key), tidy(typed));
    match (values(&key), values(&typed)) {
        (meant, given) if !meant.is_empty() => given.iter().any(|value| meant.contains(value)),
        _ => key.split_whitespace().flat_map(str::chars).eq(typed.split_whitespace().flat_map(str::chars)),
    }
}

/// `1,250` is one and a quarter in some countries and over a thousand in others. A student may mean either, but a key
/// that did would accept wrong answers.
pub fn is_ambiguous_number(key: &str) -> bool {
    values(&tidy(key)).len() > 1
}

fn tidy(text: &str) -> String {
    let mut text = text.trim().trim_matches('$').to_lowercase();
    for (sign, plain) in VULGAR_FRACTIONS {
        text = text.replace(sign, plain);
    }
    let text = match text.split_once("\\frac{").and_then(|(whole, rest)| Some((whole, rest.split_once("}{")?))) {
        Some((whole, (top, bottom))) => format!("{whole} {top}/{}", bottom.trim_end_matches('}')),
        None => text,
    };
    text.trim().to_owned()
}

/// Each value that the text may stand for.
fn values(text: &str) -> Vec<Ratio> {
    let (text, scale) = text.strip_suffix('%').map_or((text, 1), |rest| (rest, 100));
    let (text, sign) = text.strip_prefix('-').map_or((text.trim_start_matches('+'), 1), |rest| (rest, -1));
    let text = text.trim();
    let sizes = match text.split_once('/') {
        Some((top, bottom)) => vec![fraction(top.trim(), bottom.trim())],
        None => vec![decimal(text), grouped(text, ',', '.'), grouped(text, ' ', '.'), grouped(text, ' ', ',')],
    };
    let mut values: Vec<_> = sizes.into_iter().flatten().map(|size| Ratio(sign * size.0, scale * size.1)).collect();
    values.dedup();
    values
}

fn whole(digits: &str) -> Option<i128> {
    (digits.len() <= MAX_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().ok())?
}

fn decimal(text: &str) -> Option<Ratio> {
    let (before, after) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let after = if before.is_empty() { after } else { after.trim_end_matches('0') };
    Some(Ratio(whole(&format!("{before}{after}"))?, 10_i128.pow(after.len() as u32)))
}

/// With its thousands set apart, as in `12,500.5`.
fn grouped(text: &str, separator: char, point: char) -> Option<Ratio> {
    let (first, rest) = text.split(point).next()?.split_once(separator)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(separator).all(|group| group.len() == 3);
    is_grouped.then(|| decimal(&text.replace(separator, "")))?
}

/// `3/4`, or `1 3/4`.
fn fraction(top: &str, bottom: &str) -> Option<Ratio> {
    let (units, top) = top.split_once(' ').unwrap_or(("0", top));
    let bottom = whole(bottom).filter(|&bottom| bottom > 0)?;
    Some(Ratio(whole(units)? * bottom + whole(top.trim())?, bottom))
}
