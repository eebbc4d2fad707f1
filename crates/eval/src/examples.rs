//! The attention classifier's training examples, and its fits by person.
//!
//! No label here was given by a person who looked at the picture. They are derived from the nominal angles of the
//! head-pose set, or from how a photograph was retouched.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use image::RgbImage;
use rapt_camera::Webcam;
use rapt_engagement::Attention::{self, Paper, Screen, Wandering};
use rapt_engagement::Classifier;
use rapt_learn::{Example, fit_classifier};
use rapt_vision::Engine;

use crate::data::{self, Data, Series, Sitter};
use crate::lab::Lab;
use crate::sitting::{marks, read_uploaded};

const FOLDS: usize = 5;
pub const SCREEN_ANGLES: [i32; 3] = [-15, 0, 15];
pub const WANDERING_PANS: [i32; 4] = [-60, -45, 45, 60];
/// Tilt and pan. Notes often lie beside the laptop.
pub const NOTES_BESIDE: [(i32, i32); 4] = [(-30, -30), (-30, 30), (-60, -30), (-60, 30)];
pub const TILTS: [i32; 7] = [-60, -30, -15, 0, 15, 30, 60];

pub struct Folds {
    pub on_everyone: Classifier,
    without: Vec<Arc<Classifier>>,
}

impl Folds {
    pub fn fit(lab: &mut Lab, data: &Data) -> anyhow::Result<Self> {
        let mut people = lab.map(&data.series, |engine, series| Ok((series.person, of_series(engine, series)?)))?;
        people.extend(lab.map(&data.sitters, |engine, sitter| Ok((sitter.person, of_sitter(engine, sitter)?)))?);
        // The last fold holds nobody.
        let mut fits = lab.map(&Vec::from_iter(0..=FOLDS), |_, &fold| {
            let kept = people.iter().filter(|(person, _)| person % FOLDS != fold);
            Ok(fit_classifier(&kept.flat_map(|(_, examples)| examples.clone()).collect::<Vec<_>>())?)
        })?;
        Ok(Self { on_everyone: fits.remove(FOLDS), without: fits.into_iter().map(Arc::new).collect() })
    }

    /// A classifier that has never seen this person.
    pub fn unseen(&self, person: usize) -> Arc<Classifier> {
        self.without[person % FOLDS].clone()
    }
}

fn of_series(engine: &mut Engine, series: &Series) -> anyhow::Result<Vec<Example>> {
    let mut photos = Vec::new();
    for pan in SCREEN_ANGLES {
        for tilt in SCREEN_ANGLES {
            photos.push((series.photo(tilt, pan)?, Screen));
        }
        photos.extend([
            (series.photo(-30, pan)?, Paper),
            (series.photo(-60, pan)?, Paper),
            (series.photo(60, pan)?, Wandering),
        ]);
    }
    // Twice, so that a look which could be either is taken for notes.
    for (tilt, pan) in NOTES_BESIDE.repeat(2) {
        photos.push((series.photo(tilt, pan)?, Paper));
    }
    for pan in WANDERING_PANS {
        for tilt in TILTS {
            photos.push((series.photo(tilt, pan)?, Wandering));
        }
    }
    label(engine, series.person, &series.photo(0, 0)?, photos)
}

fn of_sitter(engine: &mut Engine, sitter: &Sitter) -> anyhow::Result<Vec<Example>> {
    let (neutral, smiling) = (data::photo(&sitter.neutral)?, data::photo(&sitter.smiling)?);
    let marks = marks(engine, &neutral)?;
    let side = if sitter.person.is_multiple_of(2) { 1.0 } else { -1.0 };
    let photos = vec![
        (smiling, Screen),
        (marks.move_irises(&neutral, 0.16 * side), Screen),
        (marks.move_irises(&neutral, 0.32 * side), Wandering),
        (marks.move_irises(&neutral, -0.32 * side), Wandering),
        (marks.lower_lids(&neutral, 0.5), Paper),
    ];
    label(engine, sitter.person, &neutral, photos)
}

/// Measures each photograph through a webcam, a third of them in dim light.
fn label(
    engine: &mut Engine,
    person: usize,
    at_screen: &RgbImage,
    photos: Vec<(RgbImage, Attention)>,
) -> anyhow::Result<Vec<Example>> {
    let mut measure = |photo: &RgbImage, seed: usize| {
        let webcam = Webcam { seed: seed as u64, brightness: if seed.is_multiple_of(3) { 0.3 } else { 1.0 } };
        read_uploaded(engine, &webcam.film(photo, Duration::ZERO)).map(|observation| observation.face().copied())
    };
    let at_screen = measure(at_screen, 1)?.context("no face was found in a frontal photograph")?;
    let mut examples = Vec::new();
    for (index, (photo, label)) in photos.iter().enumerate() {
        examples.extend(measure(photo, person + index)?.map(|face| Example { face, at_screen, label: *label }));
    }
    Ok(examples)
}
