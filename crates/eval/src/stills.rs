//! Single pictures: calm and smiling portraits, shut and open eyes, and the same readings for every group.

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

pub const AS_FILES: (&str, Reader) = ("as files", |engine, path| read_file(engine, &fs::read(path)?));
pub const UPLOADED: (&str, Reader) = ("uploaded", |engine, path| read_uploaded(engine, &data::photo(path)?));
const DIM_FILES: (&str, Reader) = ("as files, dim", |engine, path| read_file(engine, &encode(&dimmed(path)?, 90)));
const DIM_UPLOADED: (&str, Reader) = ("uploaded, dim", |engine, path| read_uploaded(engine, &dimmed(path)?));

/// A quarter of the brightness, with the sensor's noise undiminished.
fn dimmed(path: &Path) -> anyhow::Result<RgbImage> {
    Ok(Webcam { seed: 0, brightness: 0.25 }.film(&data::photo(path)?, Duration::ZERO))
}

pub fn figures(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for way in [AS_FILES, UPLOADED] {
        figures.extend(portraits(lab, data, folds, way)?);
        figures.extend(eyes(lab, data, way)?);
    }
    for way in [AS_FILES, UPLOADED, DIM_FILES, DIM_UPLOADED] {
        figures.extend(groups(lab, data, way)?);
    }
    Ok(figures)
}

fn portraits(lab: &mut Lab, data: &Data, folds: &Folds, (way, read): (&str, Reader)) -> anyhow::Result<[Figure; 4]> {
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
        Figure::share(format!("Neutral portraits score 3.6 or more, {way}"), scores_well(0)).at_least(98.0),
        Figure::share(format!("Smiling portraits score 3.6 or more, {way}"), scores_well(1)).at_least(98.0),
        Figure::share(format!("Smiling portraits read happy, {way}"), reads_happy(1)).at_least(95.0),
        Figure::share(format!("Neutral portraits read happy, {way}"), reads_happy(0)).lower_is_better(),
    ])
}

fn eyes(lab: &mut Lab, data: &Data, (way, read): (&str, Reader)) -> anyhow::Result<[Figure; 2]> {
    let mut closed =
        |folder| anyhow::Ok(read_all(lab, &data.list(folder)?, read)?.into_iter().map(|reading| is_closed(&reading)));
    Ok([
        Figure::share(format!("Shut eyes read `eyes_closed`, {way}"), closed("eyes/closed")?).at_least(90.0),
        Figure::share(format!("Open eyes read `eyes_closed`, {way}"), closed("eyes/presumed-open")?).at_most(3.0),
    ])
}

fn groups(lab: &mut Lab, data: &Data, (way, read): (&str, Reader)) -> anyhow::Result<Vec<Figure>> {
    let (mut figures, mut closed, mut low) = (Vec::new(), Vec::new(), Vec::new());
    let is_low =
        |reading: &Reading| score(reading).is_some_and(|score| f64::from(score) < Settings::default().threshold);
    for folder in data.list("fairface")? {
        let group = folder.file_name().unwrap_or_default();
        let readings = read_all(lab, &data.list(Path::new("fairface").join(group))?, read)?;
        let found = readings.iter().map(|reading| reading.attention.is_scored());
        figures.push(Figure::share(format!("Face found, {}, {way}", group.display()), found).at_least(95.0));
        let scored = || readings.iter().filter(|reading| reading.attention.is_scored());
        closed.push(Vec::from_iter(scored().map(is_closed)));
        low.push(Vec::from_iter(scored().map(is_low)));
        if [AS_FILES.0, DIM_FILES.0].contains(&way) {
            figures.push(
                Figure::share(format!("Reads `eyes_closed`, {}, {way}", group.display()), scored().map(is_closed))
                    .lower_is_better(),
            );
            figures.push(
                Figure::share(format!("Scores under 3, {}, {way}", group.display()), scored().map(is_low))
                    .lower_is_better(),
            );
        }
    }
    for (what, groups) in [("`eyes_closed`", closed), ("a score under 3", low)] {
        figures.push(Figure::share(format!("FairFace with {what}, {way}"), groups.concat()).lower_is_better());
        figures.push(Figure::p_value(format!("Groups alike in {what} (p-value), {way}"), &groups));
    }
    Ok(figures)
}

/// With the built-in classifier, which was fitted on none of these people.
fn read_all(lab: &mut Lab, paths: &[PathBuf], read: Reader) -> anyhow::Result<Vec<Reading>> {
    lab.map(paths, |engine, path| {
        Ok(Reading::of_still(&read(engine, path)?, &Classifier::built_in(), &Settings::default()))
    })
}

fn is_closed(reading: &Reading) -> bool {
    reading.attention == Attention::EyesClosed
}

fn score(reading: &Reading) -> Option<f32> {
    reading.expression?.score
}
