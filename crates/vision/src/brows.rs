//! Our brow network: how knit the brows are, from the brows and the skin between them.

use glam::{Affine2, Vec2};

use crate::mesh::{EYE_CORNERS, Landmarks};
use crate::network::Network;
use crate::picture::Picture;
use crate::square::Square;
use crate::warp::Cutter;
use crate::{Error, Models};

// As in `training/brow_patches.py`.
const WIDTH: usize = 48;
const HEIGHT: usize = 32;
const SPAN: f32 = 0.9;
const RISE: f32 = 0.17;

/// From the network's pixels to the face's square, so that it follows a face that has only swayed.
#[derive(Clone, Copy)]
pub(crate) struct BrowPatch(Affine2);

impl BrowPatch {
    pub fn of(landmarks: &Landmarks, face: Square) -> Self {
        let [[left, inner_left], [inner_right, right]] = EYE_CORNERS;
        let line = landmarks.0[right] - landmarks.0[left];
        let across = line.truncate().normalize_or(Vec2::X) * line.length();
        let centre = landmarks.flat(inner_left).midpoint(landmarks.flat(inner_right)) - across.perp() * RISE;
        let step = across * SPAN / WIDTH as f32;
        let from_centre = Affine2::from_translation(-Vec2::new(WIDTH as f32 - 1.0, HEIGHT as f32 - 1.0) / 2.0);
        Self(face.to_camera(1).inverse() * Affine2::from_cols(step, step.perp(), centre) * from_centre)
    }
}

pub(crate) struct BrowModel {
    network: Network,
    cutter: Cutter,
}

impl BrowModel {
    pub fn new(models: &Models) -> Result<Self, Error> {
        Ok(Self {
            network: Network::new(models, &rapt_models::BROWS, &[WIDTH * HEIGHT, 1])?,
            cutter: Cutter::default(),
        })
    }

    pub fn read(&mut self, picture: &Picture, face: Square, patch: BrowPatch) -> Result<Option<f32>, Error> {
        self.cutter.cut(picture, face.to_camera(1) * patch.0, WIDTH, self.network.input());
        self.network.run()?;
        Ok(Some(self.network.output(0)[0]).filter(|logit| logit.is_finite()))
    }
}
