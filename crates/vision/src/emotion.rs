//! The emotion model, on a face cut out as FER-2013's are.

use glam::{Affine2, Vec2};
use rapt_engagement::{Embedding, PerEmotion};

use crate::network::Network;
use crate::picture::Picture;
use crate::square::Square;
use crate::warp::Cutter;
use crate::{Error, Models};

const SIDE: usize = 48;
/// The median of where the mesh lies on FER-2013's faces: its height, and how far its centre is below the middle.
const FACE_HEIGHT: f32 = 0.908;
const FACE_DROP: f32 = 0.045;
/// The width of the last hidden layer.
const HIDDEN: usize = 256;

pub(crate) struct EmotionModel {
    network: Network,
    /// A user's own model need not give its hidden layer.
    has_embedding: bool,
    cutter: Cutter,
}

impl EmotionModel {
    pub fn new(models: &Models) -> Result<Self, Error> {
        let load = |lengths: &[usize]| Network::new(models, &rapt_models::EMOTION, lengths);
        let with_embedding = load(&[SIDE * SIDE, 7, HIDDEN]);
        let has_embedding = with_embedding.is_ok();
        Ok(Self {
            network: with_embedding.or_else(|_| load(&[SIDE * SIDE, 7]))?,
            has_embedding,
            cutter: Cutter::default(),
        })
    }

    /// Of the face last read: a count sketch, in which each hidden unit is added to one number with a fixed sign.
    pub fn embedding(&self) -> Option<Embedding> {
        let mut sketch = [0.0; Embedding::COUNT];
        for (index, value) in self.has_embedding.then(|| self.network.output(1))?.iter().enumerate() {
            sketch[index % Embedding::COUNT] += if index.count_ones().is_multiple_of(2) { *value } else { -value };
        }
        Some(Embedding(sketch))
    }

    pub fn read_face(&mut self, picture: &Picture, face: Square) -> Result<PerEmotion, Error> {
        let side = face.side / FACE_HEIGHT;
        let centre = face.centre - Vec2::from_angle(face.angle).perp() * side * FACE_DROP;
        self.read(picture, Square { centre, side, ..face }.to_camera(SIDE))
    }

    /// For a picture that is already a tight crop.
    pub fn read_whole(&mut self, picture: &Picture) -> Result<PerEmotion, Error> {
        let scale = picture.extent / SIDE as f32;
        self.read(picture, Affine2::from_scale_angle_translation(scale, 0.0, scale / 2.0 - 0.5))
    }

    fn read(&mut self, picture: &Picture, to_camera: Affine2) -> Result<PerEmotion, Error> {
        self.cutter.cut(picture, to_camera, SIDE, self.network.input());
        self.network.run()?;
        Ok(PerEmotion::new(std::array::from_fn(|index| self.network.output(0)[index].into())))
    }
}
