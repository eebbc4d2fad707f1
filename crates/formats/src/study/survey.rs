//! The MES paper's survey: a row for each student, with a rating from 0 to 5 for each emotion that was seen.

use super::{EMOTION_NAMES, is_missing, is_summary, read};
use crate::cancel;
use crate::table::Result;

pub struct Survey {
    /// In the order of `Emotion::ALL`.
    pub rows: Vec<[Option<f64>; 7]>,
    /// How many values lie outside 0 to 5.
    pub off_scale: usize,
}

/// Whether whole ratings end in a row of fractions that are their means, to one decimal place.
fn ends_in_averages(rows: &[[Option<f64>; 7]]) -> bool {
    let Some((last, above)) = rows.split_last() else { return false };
    let has_fraction = |row: &[Option<f64>; 7]| row.iter().flatten().any(|value| value.fract() != 0.0);
    let is_mean = |(column, value): (usize, &Option<f64>)| {
        let ratings = above.iter().filter_map(|row| row[column]);
        value.is_none_or(|value| (ratings.clone().sum::<f64>() / ratings.count() as f64 - value).abs() < 0.051)
    };
    has_fraction(last) && !above.iter().any(has_fraction) && last.iter().enumerate().all(is_mean)
}

impl Survey {
    /// Among observers' whole numbers, one off the scale is a slip, and is refused. A table mostly of fractions was
    /// computed, and may stray a little.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let table = read(bytes, "Angry, Disgust, Fear, Happy, Sad, Surprise and Neutral", |header| {
            EMOTION_NAMES.iter().filter_map(|names| header.find(names)).count() > 1
        })?;
        let columns = EMOTION_NAMES.iter().map(|names| table.header().require(names)).collect::<Result<Vec<_>>>()?;
        let (mut rows, mut off_scale, mut first_slip) = (Vec::new(), 0, None);
        let students = table.rows().filter(|row| !is_summary(row.first_text()));
        for row in students.clone() {
            cancel::check()?;
            let mut ratings = [None; 7];
            for (rating, &column) in ratings.iter_mut().zip(&columns) {
                *rating = if is_missing(row.text(column)) { None } else { row.decimal(column)? };
                let Some(value) = rating.filter(|value| !(0.0..=5.0).contains(value)) else { continue };
                let slip = || row.cell_error(column, "is outside the scheme, which is 0 to 5");
                if !(-5.0..=10.0).contains(&value) {
                    return Err(slip());
                }
                first_slip.get_or_insert_with(slip);
                off_scale += 1;
            }
            rows.push(ratings);
        }
        if let Some(last) = students.last().filter(|_| ends_in_averages(&rows)) {
            return Err(
                last.error("it seems to hold the averages of the rows above. Remove it, or head it \"Average\"")
            );
        }
        let values = || rows.iter().flatten().flatten();
        let is_computed = 2 * values().filter(|value| value.fract() != 0.0).count() > values().count();
        first_slip.filter(|_| !is_computed).map_or(Ok(Self { rows, off_scale }), Err)
    }
}
