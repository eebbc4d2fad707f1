//! A public-domain portrait that plays a student.

use std::str::FromStr;
use std::sync::OnceLock;
use std::time::Duration;

use image::{Rgb, RgbImage};

use crate::{Marks, Webcam};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Act {
    Watching,
    LookingAway,
    Asleep,
    Writing,
    Gone,
    Covered,
}

impl FromStr for Act {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match name {
            "watching" => Self::Watching,
            "looking-away" => Self::LookingAway,
            "asleep" => Self::Asleep,
            "writing" => Self::Writing,
            "gone" => Self::Gone,
            "covered" => Self::Covered,
            _ => return Err(format!("{name} is not watching, looking-away, asleep, writing, gone or covered")),
        })
    }
}

struct Portrait {
    jpeg: &'static [u8],
    /// Where the face mesh puts `Marks::LANDMARKS`.
    points: [[f32; 2]; 13],
    poses: [OnceLock<RgbImage>; 6],
}

#[rustfmt::skip]
static PORTRAITS: [Portrait; 2] = [
    Portrait {
        jpeg: include_bytes!("../portraits/collins.jpg"),
        points: [
            [200.6, 134.0], [224.6, 137.4], [210.5, 130.1], [211.4, 138.9], [256.0, 139.0], [281.9, 137.9],
            [271.7, 132.9], [269.1, 141.4], [237.3, 173.8], [240.8, 93.1], [235.5, 237.2], [179.9, 147.9], [301.3, 153.9],
        ],
        poses: [const { OnceLock::new() }; 6],
    },
    Portrait {
        jpeg: include_bytes!("../portraits/hopper.jpg"),
        points: [
            [195.4, 144.1], [223.9, 145.1], [206.6, 139.5], [209.5, 147.3], [257.4, 143.5], [284.5, 140.9],
            [273.8, 137.0], [271.3, 144.2], [242.8, 185.3], [239.3, 98.7], [243.8, 251.5], [168.5, 159.9], [307.9, 156.5],
        ],
        poses: [const { OnceLock::new() }; 6],
    },
];

#[derive(Clone, Copy)]
pub struct Actor {
    portrait: &'static Portrait,
    pub webcam: Webcam,
}

impl Actor {
    /// Even seeds are one person and odd seeds another. Each seed sways in its own way.
    pub fn new(seed: u64) -> Self {
        Self { portrait: &PORTRAITS[seed as usize % PORTRAITS.len()], webcam: Webcam::new(seed) }
    }

    pub fn picture(&self, act: Act, at: Duration) -> RgbImage {
        self.webcam.film(self.photo(act), at)
    }

    /// The pose alone, without sway or noise.
    pub fn photo(&self, act: Act) -> &'static RgbImage {
        self.portrait.poses[act as usize].get_or_init(|| self.portrait.pose(act))
    }

    pub fn marks(&self) -> Marks {
        Marks::new(self.portrait.points)
    }
}

impl Portrait {
    fn pose(&self, act: Act) -> RgbImage {
        let photo = image::load_from_memory(self.jpeg).expect("the portraits are valid").into_rgb8();
        let (marks, (width, height)) = (Marks::new(self.points), photo.dimensions());
        match act {
            Act::Watching => photo,
            Act::LookingAway => marks.turn_head(&marks.move_irises(&photo, 0.19), 70.0, 0.0),
            Act::Asleep => marks.lower_lids(&photo, 1.2),
            Act::Writing => marks.turn_head(&marks.lower_lids(&photo, 0.4), 0.0, -50.0),
            Act::Gone => RgbImage::from_fn(width, height, |x, y| *photo.get_pixel(x / 4, y)),
            Act::Covered => RgbImage::from_pixel(width, height, Rgb([90, 50, 40])),
        }
    }
}
