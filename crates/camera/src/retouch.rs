//! Warps a photograph of someone who faces the camera, to shut their eyes, move them, or turn the head.

use glam::Vec2;
use image::{Rgb, RgbImage};

/// The points of a face that the warps need.
#[derive(Debug, Clone, Copy)]
pub struct Marks {
    eyes: [Eye; 2],
    nose: Vec2,
    centre: Vec2,
    radii: Vec2,
}

#[derive(Debug, Clone, Copy)]
struct Eye {
    centre: Vec2,
    /// From the centre to the corner on the right.
    axis: Vec2,
    /// The lids' heights at the centre, in lengths of `axis`; down is positive.
    upper: f32,
    lower: f32,
}

impl Marks {
    /// The face mesh's numbers for each eye's corners and lids, the nose, brow, chin and cheeks.
    pub const LANDMARKS: [usize; 13] = [33, 133, 159, 145, 362, 263, 386, 374, 1, 10, 152, 234, 454];

    pub fn new(points: [[f32; 2]; 13]) -> Self {
        let [eyes @ .., nose, brow, chin, left, right] = points.map(Vec2::from);
        Self {
            eyes: [0, 4].map(|first| Eye::new(eyes[first], eyes[first + 1], eyes[first + 2], eyes[first + 3])),
            nose,
            centre: brow.midpoint(chin),
            radii: Vec2::new(left.distance(right), brow.distance(chin)) / 2.0,
        }
    }

    /// Draws the upper lids down over `share` of the opening.
    pub fn lower_lids(&self, photo: &RgbImage, share: f32) -> RgbImage {
        const LASHES: f32 = 0.1;
        const SKIN: f32 = 0.3;
        self.warp_eyes(photo, |eye, point| {
            let (upper, lower) = eye.lids_at(point.x);
            let drop = (lower - upper) * share;
            let (top, stretched) = (upper - LASHES - SKIN, (point.y - (upper - LASHES - SKIN)) / (SKIN + drop));
            let y = if !(top..upper + drop).contains(&point.y) {
                point.y
            } else if stretched < 1.0 {
                top + stretched * SKIN
            } else {
                point.y - drop
            };
            Vec2::new(point.x, y)
        })
    }

    /// Slides the irises toward the picture's left by this share of an eye's width.
    pub fn move_irises(&self, photo: &RgbImage, share: f32) -> RgbImage {
        self.warp_eyes(photo, |eye, point| {
            let (upper, lower) = eye.lids_at(point.x);
            let inside = ((point.y - upper).min(lower - point.y) / 0.08 + 1.0).clamp(0.0, 1.0);
            let room = ((1.0 - point.x.abs()) * 4.0).clamp(0.0, 1.0);
            Vec2::new((point.x + 2.0 * share * inside * room).clamp(point.x.min(-0.9), point.x.max(0.8)), point.y)
        })
    }

    /// Turns the head toward the picture's left and upward, by about so many degrees.
    pub fn turn_head(&self, photo: &RgbImage, yaw: f32, pitch: f32) -> RgbImage {
        let lean = Vec2::new(yaw, pitch).map(|degrees| degrees.to_radians().sin()) * self.radii.x;
        let depth = |point: Vec2| {
            let skull = 1.0 - ((point - self.centre) / (self.radii * 1.35)).length_squared();
            skull.max(0.0) * 0.85 + 0.22 * (-(point - self.nose).length_squared() / (0.3 * self.radii.x).powi(2)).exp()
        };
        // Each point moves by its depth. Of those that land on one pixel, the nearest to the camera is seen.
        remap(photo, |point| {
            let hit =
                (0..=55).rev().map(|step| step as f32 / 50.0).find(|&z| depth(point + lean * z) >= z).unwrap_or(0.0);
            point + lean * (hit + (depth(point + lean * hit) - hit).min(0.02))
        })
    }

    /// `source` works in an eye's own coordinates, in which its corners are at x = ±1.
    fn warp_eyes(&self, photo: &RgbImage, source: impl Fn(&Eye, Vec2) -> Vec2) -> RgbImage {
        remap(photo, |point| match self.eyes.iter().find(|eye| eye.local(point).abs().max_element() < 1.1) {
            Some(eye) => eye.centre + eye.axis.rotate(source(eye, eye.local(point))),
            None => point,
        })
    }
}

impl Eye {
    fn new(left: Vec2, right: Vec2, upper: Vec2, lower: Vec2) -> Self {
        let eye = Self { centre: left.midpoint(right), axis: (right - left) / 2.0, upper: 0.0, lower: 0.0 };
        Self { upper: eye.local(upper).y - 0.03, lower: eye.local(lower).y + 0.03, ..eye }
    }

    fn local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.axis), self.axis.perp_dot(offset)) / self.axis.length_squared()
    }

    fn lids_at(&self, x: f32) -> (f32, f32) {
        let arch = (1.0 - (x / 1.1).powi(2)).max(0.0).powf(0.8);
        (self.upper * arch, self.lower * arch)
    }
}

/// Each pixel takes its colour from `source` of its place. The photograph's edge repeats beyond it.
pub(crate) fn remap(photo: &RgbImage, source: impl Fn(Vec2) -> Vec2) -> RgbImage {
    let last = Vec2::new(photo.width() as f32, photo.height() as f32) - 1.0;
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| {
        let point = source(Vec2::new(x as f32, y as f32)).clamp(Vec2::ZERO, last);
        image::imageops::interpolate_bilinear(photo, point.x, point.y).unwrap_or(Rgb([0; 3]))
    })
}
