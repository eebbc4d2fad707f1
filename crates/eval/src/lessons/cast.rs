//! One person's films, each made when a story first needs it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Context;
use image::{Rgb, RgbImage};
use rapt_camera::{Covering, Marks, Webcam};
use rapt_vision::Engine;

use crate::data::{self, Data, Series, Sitter};
use crate::scene;
use crate::sitting::{Film, marks};

/// Steps in which someone crosses the picture.
pub const CROSSING: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shot {
    Ahead,
    /// Nominal tilt and pan.
    Turned(i32, i32),
    Shut,
    Dim,
    SideLit,
    Smiling,
    Wearing(Covering),
    Passed {
        step: u32,
        in_front: bool,
    },
    EmptyChair,
    Covered,
}

pub struct Cast<'a> {
    pub person: usize,
    series: Option<&'a Series>,
    sitter: Option<&'a Sitter>,
    ahead: RgbImage,
    marks: Marks,
    /// Someone else, looking away, so that following them by mistake would show.
    passer: RgbImage,
    films: RefCell<HashMap<Shot, Rc<Film>>>,
}

impl<'a> Cast<'a> {
    /// The head-pose series take the first places, and the portraits the rest.
    pub fn new(engine: &mut Engine, data: &'a Data, place: usize) -> anyhow::Result<Self> {
        let series = data.series.get(place);
        let sitter = place.checked_sub(data.series.len()).and_then(|place| data.sitters.get(place));
        let (person, ahead) = match (series, sitter) {
            (Some(series), _) => (series.person, series.photo(0, 0)?),
            (None, Some(sitter)) => (sitter.person, portrait(&sitter.neutral)?),
            (None, None) => anyhow::bail!("the cast has no place {place}"),
        };
        let passer = data.series[(place + 2) % data.series.len()].photo(0, 45)?;
        Ok(Self { person, series, sitter, marks: marks(engine, &ahead)?, ahead, passer, films: RefCell::default() })
    }

    pub fn turns_head(&self) -> bool {
        self.series.is_some()
    }

    /// The side to which this person looks away.
    pub fn side(&self) -> i32 {
        if self.person.is_multiple_of(2) { 1 } else { -1 }
    }

    pub fn film(&self, shot: Shot) -> anyhow::Result<Rc<Film>> {
        if let Some(film) = self.films.borrow().get(&shot) {
            return Ok(film.clone());
        }
        let (width, height) = self.ahead.dimensions();
        let photo = match shot {
            Shot::Ahead | Shot::Dim => self.ahead.clone(),
            Shot::Turned(tilt, pan) => self.series.context("a portrait has one pose")?.photo(tilt, pan)?,
            Shot::SideLit => scene::lit_from_the_side(&self.ahead),
            Shot::Smiling => portrait(&self.sitter.context("only portraits smile")?.smiling)?,
            Shot::Shut => self.marks.lower_lids(&self.ahead, 1.0),
            Shot::Wearing(covering) => self.marks.cover(&self.ahead, covering),
            Shot::Passed { step, in_front } => {
                scene::with_passer(&self.ahead, &self.passer, step as f32 / (CROSSING - 1) as f32, in_front)
            }
            Shot::EmptyChair => scene::empty_room(width, height),
            Shot::Covered => RgbImage::from_pixel(width, height, Rgb([70, 35, 30])),
        };
        let webcam = Webcam { seed: self.person as u64, brightness: if shot == Shot::Dim { 0.25 } else { 1.0 } };
        Ok(self.films.borrow_mut().entry(shot).or_insert(Rc::new(Film::new(photo, webcam))).clone())
    }
}

fn portrait(path: &Path) -> anyhow::Result<RgbImage> {
    Ok(scene::scaled(&data::photo(path)?, 2.0 / 3.0))
}
