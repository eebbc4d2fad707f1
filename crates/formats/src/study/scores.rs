//! Rows as in the MES paper's evaluation: the parts of a score, and an observer's verdict.

use rapt_engagement::Settings;

use super::{EMOTION_NAMES, is_summary, label_key, no_rows, read};
use crate::table::Result;
use crate::{Column, Row, cancel};

const EMOTION: &[&str] = &["Emotion label", "emotion"];
const EMOTION_PROBABILITY: &[&str] = &["Emotion Probability", "p_emotion"];
const WEIGHT: &[&str] = &["Corresponding Weights", "Corresponding Weight", "Emotion Weight", "weights", "weight"];
const FOCUS: &[&str] = &["Focus Probability", "Engagement Probability", "p_engaged"];
const TRUTH: &[&str] = &["Ground Truth (ACTUAL)", "Ground Truth", "actual", "truth"];

/// Each row's score by the paper's equation 2, and whether the student was engaged. A score in the file is not read.
pub fn read_scores(bytes: &[u8]) -> Result<Vec<(f64, bool)>> {
    let columns = "Emotion label, Emotion Probability, Focus Probability and Ground Truth";
    let table = read(bytes, columns, |header| {
        [EMOTION, EMOTION_PROBABILITY, FOCUS, TRUTH].iter().filter_map(|names| header.find(names)).count() > 1
    })?;
    let header = table.header();
    let (probability, focus) = (header.require(EMOTION_PROBABILITY)?, header.require(FOCUS)?);
    let (emotion, truth) = (header.require(EMOTION)?, header.require(TRUTH)?);
    let weight = header.find(WEIGHT).map(|_| header.require(WEIGHT)).transpose()?;
    let published = Settings::default().weights.values();
    let read_row = |row: Row| {
        cancel::check()?;
        let name = label_key(row.required(emotion)?);
        let outside = || row.cell_error(emotion, "is not angry, disgust, fear, happy, sad, surprise or neutral");
        let emotion = EMOTION_NAMES.iter().position(|names| names.contains(&&*name)).ok_or_else(outside)?;
        let weight = weight.map_or(Ok(published[emotion]), |column| up_to(100.0, row, column))?;
        let engaged = match &*label_key(row.required(truth)?) {
            "engaged" | "yes" | "true" | "1" => true,
            "not_engaged" | "notengaged" | "disengaged" | "no" | "false" | "0" => false,
            _ => return Err(row.cell_error(truth, "is neither \"engaged\" nor \"not engaged\"")),
        };
        Ok((up_to(1.0, row, probability)? * weight + up_to(1.0, row, focus)?, engaged))
    };
    let rows = table.rows().filter(|row| !is_summary(row.first_text())).map(read_row).collect::<Result<Vec<_>>>()?;
    Some(rows).filter(|rows| !rows.is_empty()).ok_or_else(no_rows)
}

fn up_to(most: f64, row: Row, column: Column) -> Result<f64> {
    match row.decimal(column)? {
        Some(value) if (0.0..=most).contains(&value) => Ok(value),
        Some(_) => Err(row.cell_error(column, &format!("is not from 0 to {most}"))),
        None => Err(row.cell_error(column, "is empty")),
    }
}
