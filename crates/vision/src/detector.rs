//! Finds faces with MediaPipe's short-range BlazeFace.

use glam::Vec2;

use crate::light::Exposure;
use crate::mesh::Support;
use crate::network::Network;
use crate::picture::Picture;
use crate::square::Square;
use crate::{Error, Models, warp};

const SIDE: usize = 128;
/// Cells along a side, and anchors in each cell.
const GRIDS: [(usize, usize); 2] = [(16, 2), (8, 6)];
/// Numbers in a cell's scores (padded), and in an anchor's box: centre, size and six key points.
const BLOCK: usize = 16;
const CLEAR_SCORE: f32 = 0.5;
/// A face this faint is still put to the mesh.
const LEAST_SCORE: f32 = 0.3;
const SURE_PROFILE: f32 = 0.6;
const PROFILE_DEGREES: f32 = 50.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Detection {
    pub face: Square,
    pub score: f32,
    /// Rough, from where the nose is between the ears.
    yaw: f32,
}

impl Detection {
    pub fn is_clear(&self) -> bool {
        self.score >= CLEAR_SCORE
    }

    pub fn support(&self) -> Support {
        if self.is_clear() { Support::Detector } else { Support::FaintDetection }
    }

    /// The yaw of a face that is surely seen from the side, where the mesh gives up.
    pub fn profile(&self) -> Option<f32> {
        (self.score >= SURE_PROFILE && self.yaw.abs() >= PROFILE_DEGREES).then_some(self.yaw)
    }
}

/// One anchor's answer, in the model's pixels.
#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    /// Centre, size, both eyes, nose, mouth and both ears.
    points: [Vec2; 8],
}

pub(crate) struct Detector {
    network: Network,
    candidates: Vec<Candidate>,
}

impl Detector {
    pub fn new(models: &Models) -> Result<Self, Error> {
        let [fine, coarse] = GRIDS.map(|(cells, _)| cells * cells * BLOCK);
        let lengths = [3 * SIDE * SIDE, fine, fine * GRIDS[0].1, coarse, coarse * GRIDS[1].1];
        Ok(Self { network: Network::new(models, &rapt_models::DETECTOR, &lengths)?, candidates: Vec::new() })
    }

    pub fn forget(&mut self) {
        self.network.forget();
    }

    /// The faces within `area`, the surest first.
    pub fn detect(&mut self, picture: &Picture, area: Square, exposure: Exposure) -> Result<Vec<Detection>, Error> {
        warp::sample_rgb(picture, area, SIDE, exposure, -1.0, self.network.input());
        self.network.run()?;
        self.collect_candidates();

        let mut detections = Vec::new();
        while let Some(&best) = self.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
            // The anchors that fire on one face are averaged, which is steadier than the best one alone.
            let (mut sums, mut weight) = ([Vec2::ZERO; 8], 0.0);
            for same in self.candidates.extract_if(.., |other| best.overlap(other) > 0.3) {
                sums = std::array::from_fn(|index| sums[index] + same.points[index] * same.score);
                weight += same.score;
            }
            detections.push(Candidate { score: best.score, points: sums.map(|sum| sum / weight) }.detection(area));
        }
        Ok(detections)
    }

    fn collect_candidates(&mut self) {
        let least_logit = (LEAST_SCORE / (1.0 - LEAST_SCORE)).ln();
        for (grid, (cells, anchors)) in GRIDS.into_iter().enumerate() {
            let (logits, boxes) = (self.network.output(2 * grid), self.network.output(2 * grid + 1));
            for (index, numbers) in boxes.as_chunks::<BLOCK>().0.iter().enumerate() {
                let cell = index / anchors;
                let logit = logits[cell * BLOCK + index % anchors];
                if logit > least_logit && numbers[2] > 1.0 && numbers[3] > 1.0 {
                    let anchor =
                        (Vec2::new((cell % cells) as f32, (cell / cells) as f32) + 0.5) * (SIDE / cells) as f32;
                    let point =
                        |index| Vec2::from_slice(&numbers[2 * index..]) + if index == 1 { Vec2::ZERO } else { anchor };
                    self.candidates
                        .push(Candidate { score: 1.0 / (1.0 + (-logit).exp()), points: std::array::from_fn(point) });
                }
            }
        }
    }
}

impl Candidate {
    fn detection(self, area: Square) -> Detection {
        let [centre, size, left_eye, right_eye, nose, mouth, left_ear, right_ear] = self.points;
        let level = (left_eye.midpoint(right_eye) - mouth).perp().normalize_or(Vec2::X);
        let yaw = (left_ear.midpoint(right_ear) - nose)
            .dot(level)
            .atan2(0.75 * (right_ear - left_ear).dot(level))
            .to_degrees();
        // From the side, the eyes are too close together to say what is level.
        let across = if yaw.abs() < PROFILE_DEGREES { right_eye - left_eye } else { level };
        let face = Square {
            centre: area.to_camera(SIDE).transform_point2(centre),
            side: size.max_element() * area.side / SIDE as f32,
            angle: area.angle + across.to_angle(),
        };
        Detection { face, score: self.score, yaw: yaw.clamp(-90.0, 90.0) }
    }

    /// Intersection over union.
    fn overlap(&self, other: &Self) -> f32 {
        let corner = |it: &Self, sign: f32| it.points[0] + sign * it.points[1] / 2.0;
        let shared =
            (corner(self, 1.0).min(corner(other, 1.0)) - corner(self, -1.0).max(corner(other, -1.0))).max(Vec2::ZERO);
        let area = |it: &Self| it.points[1].element_product();
        shared.element_product() / (area(self) + area(other) - shared.element_product())
    }
}
