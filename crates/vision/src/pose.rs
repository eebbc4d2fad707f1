//! Head pose: the rotation that best lays the canonical face over the mesh.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec3};
use rapt_engagement::Direction;
use rapt_models::RIGID_LANDMARKS;

use crate::mesh::Landmarks;

/// Heads lean less than this, so beyond it the picture must be on its side.
pub(crate) const MOST_LEAN: f32 = 1.05;

pub(crate) struct Pose {
    pub head: Direction,
    pub roll: f32,
    /// From the canonical face to the picture, however that is turned.
    pub rotation: Mat3,
}

/// `upright` is how far the picture is turned, in radians. It is corrected when the face shows it to be wrong.
pub(crate) fn pose(landmarks: &Landmarks, upright: &mut f32) -> Pose {
    let fitted = fit(landmarks);
    let roll_from = |upright: f32| {
        let rotation = Mat3::from_rotation_z(-upright) * fitted;
        (rotation, rotation.x_axis.y.atan2(rotation.y_axis.y))
    };
    if roll_from(*upright).1.abs() > MOST_LEAN {
        *upright = (fitted.x_axis.truncate().to_angle() / FRAC_PI_2).round() * FRAC_PI_2;
    }
    let (rotation, roll) = roll_from(*upright);
    let facing = -rotation.z_axis;
    let head = Direction {
        yaw: (-facing.x).atan2(-facing.z).to_degrees(),
        pitch: (-facing.y).clamp(-1.0, 1.0).asin().to_degrees(),
    };
    Pose { head, roll: roll.to_degrees(), rotation: fitted }
}

/// Weighted Procrustes, with x to the right, y down and z away from the camera.
fn fit(landmarks: &Landmarks) -> Mat3 {
    let total: f32 = RIGID_LANDMARKS.iter().map(|&(_, weight, _)| weight).sum();
    let middle = RIGID_LANDMARKS.iter().map(|&(index, weight, _)| landmarks.0[index] * weight).sum::<Vec3>() / total;
    let covariance: Mat3 = RIGID_LANDMARKS
        .iter()
        .map(|&(index, weight, [x, y, z])| {
            let seen = (landmarks.0[index] - middle) * weight;
            Mat3::from_cols(seen * x, seen * -y, seen * -z)
        })
        .sum();
    // Newton's iteration converges on the rotation in the polar decomposition.
    let start = covariance / covariance.determinant().abs().cbrt();
    (0..8).fold(start, |matrix, _| (matrix + matrix.inverse().transpose()) * 0.5)
}
