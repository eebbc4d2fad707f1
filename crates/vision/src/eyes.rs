//! How open the eyes are and where they point, from the lids and irises.

use glam::Vec2;
use rapt_engagement::Direction;

use crate::mesh::{EYE_CORNERS, IRIS_CENTRES, Landmarks};

/// Three pairs of points across each eye: upper lid, then lower.
const LIDS: [[[usize; 2]; 3]; 2] = [[[160, 144], [159, 145], [158, 153]], [[385, 380], [386, 374], [387, 373]]];
/// An eye's opening is about 30 mm wide, on a ball of 12 mm radius.
const WIDTH_IN_RADII: f32 = 2.5;
/// How far above the line between its corners the iris of a level eye lies, in widths of the eye.
const IRIS_HEIGHT: f32 = 0.06;
const IRIS_HIDDEN: f32 = 0.08;
const IRIS_CLEAR: f32 = 0.18;

pub(crate) struct Eyes {
    pub direction: Direction,
    pub openness: f32,
}

pub(crate) fn measure(landmarks: &Landmarks) -> Eyes {
    let (mut offset, mut openness, mut total) = (Vec2::ZERO, 0.0, 0.0);
    for eye in 0..2 {
        let [left, right] = EYE_CORNERS[eye].map(|index| landmarks.0[index]);
        // Measured in depth too, so that a turned head does not seem to have wider-open eyes.
        let width = left.distance(right);
        let across = (right - left).truncate();
        let along_the_eye =
            |vector: Vec2| Vec2::new(vector.dot(across), across.perp_dot(vector)) / (across.length() * width);
        // The eye that is nearer the camera is the clearer one.
        let weight = across.length_squared();
        let gaps =
            LIDS[eye].iter().map(|&[upper, lower]| along_the_eye(landmarks.flat(lower) - landmarks.flat(upper)).y);
        openness += weight * gaps.sum::<f32>().max(0.0) / 3.0;
        offset += weight * along_the_eye(landmarks.flat(IRIS_CENTRES[eye]) - left.midpoint(right).truncate());
        total += weight;
    }
    let openness = openness / total;
    // Behind closing lids the irises are guesswork, and the eyes are taken to point where the head does.
    let seen = ((openness - IRIS_HIDDEN) / (IRIS_CLEAR - IRIS_HIDDEN)).clamp(0.0, 1.0);
    let degrees = |offset: f32| seen * (-offset * WIDTH_IN_RADII).clamp(-1.0, 1.0).asin().to_degrees();
    let direction = Direction { yaw: degrees(offset.x / total), pitch: degrees(offset.y / total + IRIS_HEIGHT) };
    Eyes { direction, openness }
}
