//! Single pictures: calm and smiling portraits, and shut and open eyes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;
use rapt_camera::{Webcam, encode};
use rapt_engagement::{Attention, Classifier, Emotion, Observation, Reading, Settings};
use rapt_vision::Engine;

use crate::data::{self, Data};
use crate::examples::Folds;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::{read_file, read_uploaded};

pub type Reader = fn(&mut Engine, &Path) -> anyhow::Result<Observation>;

pub const AS_FILES: (&str, Reader) = ("As files", |engine, path| read_file(engine, &fs::read(path)?));
pub const UPLOADED: (&str, Reader) = ("Uploaded", |engine, path| read_uploaded(engine, &data::photo(path)?));
pub const DIM_FILES: (&str, Reader) = ("As files, dim", |engine, path| read_file(engine, &encode(&dimmed(path)?, 90)));
pub const DIM_UPLOADED: (&str, Reader) = ("Uploaded, dim", |engine, path| read_uploaded(engine, &dimmed(path)?));

/// A quarter of the brightness, with the sensor's noise undiminished.
fn dimmed(path: &Path) -> anyhow::Result<RgbImage> {
    Ok(Webcam { seed: 0, brightness: 0.25 }.film(&data::photo(path)?, Duration::ZERO))
}

pub fn figures(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (way, read) in [AS_FILES, UPLOADED] {
        let own = portraits(lab, data, folds, read)?.into_iter().chain(eyes(lab, data, read)?);
        figures.extend(own.map(|figure| figure.under(way)));
    }
    Ok(figures)
}

fn portraits(lab: &mut Lab, data: &Data, folds: &Folds, read: Reader) -> anyhow::Result<[Figure; 4]> {
    let unseen = Vec::from_iter(data.sitters.iter().filter(|sitter| sitter.is_new_to_the_emotion_model()));
    let pairs = lab.map(&unseen, |engine, sitter| {
        let mut still = |path| {
            anyhow::Ok(Reading::of_still(&read(engine, path)?, &folds.unseen(sitter.person), &Settings::default()))
        };
        Ok([still(&sitter.neutral)?, still(&sitter.smiling)?])
    })?;
    let scores_well =
        |which: usize| pairs.iter().map(move |pair| score(&pair[which]).is_some_and(|score| score >= 3.6));
    let is_happy = |reading: &Reading| {
        reading.expression.and_then(|it| it.emotions).is_some_and(|it| it.likeliest().0 == Emotion::Happy)
    };
    let reads_happy = |which: usize| pairs.iter().map(move |pair| is_happy(&pair[which]));
    Ok([
        Figure::share("Neutral portraits score 3.6 or more", scores_well(0)).at_least(98.0),
        Figure::share("Smiling portraits score 3.6 or more", scores_well(1)).at_least(98.0),
        Figure::share("Smiling portraits read happy", reads_happy(1)).at_least(95.0),
        Figure::share("Neutral portraits read happy", reads_happy(0)).lower_is_better(),
    ])
}

fn eyes(lab: &mut Lab, data: &Data, read: Reader) -> anyhow::Result<[Figure; 2]> {
    let mut closed =
        |folder| anyhow::Ok(read_all(lab, &data.list(folder)?, read)?.into_iter().map(|reading| is_closed(&reading)));
    Ok([
        Figure::share("Shut eyes read `eyes_closed`", closed("eyes/closed")?).at_least(90.0),
        Figure::share("Open eyes read `eyes_closed`", closed("eyes/presumed-open")?).at_most(3.0),
    ])
}

/// With the built-in classifier, which was fitted on none of these people.
pub fn read_all(lab: &mut Lab, paths: &[PathBuf], read: Reader) -> anyhow::Result<Vec<Reading>> {
    lab.map(paths, |engine, path| {
        Ok(Reading::of_still(&read(engine, path)?, &Classifier::built_in(), &Settings::default()))
    })
}

pub fn scores_low(reading: &Reading) -> bool {
    score(reading).is_some_and(|score| f64::from(score) < Settings::default().threshold)
}

pub fn is_closed(reading: &Reading) -> bool {
    reading.attention == Attention::EyesClosed
}

fn score(reading: &Reading) -> Option<f32> {
    reading.expression?.score
}
