//! Chooses the part of the picture that a browser uploads.

use glam::Vec2;
use rapt_engagement::{Region, View};

use crate::square::Square;

/// The crop's side over the face's: the mesh's own margin, and room to move.
const MARGIN: f32 = 1.75;
const SIDE: u16 = 192;
const QUALITY: u8 = 60;
/// Regions lie on this grid, so that they stay put while a face sways.
const GRID: f32 = 16.0;

#[derive(Debug, Default)]
pub(crate) struct Framing {
    framed: Option<(Square, Region)>,
}

impl Framing {
    pub fn around(&mut self, face: Square, camera: Vec2) -> View {
        let still_fits =
            |(then, _): &(Square, Region)| then.distance_to(face) < 0.12 && then.growth_to(face).abs() < 0.1;
        let (_, region) =
            *self.framed.insert(self.framed.filter(still_fits).unwrap_or_else(|| (face, region_around(face, camera))));
        View { region: Some(region), longest_side: SIDE, quality: QUALITY }
    }
}

fn region_around(face: Square, camera: Vec2) -> Region {
    let size = Vec2::splat((face.side * MARGIN / GRID).ceil() * GRID).min(camera);
    let corner = (((face.centre - size / 2.0) / GRID).round() * GRID).clamp(Vec2::ZERO, camera - size);
    Region { x: corner.x as u16, y: corner.y as u16, width: size.x as u16, height: size.y as u16 }
}
