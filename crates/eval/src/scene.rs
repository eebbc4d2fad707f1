//! Puts photographs together into what a webcam might see.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

/// A tight crop of a face, at a usual size in a plain room.
pub fn seated(crop: &RgbImage) -> RgbImage {
    let mut room = empty_room(320, 240);
    imageops::overlay(&mut room, &imageops::resize(crop, 120, 120, FilterType::CatmullRom), 100, 60);
    room
}

/// A wall with a window and a shelf.
pub fn empty_room(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| match (10 * x / width, 10 * y / height) {
        (0..2, 1..5) => Rgb([200, 215, 230]),
        (7.., 7) => Rgb([90, 60, 40]),
        _ => Rgb([150 - (50 * y / height) as u8; 3]),
    })
}

pub fn scaled(photo: &RgbImage, factor: f32) -> RgbImage {
    let side = |pixels: u32| (pixels as f32 * factor) as u32;
    imageops::resize(photo, side(photo.width()), side(photo.height()), FilterType::Triangle)
}

/// One half is in shadow, from the middle of the face on.
pub fn lit_from_the_side(photo: &RgbImage) -> RgbImage {
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| {
        let light = 0.7 + 0.3 * (30.0 * (x as f32 / photo.width() as f32 - 0.5)).tanh();
        Rgb(photo.get_pixel(x, y).0.map(|value| (f32::from(value) * light) as u8))
    })
}

/// Adds the head in the middle of `other`, `across` of the way from the left edge to the right.
/// Behind, it is smaller and the student hides it; in front, it hides the student.
pub fn with_passer(student: &RgbImage, other: &RgbImage, across: f32, in_front: bool) -> RgbImage {
    let other = scaled(other, if in_front { 1.1 } else { 0.6 });
    let in_head = |photo: &RgbImage, x: f32, y: f32| {
        let (width, height) = (photo.width() as f32, photo.height() as f32);
        ((x - width / 2.0) / (0.24 * width)).hypot((y - height / 2.0) / (0.45 * height)) < 1.0
    };
    let left = across * student.width() as f32 - other.width() as f32 / 2.0;
    RgbImage::from_fn(student.width(), student.height(), |x, y| {
        let shown = in_head(&other, x as f32 - left, y as f32) && (in_front || !in_head(student, x as f32, y as f32));
        if shown { *other.get_pixel((x as f32 - left) as u32, y) } else { *student.get_pixel(x, y) }
    })
}
