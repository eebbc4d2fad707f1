//! Tells whether a face has only swayed since it was last measured, so that the mesh can be skipped.
//!
//! A small grey patch of the measured face is laid over the new frame (Lucas-Kanade, with shift, turn and size).
//! The face is unchanged only if every part of it then matches, and each eye above all, so that a blink or a
//! glance is always measured. The patch is always that of the measured frame, so slow changes add up.

use glam::{Mat4, Vec2, Vec4};

use crate::mesh::{EYE_CORNERS, Landmarks};
use crate::picture::Picture;
use crate::square::Square;
use crate::warp;

const SIDE: usize = 48;
/// Brows to chin, with little background.
const SHARE_OF_FACE: f32 = 0.8;
const STEPS: usize = 3;
const BLOCK: usize = 12;
const EYE_WINDOW: [usize; 2] = [12, 6];
/// The root mean square of the change, over the deviation of the face or of the eye.
const FACE_TOLERANCE: f32 = 0.3;
const EYE_TOLERANCE: f32 = 0.22;

type Patch = [[f32; SIDE]; SIDE];

pub(crate) struct Likeness {
    patch: Patch,
    /// The first column and row of each eye's window.
    eyes: [[usize; 2]; 2],
}

impl Likeness {
    pub fn of(picture: &Picture, face: Square, landmarks: &Landmarks) -> Box<Self> {
        let to_patch = face.scaled(SHARE_OF_FACE).to_camera(SIDE).inverse();
        let eyes = EYE_CORNERS.map(|[left, right]| {
            let centre = to_patch.transform_point2(landmarks.flat(left).midpoint(landmarks.flat(right)));
            [0, 1].map(|axis| {
                ((centre[axis] - EYE_WINDOW[axis] as f32 / 2.0).round() as usize).min(SIDE - EYE_WINDOW[axis])
            })
        });
        Box::new(Self { patch: cut(picture, face), eyes })
    }

    /// Where the face is now, if nothing else about it has changed.
    pub fn find(&self, picture: &Picture, mut face: Square) -> Option<Square> {
        let mut now = cut(picture, face);
        for _ in 0..STEPS {
            let [x, y, growth, turn] = self.misalignment(&now).to_array();
            let shift = Vec2::from_angle(face.angle).rotate(Vec2::new(x, y)) * face.side * SHARE_OF_FACE / SIDE as f32;
            face = Square { centre: face.centre + shift, side: face.side * (1.0 + growth), angle: face.angle + turn };
            now = cut(picture, face);
            if self.matches(&now) {
                return Some(face);
            }
        }
        None
    }

    /// One Gauss-Newton step, on every other row.
    fn misalignment(&self, now: &Patch) -> Vec4 {
        let (mut normal, mut pull) = (Mat4::ZERO, Vec4::ZERO);
        for row in (1..SIDE - 1).step_by(2) {
            for column in (1..SIDE - 1).step_by(2) {
                let slope = |patch: &Patch| {
                    Vec2::new(
                        patch[row][column + 1] - patch[row][column - 1],
                        patch[row + 1][column] - patch[row - 1][column],
                    )
                };
                let slope = (slope(&self.patch) + slope(now)) / 4.0;
                let arm = Vec2::new(column as f32, row as f32) - SIDE as f32 / 2.0;
                let effect = Vec4::new(slope.x, slope.y, arm.dot(slope), arm.perp_dot(slope));
                normal += Mat4::from_cols(effect * effect.x, effect * effect.y, effect * effect.z, effect * effect.w);
                pull += effect * (self.patch[row][column] - now[row][column]);
            }
        }
        normal.inverse() * pull
    }

    fn matches(&self, now: &Patch) -> bool {
        let change = |row: usize, column: usize| now[row][column] - self.patch[row][column];
        let eye_is_same = |&corner: &[usize; 2]| {
            deviation(corner, EYE_WINDOW, change)
                < EYE_TOLERANCE * deviation(corner, EYE_WINDOW, |row, column| self.patch[row][column])
        };
        let mut blocks =
            (0..SIDE).step_by(BLOCK).flat_map(|row| (0..SIDE).step_by(BLOCK).map(move |column| [column, row]));
        self.eyes.iter().all(eye_is_same) && blocks.all(|corner| deviation(corner, [BLOCK; 2], change) < FACE_TOLERANCE)
    }
}

fn cut(picture: &Picture, face: Square) -> Patch {
    let mut patch = [[0.0; SIDE]; SIDE];
    warp::sample(picture.luma(), face.scaled(SHARE_OF_FACE).to_camera(SIDE), SIDE, patch.as_flattened_mut());
    warp::standardise(patch.as_flattened_mut(), 1.0);
    patch
}

fn deviation([left, top]: [usize; 2], [width, height]: [usize; 2], value: impl Fn(usize, usize) -> f32) -> f32 {
    let (mut sum, mut squares) = (0.0, 0.0);
    for row in top..top + height {
        for value in (left..left + width).map(|column| value(row, column)) {
            sum += value;
            squares += value * value;
        }
    }
    let count = (width * height) as f32;
    (squares / count - (sum / count).powi(2)).sqrt()
}
