//! The built-in labelling schemes, a study's own, and their practice rounds.

use std::sync::LazyLock;

use rapt_formats::study::{CANNOT_TELL, label_key};
use rapt_protocol::studies::{LabelLevel, LabelScheme, OwnScheme, SchemeLabel, SchemeQuestion};
use rapt_store::studies::RaterRow;

use crate::shared::prelude::*;

const OWN: &str = "own";
const PARAGRAPH_CHARS: usize = 2000;

pub(super) static BUILT_IN: LazyLock<Vec<LabelScheme>> =
    LazyLock::new(|| serde_json::from_str(include_str!("schemes.json")).expect("the file is valid"));

pub(super) fn paragraph(field: &str, text: &str) -> Result<String> {
    let text = text.trim();
    let is_plain = !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
    if is_plain && (1..=PARAGRAPH_CHARS).contains(&text.chars().count()) {
        return Ok(text.to_owned());
    }
    Err(Failure::invalid(field, format!("The {field} must be plain text of 1 to {PARAGRAPH_CHARS} characters.")))
}

pub(super) fn own(site: &Site, scheme: &OwnScheme) -> Result<LabelScheme> {
    let refuse = |message: &str| Err(Failure::invalid("own_scheme", message));
    if !(2..=9).contains(&scheme.labels.len()) {
        return refuse("A scheme has from 2 to 9 labels.");
    }
    let (title, mut labels) = (input::name(site, "title", &scheme.title)?, Vec::<SchemeLabel>::new());
    for label in &scheme.labels {
        let title = input::name(site, "label", &label.title)?;
        let key = label_key(&title);
        if key == CANNOT_TELL || labels.iter().any(|earlier| earlier.key == key) {
            return refuse(&format!("The scheme has the label {title:?} already."));
        }
        if scheme.level == LabelLevel::Interval && !key.parse().is_ok_and(f64::is_finite) {
            return refuse(&format!("The label {title:?} is not a number, as an interval scheme's must be."));
        }
        let (definition, example) =
            (paragraph("definition", &label.definition)?, paragraph("example", &label.example)?);
        labels.push(SchemeLabel { key, title, definition, examples: vec![example] });
    }
    let questions = vec![SchemeQuestion { key: OWN.into(), title: title.clone() }];
    Ok(LabelScheme { key: OWN.into(), title, level: scheme.level, questions, labels })
}

/// The place of a label that a rater sent. None is "cannot tell".
pub(super) fn place(scheme: &LabelScheme, key: Option<&str>) -> Result<Option<i16>> {
    let find = |key| {
        let place = scheme.labels.iter().position(|label| label.key == key);
        place.map(|place| place as i16).ok_or_else(|| {
            Failure::invalid("label", format!("The label \"{key:.40}\" is outside the scheme {:?}.", scheme.title))
        })
    };
    key.map(find).transpose()
}

/// Each case and its label's key, in an order that differs between raters.
pub(super) fn practice<'a>(scheme: &'a LabelScheme, rater: &RaterRow) -> Vec<(&'a str, &'a str)> {
    let cases = scheme.labels.iter().flat_map(|label| label.examples.iter().map(|case| (&**case, &*label.key)));
    let mut cases: Vec<_> = cases.collect();
    fastrand::Rng::with_seed(rater.id.0.as_u64_pair().0).shuffle(&mut cases);
    cases
}
