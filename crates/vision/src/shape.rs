//! The lengths that action units are estimated from.

use glam::{Mat3, Vec3};
use rapt_engagement::Shape;

use crate::mesh::{EYE_CORNERS, Landmarks};

// In pairs: toward the picture's left, then toward its right.
const INNER_CORNERS: [usize; 2] = [EYE_CORNERS[0][1], EYE_CORNERS[1][0]];
const OUTER_CORNERS: [usize; 2] = [EYE_CORNERS[0][0], EYE_CORNERS[1][1]];
const INNER_BROWS: [usize; 2] = [55, 285];
const OUTER_BROWS: [usize; 2] = [53, 283];
const UPPER_LIDS: [usize; 2] = [159, 386];
const LOWER_LIDS: [usize; 2] = [145, 374];
const CHEEKS: [usize; 2] = [50, 280];
const LIP_PEAKS: [usize; 2] = [37, 267];
const LIP_CORNERS: [usize; 2] = [61, 291];
/// Down the middle of the mouth: the two edges of the upper lip, then those of the lower.
const LIPS: [usize; 4] = [0, 13, 14, 17];
const CHIN: usize = 152;

/// `rotation` lays the canonical face over the mesh.
pub(crate) fn measure(landmarks: &Landmarks, rotation: Mat3) -> Shape {
    let unit = landmarks.0[OUTER_CORNERS[0]].distance(landmarks.0[OUTER_CORNERS[1]]);
    let point = |index: usize| -> Vec3 { rotation.transpose() * landmarks.0[index] / unit };
    let up = |index: usize| -point(index).y;
    let height = |[left, right]: [usize; 2]| up(left).midpoint(up(right));
    let width = |[left, right]: [usize; 2]| point(right).x - point(left).x;
    let eye_line = height(INNER_CORNERS).midpoint(height(OUTER_CORNERS));
    let [top, above_gap, below_gap, bottom] = LIPS.map(up);
    Shape {
        inner_brow: height(INNER_BROWS) - height(INNER_CORNERS),
        outer_brow: height(OUTER_BROWS) - height(OUTER_CORNERS),
        brow_gap: width(INNER_BROWS),
        upper_lid: height(UPPER_LIDS) - eye_line,
        lower_lid: height(LOWER_LIDS) - eye_line,
        cheek: height(CHEEKS) - eye_line,
        upper_lip: height(LIP_PEAKS) - eye_line,
        lip_corners: height(LIP_CORNERS) - eye_line,
        mouth_width: width(LIP_CORNERS),
        lip_thickness: top - above_gap + below_gap - bottom,
        lip_gap: above_gap - below_gap,
        jaw: eye_line - up(CHIN),
    }
}
