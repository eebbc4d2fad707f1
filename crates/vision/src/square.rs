//! A turned square in the camera's picture: where a face is, or what a model is shown.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Vec2};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Square {
    pub centre: Vec2,
    pub side: f32,
    /// Radians, clockwise.
    pub angle: f32,
}

impl Square {
    pub fn scaled(self, factor: f32) -> Self {
        Self { side: self.side * factor, ..self }
    }

    /// From the pixels of a patch with `pixels` on each side to the camera's.
    pub fn to_camera(self, pixels: usize) -> Affine2 {
        let pixels = pixels as f32;
        Affine2::from_scale_angle_translation(Vec2::splat(self.side / pixels), self.angle, self.centre)
            * Affine2::from_translation(Vec2::splat(-pixels / 2.0))
    }

    /// How far the other's centre is, in sides of this one.
    pub fn distance_to(self, other: Self) -> f32 {
        self.centre.distance(other.centre) / self.side
    }

    /// The logarithm of the other's size over this one's.
    pub fn growth_to(self, other: Self) -> f32 {
        (other.side / self.side).ln()
    }

    /// Part of the way to the other, and turned as that is.
    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            centre: self.centre.lerp(other.centre, share),
            side: self.side + (other.side - self.side) * share,
            ..other
        }
    }

    /// Where it is once the camera gives pictures of another size. Cameras scale about the centre, and crop to change shape.
    pub fn resized(self, from: Vec2, to: Vec2) -> Self {
        let factor = to.max_element() / from.max_element();
        Self { centre: to / 2.0 + (self.centre - from / 2.0) * factor, ..self.scaled(factor) }
    }

    pub fn turn_to(self, other: Self) -> f32 {
        (other.angle - self.angle + PI).rem_euclid(TAU) - PI
    }
}

/// The centre and the size of the tightest box around `points` whose sides lie at `angle`.
pub(crate) fn bounds(points: impl Iterator<Item = Vec2>, angle: f32) -> (Vec2, Vec2) {
    let level = Vec2::from_angle(-angle);
    let (low, high) = points
        .map(|point| level.rotate(point))
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    (Vec2::from_angle(angle).rotate((low + high) / 2.0), high - low)
}
