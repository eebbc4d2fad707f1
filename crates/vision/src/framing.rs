//! Chooses the part of the picture that a browser uploads, and how coarsely.

use glam::Vec2;
use rapt_protocol::{Region, View};

use crate::square::Square;

/// The crop's side over the face's: the mesh's own margin, and room to move.
const MARGIN: f32 = 1.55;
/// Pixels on the longer side and JPEG quality, from the finest to the coarsest.
const GRADES: [(u16, u8); 7] = [(208, 70), (208, 60), (208, 50), (208, 40), (192, 35), (176, 35), (160, 30)];
/// Regions lie on this grid, so that they stay put while a face sways.
const GRID: f32 = 16.0;
/// Four such crops a second and a whole frame now and then stay under 150 kbit/s.
const MOST_BYTES: usize = 4200;
/// Small crops in a row before a finer grade is tried.
const SMALL_CROPS_TO_REFINE: u32 = 4;

/// For counting heads, and while nobody is in sight. The detector sees fewer pixels than even this.
pub(crate) const LOOKOUT: View = View { region: None, longest_side: 192, quality: 40 };
/// A face of fewer pixels than this is not found.
const LEAST_FACE: f32 = 20.0;
const FINEST_LOOKOUT: f32 = 480.0;

/// The whole picture, finely enough to show a face whose side is so many of the camera's pixels.
pub(crate) fn lookout_for(side: f32, camera: Vec2) -> View {
    let needed = (camera.max_element() * LEAST_FACE / side / 96.0).ceil() * 96.0;
    View { longest_side: (needed.min(FINEST_LOOKOUT) as u16).max(LOOKOUT.longest_side), ..LOOKOUT }
}

#[derive(Debug)]
pub(crate) struct Framing {
    framed: Option<(Square, Region)>,
    grade: usize,
    small_in_a_row: u32,
    pub is_dim: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self { framed: None, grade: 2, small_in_a_row: 0, is_dim: false }
    }
}

impl Framing {
    /// Cameras differ in noise and browsers in overhead, so the grade follows the size of what arrives.
    pub fn crop_arrived(&mut self, bytes: usize) {
        self.small_in_a_row = if bytes < MOST_BYTES * 5 / 6 { self.small_in_a_row + 1 } else { 0 };
        if bytes > MOST_BYTES {
            self.grade = (self.grade + 1).min(GRADES.len() - 1);
        } else if self.small_in_a_row == SMALL_CROPS_TO_REFINE {
            (self.grade, self.small_in_a_row) = (self.grade.saturating_sub(1), 0);
        }
    }

    /// JPEG's steps are fixed in size, so they swallow a dim picture, which takes few bytes in any case.
    pub fn for_the_light(&self, view: View) -> View {
        View { quality: if self.is_dim { 100 - (100 - view.quality) / 3 } else { view.quality }, ..view }
    }

    pub fn forget_region(&mut self) {
        self.framed = None;
    }

    pub fn around(&mut self, face: Square, camera: Vec2) -> View {
        let still_fits =
            |(then, _): &(Square, Region)| then.distance_to(face) < 0.1 && then.growth_to(face).abs() < 0.1;
        let (_, region) =
            *self.framed.insert(self.framed.filter(still_fits).unwrap_or_else(|| (face, region_around(face, camera))));
        let (longest_side, quality) = GRADES[self.grade];
        View { region: Some(region), longest_side, quality }
    }
}

fn region_around(face: Square, camera: Vec2) -> Region {
    let size = Vec2::splat((face.side * MARGIN / GRID).ceil() * GRID).min(camera);
    let corner = (((face.centre - size / 2.0) / GRID).round() * GRID).clamp(Vec2::ZERO, camera - size);
    Region { x: corner.x as u16, y: corner.y as u16, width: size.x as u16, height: size.y as u16 }
}
