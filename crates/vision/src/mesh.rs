//! MediaPipe's face mesh.

use glam::{Vec2, Vec3};

use crate::light::Levels;
use crate::network::Network;
use crate::picture::Picture;
use crate::square::{Square, bounds};
use crate::{Error, Models, warp};

const SIDE: usize = 192;
const POINTS: usize = 468;
/// The mesh's logit for a face that is plain to see.
const PLAIN_LOGIT: f32 = 20.0;
/// The eye network adds these.
pub(crate) const IRIS_CENTRES: [usize; 2] = [POINTS, POINTS + 1];
/// Of each eye, the corner toward the picture's left and the one toward its right.
pub(crate) const EYE_CORNERS: [[usize; 2]; 2] = [[33, 133], [362, 263]];
/// What the mesh is shown, over the size of the face in it.
const MARGIN: f32 = 1.5;

/// In the camera's pixels; z grows away from the camera.
pub(crate) struct Landmarks(pub [Vec3; POINTS + IRIS_CENTRES.len()]);

impl Landmarks {
    pub fn flat(&self, index: usize) -> Vec2 {
        self.0[index].truncate()
    }

    /// The square around the face, level with the eyes.
    pub fn face(&self) -> Square {
        let angle = (self.flat(EYE_CORNERS[1][1]) - self.flat(EYE_CORNERS[0][0])).to_angle();
        let (centre, size) = bounds((0..POINTS).map(|index| self.flat(index)), angle);
        Square { centre, side: size.max_element(), angle }
    }
}

/// Why a face is expected. The mesh can see a faint one in a chair or a curtain, and then follow it, so on its
/// own word it has to be much surer.
#[derive(Clone, Copy)]
pub(crate) enum Support {
    Detector,
    FaintDetection,
    MeshAlone,
}

impl Support {
    fn least_clarity(self) -> f32 {
        match self {
            Self::Detector => 0.0,
            Self::FaintDetection => 0.2,
            Self::MeshAlone => 0.525,
        }
    }
}

pub(crate) struct Mesh {
    face: Network,
    pub landmarks: Box<Landmarks>,
}

impl Mesh {
    pub fn new(models: &Models) -> Result<Self, Error> {
        let face = [3 * SIDE * SIDE, (3 * POINTS).next_multiple_of(16), 16];
        Ok(Self {
            face: Network::new(models, &rapt_models::MESH, &face)?,
            landmarks: Box::new(Landmarks([Vec3::ZERO; _])),
        })
    }

    pub fn forget(&mut self) {
        self.face.forget();
        self.landmarks.0.fill(Vec3::ZERO);
    }

    /// Fits the landmarks to a face that is about at `guess`, and says where it really is and how clear, from 0 to 1.
    pub fn fit(
        &mut self,
        picture: &Picture,
        mut guess: Square,
        support: Support,
    ) -> Result<Option<(Square, f32)>, Error> {
        for tries_left in (0..3).rev() {
            let Some(face) = self.fit_outline(picture, guess, support)? else { break };
            // The mesh is exact only on a face that is centred and level.
            let is_close =
                guess.distance_to(face) < 0.15 && guess.growth_to(face).abs() < 0.25 && guess.turn_to(face).abs() < 0.3;
            if is_close || tries_left == 0 {
                return Ok(Some((face, self.clarity())));
            }
            guess = face;
        }
        Ok(None)
    }

    fn clarity(&self) -> f32 {
        (self.face.output(1)[0] / PLAIN_LOGIT).min(1.0)
    }

    fn fit_outline(&mut self, picture: &Picture, guess: Square, support: Support) -> Result<Option<Square>, Error> {
        let exposure = Levels::within(picture, guess.scaled(0.6)).exposure();
        let shown = guess.scaled(MARGIN);
        warp::sample_rgb(picture, shown, SIDE, exposure, 0.0, self.face.input());
        self.face.run()?;
        if self.clarity() <= support.least_clarity() {
            return Ok(None);
        }
        let (to_camera, depth) = (shown.to_camera(SIDE), shown.side / SIDE as f32);
        for (landmark, &[x, y, z]) in self.landmarks.0[..POINTS].iter_mut().zip(self.face.output(0).as_chunks().0) {
            *landmark = to_camera.transform_point2(Vec2::new(x, y)).extend(z * depth);
        }
        Ok(Some(self.landmarks.face()))
    }
}
