//! What a cell holds, as text.

use std::collections::HashMap;

use chrono::{NaiveDate, TimeDelta};

use super::package::{Node, Package, attribute};
use super::unreadable;
use crate::table::Result;

/// As in Excel.
const MOST_STYLES: usize = 1 << 16;

/// Gathers a value or the runs of a string, without the reading that is given beside Japanese text.
#[derive(Default)]
pub(super) struct Content {
    text: String,
    is_open: bool,
    is_phonetic: bool,
}

impl Content {
    pub fn visit(&mut self, node: Node) {
        match node {
            Node::Open("t" | "v", _) => self.is_open = !self.is_phonetic,
            Node::Open("rPh", _) => self.is_phonetic = true,
            Node::Close("rPh") => self.is_phonetic = false,
            Node::Close(_) => self.is_open = false,
            Node::Text(text) if self.is_open => self.text.push_str(text),
            _ => {}
        }
    }

    /// A letter that XML cannot hold is spelled like `_x000D_`.
    pub fn take(&mut self) -> String {
        let text = std::mem::take(&mut self.text);
        let (mut plain, mut rest) = (String::new(), &*text);
        while let Some((before, after)) = rest.split_once("_x") {
            let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
            let letter = code.and_then(char::from_u32);
            plain.extend([before, &letter.map_or("_x".into(), String::from)]);
            rest = &after[letter.map_or(0, |_| 5)..];
        }
        if plain.is_empty() { text } else { plain + rest }
    }
}

/// What cells refer to.
#[derive(Default)]
pub(super) struct Values {
    /// All shared strings in one, and where each ends.
    strings: String,
    ends: Vec<u32>,
    /// For each style.
    is_date: Vec<bool>,
    pub counts_from_1904: bool,
}

/// Whether a number format has a part of a date or a time, outside its literal text and its brackets.
fn shows_date(format: &str) -> bool {
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        match letter.to_ascii_lowercase() {
            '"' => letters.find(|it| *it == '"'),
            '[' => letters.find(|it| *it == ']'),
            '\\' | '_' | '*' => letters.next(),
            'd' | 'm' | 'y' | 'h' | 's' => return true,
            ';' => break,
            _ => None,
        };
    }
    false
}

impl Values {
    pub fn read(package: &mut Package, folder: &str, file_bytes: usize) -> Result<Self> {
        let (mut values, mut content) = (Self::default(), Content::default());
        package.walk(&format!("{folder}sharedStrings.xml"), &mut |node| {
            if let Node::Close("si") = node {
                // A string that a cell uses cannot be packed, with its number, into less than a byte.
                if values.ends.len() > file_bytes {
                    return Err(unreadable("it has more strings than its cells could use"));
                }
                values.strings.push_str(&content.take());
                values.ends.push(values.strings.len() as u32);
            }
            content.visit(node);
            Ok(())
        })?;
        let (mut custom, mut of_cells) = (HashMap::new(), false);
        package.walk(&format!("{folder}styles.xml"), &mut |node| {
            let id = |tag| attribute(tag, "numFmtId").and_then(|id| id.parse::<u16>().ok()).unwrap_or(0);
            match node {
                Node::Open("numFmt", tag) => {
                    custom.insert(id(tag), shows_date(&attribute(tag, "formatCode").unwrap_or_default()));
                }
                Node::Open("cellXfs", _) => of_cells = true,
                Node::Open("xf", tag) if of_cells && values.is_date.len() < MOST_STYLES => {
                    let built_in = matches!(id(tag), 14..=22 | 27..=36 | 45..=47 | 50..=58);
                    values.is_date.push(custom.get(&id(tag)).copied().unwrap_or(built_in));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// `kind` and `style` are the cell's `t` and `s`.
    pub fn text(&self, kind: &str, style: usize, content: String) -> Result<String> {
        Ok(match (kind, content.trim()) {
            (_, "") => String::new(),
            ("s", index) => self.shared(index).ok_or_else(|| unreadable("a cell's text is missing"))?.into(),
            ("b", truth) => (!matches!(truth, "0" | "false")).to_string(),
            ("n" | "", number) => number.parse().map_or(content, |number: f64| {
                let date = self.is_date.get(style).filter(|is_date| **is_date).and_then(|_| self.date(number));
                date.unwrap_or_else(|| number.to_string())
            }),
            _ => content,
        })
    }

    fn shared(&self, index: &str) -> Option<&str> {
        let index: usize = index.parse().ok()?;
        let end = *self.ends.get(index)?;
        Some(&self.strings[index.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..end as usize])
    }

    fn date(&self, days: f64) -> Option<String> {
        let days = Some(days).filter(|days| (0.0..3e6).contains(days))?;
        let (year, month, day) = if self.counts_from_1904 { (1904, 1, 1) } else { (1899, 12, 30) };
        let start = NaiveDate::from_ymd_opt(year, month, day)?.and_hms_opt(0, 0, 0)?;
        let time = start + TimeDelta::milliseconds((days * 86_400_000.0).round() as i64);
        Some(time.format("%Y-%m-%d %H:%M:%S%.3f").to_string())
    }
}
