//! Films a photograph: the sitter sways, and the sensor adds noise.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Affine2, Vec2};
use image::RgbImage;

use crate::retouch::remap;

#[derive(Debug, Clone, Copy)]
pub struct Webcam {
    pub seed: u64,
    /// 1 leaves the photograph's own.
    pub brightness: f32,
}

impl Webcam {
    /// The sway repeats after this long, so a film of this length can be played in a loop.
    pub const CYCLE: Duration = Duration::from_secs(6);

    pub fn new(seed: u64) -> Self {
        Self { seed, brightness: 1.0 }
    }

    pub fn film(&self, photo: &RgbImage, at: Duration) -> RgbImage {
        let mut phases = fastrand::Rng::with_seed(self.seed);
        let mut wave = |cycles: f32| (TAU * (cycles * at.div_duration_f32(Self::CYCLE) + phases.f32())).sin();
        let centre = Vec2::new(photo.width() as f32, photo.height() as f32) / 2.0;
        let shift = Vec2::new(0.025 * wave(1.0) + 0.006 * wave(4.0), 0.012 * wave(2.0)) * centre.y;
        let sway = Affine2::from_scale_angle_translation(
            Vec2::splat(1.0 + 0.012 * wave(1.0)),
            0.025 * wave(1.0),
            centre + shift,
        ) * Affine2::from_translation(-centre);
        let mut picture = remap(photo, |point| sway.transform_point2(point));

        let mut noise = fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ at.as_millis() as u64);
        for pixel in picture.pixels_mut() {
            // The difference of two even draws, with a deviation of about 2.5 levels.
            let [a, b, ..] = noise.u32(..).to_le_bytes();
            let grain = (f32::from(a) - f32::from(b)) / 42.0;
            pixel.0 = pixel.0.map(|level| (f32::from(level) * self.brightness + grain + 0.5) as u8);
        }
        picture
    }
}
