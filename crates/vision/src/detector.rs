//! Finds faces with MediaPipe's short-range BlazeFace.

use glam::{Vec2, Vec4};

use crate::light::Exposure;
use crate::network::Network;
use crate::picture::Picture;
use crate::square::Square;
use crate::{Error, Models, warp};

const SIDE: usize = 128;
/// Cells along a side, and anchors in each cell.
const GRIDS: [(usize, usize); 2] = [(16, 2), (8, 6)];
/// Numbers in a cell's scores (padded), and in an anchor's box: centre, size and six key points.
const BLOCK: usize = 16;
/// Under MediaPipe's 0.5, because the mesh has the last word.
const LEAST_SCORE: f32 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Detection {
    pub face: Square,
    pub score: f32,
}

/// One anchor's box (centre and size) and eyes (x, y, x, y), in the model's pixels.
#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    bounds: Vec4,
    eyes: Vec4,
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

    /// The faces within `area`, the surest first.
    pub fn detect(&mut self, picture: &Picture, area: Square, exposure: Exposure) -> Result<Vec<Detection>, Error> {
        warp::sample_rgb(picture, area, SIDE, exposure, -1.0, self.network.input());
        self.network.run()?;
        self.collect_candidates();

        let to_camera = area.to_camera(SIDE);
        let mut detections = Vec::new();
        while let Some(&best) = self.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
            // The anchors that fire on one face are averaged, which is steadier than the best one alone.
            let (mut bounds, mut eyes, mut weight) = (Vec4::ZERO, Vec4::ZERO, 0.0);
            for same in self.candidates.extract_if(.., |other| overlap(best.bounds, other.bounds) > 0.3) {
                bounds += same.bounds * same.score;
                eyes += same.eyes * same.score;
                weight += same.score;
            }
            let bounds = bounds / weight;
            let face = Square {
                centre: to_camera.transform_point2(Vec2::new(bounds.x, bounds.y)),
                side: bounds.z.max(bounds.w) * area.side / SIDE as f32,
                angle: area.angle + (eyes.w - eyes.y).atan2(eyes.z - eyes.x),
            };
            detections.push(Detection { face, score: best.score });
        }
        Ok(detections)
    }

    fn collect_candidates(&mut self) {
        let least_logit = (LEAST_SCORE / (1.0 - LEAST_SCORE)).ln();
        for (grid, (cells, anchors)) in GRIDS.into_iter().enumerate() {
            let (logits, boxes) = (self.network.output(2 * grid), self.network.output(2 * grid + 1));
            for (index, numbers) in boxes.chunks_exact(BLOCK).enumerate() {
                let cell = index / anchors;
                let logit = logits[cell * BLOCK + index % anchors];
                if logit > least_logit && numbers[2] > 1.0 && numbers[3] > 1.0 {
                    let [x, y] = [cell % cells, cell / cells].map(|place| (place as f32 + 0.5) * (SIDE / cells) as f32);
                    self.candidates.push(Candidate {
                        score: 1.0 / (1.0 + (-logit).exp()),
                        bounds: Vec4::from_slice(numbers) + Vec4::new(x, y, 0.0, 0.0),
                        eyes: Vec4::from_slice(&numbers[4..]) + Vec4::new(x, y, x, y),
                    });
                }
            }
        }
    }
}

/// Intersection over union.
fn overlap(a: Vec4, b: Vec4) -> f32 {
    let corner = |bounds: Vec4, sign: f32| Vec2::new(bounds.x, bounds.y) + sign * Vec2::new(bounds.z, bounds.w) / 2.0;
    let shared =
        (corner(a, 1.0).min(corner(b, 1.0)) - corner(a, -1.0).max(corner(b, -1.0))).max(Vec2::ZERO).element_product();
    shared / (a.z * a.w + b.z * b.w - shared)
}
