//! Retouches a photograph of someone who faces the camera, to shut their eyes, move them, or turn the head.

use glam::{U8Vec3, Vec2, Vec3};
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Covering {
    Mask,
    DarkGlasses,
    EyePatch,
    HandOnMouth,
}

impl Covering {
    pub const ALL: [Self; 4] = [Self::Mask, Self::DarkGlasses, Self::EyePatch, Self::HandOnMouth];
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

    /// Paints the upper lids down over `share` of the opening, in the colour of the cheeks, with a line of lashes.
    pub fn lower_lids(&self, photo: &RgbImage, share: f32) -> RgbImage {
        self.paint_eyes(photo, |eye, point, colour| {
            let (upper, lower) = eye.lids_at(point.x);
            let edge = upper + (lower - upper) * share;
            let skin = (0..5)
                .map(|step| eye.colour(photo, Vec2::new(0.5 * point.x + 0.15 * (step - 2) as f32, 1.0)))
                .sum::<Vec3>()
                / 5.0;
            let across = ramp(1.15 - point.x.abs(), 0.25);
            let lid = across * ramp(point.y - upper + 0.5, 0.3) * ramp(edge + 0.05 - point.y, 0.05);
            let lashes = across * ramp(0.12 - (point.y - edge).abs(), 0.08);
            colour.lerp(0.9 * skin, lid).lerp(0.2 * skin, lashes)
        })
    }

    /// Slides the irises toward the picture's left by this share of an eye's width.
    pub fn move_irises(&self, photo: &RgbImage, share: f32) -> RgbImage {
        self.paint_eyes(photo, |eye, point, colour| {
            let (upper, lower) = eye.lids_at(point.x);
            let opening = ramp((point.y - upper).min(lower - point.y) - 0.02, 0.06);
            let source = Vec2::new(point.x + 2.0 * share, point.y);
            let white = eye.colour(photo, Vec2::new(0.6, 0.0)).max(eye.colour(photo, Vec2::new(-0.6, 0.0)));
            colour.lerp(white.lerp(eye.colour(photo, source), ramp(0.55 - source.x.abs(), 0.1)), opening)
        })
    }

    pub fn cover(&self, photo: &RgbImage, covering: Covering) -> RgbImage {
        let skin = self.eyes[0].colour(photo, Vec2::new(0.0, 1.5));
        RgbImage::from_fn(photo.width(), photo.height(), |x, y| {
            let point = Vec2::new(x as f32, y as f32);
            let on_face = (point - self.centre) / self.radii;
            let over = |eye: &Eye| (eye.local(point) / Vec2::new(1.9, 1.4)).length() < 1.0;
            let folds = |each: f32| 0.9 + 0.1 * (on_face.y * each).sin();
            let colour = match covering {
                Covering::Mask if on_face.length() < 1.05 && on_face.y > 0.3 * on_face.x.abs() - 0.1 => {
                    Vec3::new(150.0, 190.0, 220.0) * folds(25.0)
                }
                Covering::DarkGlasses if self.eyes.iter().any(over) => Vec3::splat(18.0),
                Covering::EyePatch if over(&self.eyes[0]) => Vec3::splat(18.0),
                Covering::HandOnMouth if on_face.x > -0.7 && on_face.x < 1.5 && (0.25..0.95).contains(&on_face.y) => {
                    skin * folds(36.0)
                }
                _ => return *photo.get_pixel(x, y),
            };
            Rgb(colour.as_u8vec3().into())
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

    /// `paint` gets each point and its colour, in an eye's own coordinates, in which its corners are at x = ±1.
    fn paint_eyes(&self, photo: &RgbImage, paint: impl Fn(&Eye, Vec2, Vec3) -> Vec3) -> RgbImage {
        let mut painted = photo.clone();
        for (x, y, pixel) in painted.enumerate_pixels_mut() {
            for eye in &self.eyes {
                let point = eye.local(Vec2::new(x as f32, y as f32));
                if point.abs().max_element() < 1.2 {
                    pixel.0 = paint(eye, point, U8Vec3::from(pixel.0).as_vec3()).round().as_u8vec3().into();
                }
            }
        }
        painted
    }
}

/// 0 up to 0, and 1 from `width` on.
fn ramp(value: f32, width: f32) -> f32 {
    (value / width).clamp(0.0, 1.0)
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

    fn colour(&self, photo: &RgbImage, point: Vec2) -> Vec3 {
        colour_at(photo, self.centre + self.axis.rotate(point))
    }

    fn lids_at(&self, x: f32) -> (f32, f32) {
        let arch = (1.0 - (x / 1.1).powi(2)).max(0.0).powf(0.8);
        (self.upper * arch, self.lower * arch)
    }
}

/// Each pixel takes its colour from `source` of its place.
pub(crate) fn remap(photo: &RgbImage, source: impl Fn(Vec2) -> Vec2) -> RgbImage {
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| {
        Rgb((colour_at(photo, source(Vec2::new(x as f32, y as f32))) + 0.5).as_u8vec3().into())
    })
}

/// Bilinear. The photograph's edge repeats beyond it.
fn colour_at(photo: &RgbImage, point: Vec2) -> Vec3 {
    let point = point.clamp(Vec2::ZERO, Vec2::new(photo.width() as f32, photo.height() as f32) - 1.001);
    let (cell, pixel) = (point.as_uvec2(), |x, y| U8Vec3::from(photo.get_pixel(x, y).0).as_vec3());
    let share = point - cell.as_vec2();
    let row = |y| pixel(cell.x, y).lerp(pixel(cell.x + 1, y), share.x);
    row(cell.y).lerp(row(cell.y + 1), share.y)
}
