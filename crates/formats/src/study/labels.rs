//! Labels, one to a row: `item,rater,label`, and `question` where a file holds more than one.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{folded, is_missing, is_summary, label_key, read};
use crate::table::Result;
use crate::{Row, TableError, cancel};

const ITEM: &[&str] = &["item", "item id", "unit"];
const RATER: &[&str] = &["rater", "rater id", "annotator", "coder", "observer"];
const LABEL: &[&str] = &["label", "rating"];
/// No scheme has more, and each keeps a sentence.
const MOST_WORDS: usize = 10_000;
pub const CANNOT_TELL: &str = "cannot_tell";
const CANNOT_TELL_SPELLINGS: [&str; 3] = [CANNOT_TELL, "can't_tell", "can’t_tell"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    Number(f64),
    /// A place in `LabelFile::words`.
    Word(u32),
    CannotTell,
}

impl Label {
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn word(self) -> Option<u32> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

pub struct Word {
    /// As `label_key` spells it.
    pub key: String,
    /// Says where it first stands, and why it is no number.
    pub as_number: TableError,
}

/// `item`, `rater` and `question` are places in the file's lists.
#[derive(Debug, Clone, Copy)]
pub struct LabelLine {
    pub row: u32,
    pub item: u32,
    pub rater: u32,
    pub question: u32,
    pub label: Label,
}

pub struct LabelFile {
    /// In lower case.
    pub items: Vec<String>,
    /// As first spelled.
    pub raters: Vec<String>,
    /// As `label_key` spells them. A row that names none has the empty one.
    pub questions: Vec<String>,
    pub words: Vec<Word>,
    /// In order of question, item and rater, without those that have no label or repeat another.
    pub lines: Vec<LabelLine>,
}

/// The place of `key`, and whether it is new.
fn place<'a>(known: &mut HashMap<Cow<'a, str>, u32>, key: Cow<'a, str>) -> (u32, bool) {
    let next = known.len() as u32;
    let place = *known.entry(key).or_insert(next);
    (place, place == next)
}

impl LabelFile {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let table = read(bytes, "item, rater and label", |header| {
            [ITEM, RATER, LABEL].iter().filter_map(|names| header.find(names)).count() > 1
        })?;
        let header = table.header();
        let (item, rater, label) = (header.require(ITEM)?, header.require(RATER)?, header.require(LABEL)?);
        let question = header.find(&["question"]);
        let mut file = Self { items: vec![], raters: vec![], questions: vec![], words: vec![], lines: vec![] };
        let [mut items, mut raters, mut questions, mut words] = [(); 4].map(|()| HashMap::new());
        // Without a comma in the column, a point can only be the decimal mark.
        let has_commas = table.rows().any(|row| row.text(label).contains(','));
        let (mut spellings, mut spelled_questions) = (HashMap::new(), HashMap::new());
        file.questions.extend(question.is_none().then(String::new));
        // An item may well be called "sum", and a label "average".
        let sums_up = |row: &Row| match row.text(rater) {
            "" => is_summary(row.first_text()),
            name => is_summary(name),
        };
        for row in table.rows().filter(|row| !is_missing(row.text(label)) && !sums_up(row)) {
            cancel::check()?;
            if file.words.len() > MOST_WORDS {
                return Err(row.error(format!("the file is over the limit of {MOST_WORDS} different labels")));
            }
            let text = row.text(label);
            let plain = text.parse().ok().filter(|value: &f64| value.is_finite() && !has_commas);
            let label = plain.map(Label::Number).or_else(|| spellings.get(text).copied()).unwrap_or_else(|| {
                let as_number = match row.decimal(label) {
                    Ok(Some(value)) => return Label::Number(value),
                    other => other.err().unwrap_or_else(|| row.cell_error(label, "is empty")),
                };
                let key = label_key(text);
                if CANNOT_TELL_SPELLINGS.contains(&&*key) {
                    return *spellings.entry(text).or_insert(Label::CannotTell);
                }
                let (word, is_new) = place(&mut words, key.clone().into());
                file.words.extend(is_new.then_some(Word { key, as_number }));
                *spellings.entry(text).or_insert(Label::Word(word))
            });
            let (item_name, rater_name) = (folded(row.required(item)?), row.required(rater)?);
            let (item, is_new) = place(&mut items, item_name.clone());
            file.items.extend(is_new.then(|| item_name.into_owned()));
            let (rater, is_new) = place(&mut raters, folded(rater_name));
            file.raters.extend(is_new.then(|| rater_name.to_owned()));
            let question = question.map_or(0, |column| {
                *spelled_questions.entry(row.text(column)).or_insert_with(|| {
                    let name = label_key(row.text(column));
                    let (question, is_new) = place(&mut questions, name.clone().into());
                    file.questions.extend(is_new.then_some(name));
                    question
                })
            });
            file.lines.push(LabelLine { row: row.number(), item, rater, question, label });
        }
        file.drop_repeats()?;
        Ok(file)
    }

    fn drop_repeats(&mut self) -> Result<()> {
        let cell = |line: &LabelLine| (line.question, line.item, line.rater);
        self.lines.sort_unstable_by_key(|line| (cell(line), line.row));
        let clash =
            self.lines.windows(2).find(|pair| cell(&pair[0]) == cell(&pair[1]) && pair[0].label != pair[1].label);
        if let Some([earlier, later]) = clash {
            let (rater, item) = (&self.raters[later.rater as usize], &self.items[later.item as usize]);
            let cause = format!("rater {rater:?} gave item {item:?} another label in row {}", earlier.row);
            return Err(TableError::Row { row: later.row, cause });
        }
        self.lines.dedup_by_key(|line| cell(line));
        Ok(())
    }

    /// For each line, the place of its label in a scheme, or None for "cannot tell".
    /// The scheme is each label's key and its other name.
    pub fn places_in<'a>(&'a self, scheme: &[[&str; 2]]) -> impl Fn(&LabelLine) -> Result<Option<usize>> + use<'a> {
        let names: Vec<_> = scheme.iter().map(|names| names.map(label_key)).collect();
        let numbers: Vec<Option<f64>> = names.iter().map(|[key, _]| key.parse().ok()).collect();
        let outside = move |line: &LabelLine, shown: String, names: &[[String; 2]]| {
            let keys = names.iter().map(|[key, _]| &**key).collect::<Vec<_>>().join(", ");
            TableError::Row {
                row: line.row,
                cause: format!("the label \"{shown:.40}\" is outside the scheme ({keys})"),
            }
        };
        move |line| match line.label {
            Label::CannotTell => Ok(None),
            Label::Number(value) => {
                let found = numbers.iter().position(|number| *number == Some(value));
                found.map(Some).ok_or_else(|| outside(line, value.to_string(), &names))
            }
            Label::Word(word) => {
                let key = &self.words[word as usize].key;
                let found = names.iter().position(|names| names.contains(key));
                found.map(Some).ok_or_else(|| outside(line, key.clone(), &names))
            }
        }
    }
}
