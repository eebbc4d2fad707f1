//! A decoded frame. It stays in JPEG's own Y, Cb and Cr planes, so that only the pixels which a model
//! looks at are ever converted to RGB.

use glam::{Affine2, Mat2, Vec2};
use image::metadata::Orientation;
use rapt_protocol::{Region, Size};

#[derive(Default)]
pub(crate) struct Plane {
    pub samples: Vec<u8>,
    pub width: usize,
    pub height: usize,
    pub stride: usize,
    /// From the camera's pixels to this plane's.
    pub from_camera: Affine2,
}

impl Plane {
    pub fn resize(&mut self, width: usize, height: usize, stride: usize, rows: usize) {
        (self.width, self.height, self.stride) = (width, height, stride);
        // Sampling reads one row and one pixel past the last, with no weight.
        let length = stride * (rows + 1) + 2;
        if length != self.samples.len() {
            // What is cut off, or left behind by a move to a larger buffer, is out of reach of any later wipe.
            self.samples.fill(0);
            self.samples.resize(length, 0);
        }
    }

    pub fn fill(&mut self, value: u8) {
        self.resize(1, 1, 1, 1);
        self.samples.fill(value);
    }
}

#[derive(Default)]
pub(crate) struct Picture {
    /// Y, Cb and Cr.
    pub planes: [Plane; 3],
    /// What its Exif says must be done to show it.
    pub orientation: Option<Orientation>,
    pub corner: Vec2,
    pub extent: Vec2,
    pub camera: Vec2,
}

impl Picture {
    pub fn luma(&self) -> &Plane {
        &self.planes[0]
    }

    pub fn centre(&self) -> Vec2 {
        self.corner + self.extent / 2.0
    }

    pub fn is_whole(&self) -> bool {
        self.extent == self.camera
    }

    /// The frame's pixels for each of the camera's.
    pub fn resolution(&self) -> f32 {
        self.luma().from_camera.x_axis.length()
    }

    /// Says where in the camera's picture the planes lie.
    pub fn place(&mut self, placement: Option<(Region, Size)>) {
        let point = |x: u16, y: u16| Vec2::new(x.into(), y.into());
        let size = |plane: &Plane| Vec2::new(plane.width as f32, plane.height as f32);
        let to_stored = to_stored(self.orientation.unwrap_or(Orientation::NoTransforms));
        let shown = |plane: &Plane| (to_stored * size(plane)).abs();
        (self.corner, self.extent, self.camera) = match placement {
            Some((region, camera)) => {
                (point(region.x, region.y), point(region.width, region.height), point(camera.width, camera.height))
            }
            None => (Vec2::ZERO, shown(self.luma()), shown(self.luma())),
        };
        let centre = self.centre();
        for plane in &mut self.planes {
            let matrix = to_stored * Mat2::from_diagonal(shown(plane) / self.extent);
            // Whole numbers are the centres of pixels.
            plane.from_camera =
                Affine2::from_mat2_translation(matrix, size(plane) / 2.0 - 0.5 - matrix * (centre - 0.5));
        }
    }
}

/// From directions in the picture as it is shown to those in the file.
fn to_stored(orientation: Orientation) -> Mat2 {
    let (right, down) = match orientation {
        Orientation::NoTransforms => (Vec2::X, Vec2::Y),
        Orientation::FlipHorizontal => (-Vec2::X, Vec2::Y),
        Orientation::FlipVertical => (Vec2::X, -Vec2::Y),
        Orientation::Rotate180 => (-Vec2::X, -Vec2::Y),
        Orientation::Rotate90 => (-Vec2::Y, Vec2::X),
        Orientation::Rotate270 => (Vec2::Y, -Vec2::X),
        Orientation::Rotate90FlipH => (Vec2::Y, Vec2::X),
        Orientation::Rotate270FlipH => (-Vec2::Y, -Vec2::X),
    };
    Mat2::from_cols(right, down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[expect(unsafe_code, reason = "only so can the buffer be seen past its end")]
    fn a_smaller_frame_leaves_nothing_of_a_larger_one() {
        let mut plane = Plane::default();
        plane.resize(64, 64, 64, 64);
        plane.samples.fill(200);
        let larger = plane.samples.len();
        plane.resize(8, 8, 8, 8);
        assert!(plane.samples.capacity() >= larger);
        // SAFETY: the larger frame wrote these bytes, and they are within the buffer.
        unsafe { plane.samples.set_len(larger) };
        assert!(plane.samples.iter().all(|&sample| sample == 0));
    }
}
