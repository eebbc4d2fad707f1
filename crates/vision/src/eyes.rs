//! Our eye network: whether each eye is open, cast down, shut or hidden, how wide it is, and where it points.

use glam::{Affine2, Vec2, Vec4};
use rapt_engagement::{Direction, Face, Lids};

use crate::mesh::{EYE_CORNERS, IRIS_CENTRES, Landmarks};
use crate::network::Network;
use crate::picture::Picture;
use crate::warp::Cutter;
use crate::{Error, Models};

// As in `training/eye_patches.py`.
const WIDTH: usize = 32;
const HEIGHT: usize = 24;
/// The patch's width, over the distance between the eyes' outer corners.
const SPAN: f32 = 0.56;
/// For each eye: four logits, the gap between the lids, the iris's offset, and then `POINTS`.
const ANSWERS: usize = 15;
/// The outer corner, the inner corner, and the middles of the upper and the lower lid.
const POINTS: [[usize; 4]; 2] = [[33, 133, 159, 145], [263, 362, 386, 374]];

/// An eye's opening is 2.5 radii of its ball wide, but the network's teacher sees irises a third too far aside.
const WIDTH_IN_RADII: f32 = 1.9;
/// How far above the line between its corners the iris of a level eye lies, in widths of the eye.
const IRIS_HEIGHT: f32 = 0.06;

pub(crate) struct Eyes {
    pub direction: Direction,
    pub openness: f32,
    pub lids: Lids,
}

pub(crate) struct EyeModel {
    network: Network,
    cutter: Cutter,
}

impl EyeModel {
    pub fn new(models: &Models) -> Result<Self, Error> {
        let network = Network::new(models, &rapt_models::EYES, &[2 * WIDTH * HEIGHT, 2 * ANSWERS])?;
        Ok(Self { network, cutter: Cutter::default() })
    }

    pub fn forget(&mut self) {
        self.network.forget();
        self.cutter = Cutter::default();
    }

    /// Also moves the eyes' landmarks to where the network sees them.
    pub fn read(&mut self, picture: &Picture, landmarks: &mut Landmarks) -> Result<Eyes, Error> {
        let patches = [0, 1].map(|eye| patch(landmarks, eye));
        for (patch, pixels) in patches.iter().zip(self.network.input().as_chunks_mut::<{ WIDTH * HEIGHT }>().0) {
            let from_centre = Affine2::from_translation(-Vec2::new(WIDTH as f32 - 1.0, HEIGHT as f32 - 1.0) / 2.0);
            self.cutter.cut(picture, *patch * from_centre, WIDTH, pixels);
        }
        self.network.run()?;

        let (mut lids, mut offset, mut gap, mut seen, mut widths) = (Vec4::ZERO, Vec2::ZERO, 0.0, 0.0, 0.0);
        for (eye, answers) in self.network.output(0).as_chunks::<ANSWERS>().0.iter().enumerate() {
            let [left, right] = EYE_CORNERS[eye].map(|index| landmarks.0[index]);
            let (logits, iris) = (Vec4::from_slice(answers), Vec2::from_slice(&answers[5..]));
            let odds = (logits - logits.max_element()).exp();
            let chances = odds / odds.element_sum();
            // The eye that is nearer the camera is the clearer one, and a hidden eye leaves it to the other.
            let width = (right - left).truncate().length_squared();
            let weight = width * (1.0 - chances.w).max(1e-3);
            lids += chances * width;
            offset += iris * Vec2::new(if eye == 0 { 1.0 } else { -1.0 }, 1.0) * weight;
            (gap, seen, widths) = (gap + answers[4].max(0.0) * weight, seen + weight, widths + width);

            for (index, &point) in POINTS[eye].into_iter().zip(answers[7..].as_chunks().0) {
                let place = patches[eye].transform_point2(point.into()).lerp(landmarks.flat(index), chances.w);
                landmarks.0[index] = place.extend(landmarks.0[index].z);
            }
            let middle = landmarks.0[POINTS[eye][0]].midpoint(landmarks.0[POINTS[eye][1]]);
            let toward_iris = patches[eye].transform_vector2(iris) / patches[eye].x_axis.length();
            landmarks.0[IRIS_CENTRES[eye]] = middle + (toward_iris * left.distance(right)).extend(0.0);
        }
        let [_, down, shut, hidden] = (lids / widths).to_array();
        // One clear eye is enough.
        let clear = (2.0 * (1.0 - hidden)).min(1.0);
        let share = clear / (1.0 - hidden).max(1e-3);
        let lids = Lids { down: down * share, shut: shut * share, hidden: 1.0 - clear };
        // Irises that cannot be seen are taken to point where the head does.
        let shown = (clear - lids.shut).max(0.0);
        let degrees = |offset: f32| shown * (-offset * WIDTH_IN_RADII).clamp(-1.0, 1.0).asin().to_degrees();
        Ok(Eyes {
            direction: Direction { yaw: degrees(offset.x / seen), pitch: degrees(offset.y / seen + IRIS_HEIGHT) },
            openness: clear * gap / seen + lids.hidden * Face::AVERAGE.openness,
            lids,
        })
    }
}

/// From the network's pixels, counted from their centre, to the camera's. Both eyes are shown with the outer corner to the left.
fn patch(landmarks: &Landmarks, eye: usize) -> Affine2 {
    let across = landmarks.0[POINTS[1][0]] - landmarks.0[POINTS[0][0]];
    let step = across.truncate().normalize_or(Vec2::X) * across.length() * SPAN / WIDTH as f32;
    let [left, right] = EYE_CORNERS[eye].map(|index| landmarks.flat(index));
    Affine2::from_cols(if eye == 0 { step } else { -step }, step.perp(), left.midpoint(right))
}
