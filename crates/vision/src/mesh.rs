//! MediaPipe's face mesh, with its refinement of the lids and irises.

use glam::{Affine2, Vec2, Vec3};
use rapt_models::EYE_LANDMARKS;

use crate::light::Levels;
use crate::network::Network;
use crate::picture::Picture;
use crate::square::{Square, bounds};
use crate::{Error, Models, warp};

const SIDE: usize = 192;
const POINTS: usize = 468;
const IRIS_POINTS: usize = 5;
pub(crate) const IRIS_CENTRES: [usize; 2] = [POINTS, POINTS + IRIS_POINTS];
/// Of each eye, the corner toward the picture's left and the one toward its right.
pub(crate) const EYE_CORNERS: [[usize; 2]; 2] = [[33, 133], [362, 263]];
/// What a model is shown, over the size of the face or the eye in it.
pub(crate) const MARGIN: f32 = 1.5;

const FEATURE_SIDE: usize = 48;
/// The eye model reads cells of the feature map, but answers in pixels.
const FEATURE_STRIDE: f32 = (SIDE / FEATURE_SIDE) as f32;
const CHANNELS: usize = 32;
const EYE_SIDE: usize = 16;
/// Numbers for each eye in the eye model's two outputs, padding included.
const CONTOUR: usize = 144;
const IRIS: usize = 16;

/// In the camera's pixels; z grows away from the camera.
pub(crate) struct Landmarks(pub [Vec3; POINTS + 2 * IRIS_POINTS]);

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
    MeshAlone,
}

pub(crate) struct Mesh {
    face: Network,
    eyes: Network,
    pub landmarks: Box<Landmarks>,
}

impl Mesh {
    pub fn new(models: &Models) -> Result<Self, Error> {
        let face = [3 * SIDE * SIDE, (3 * POINTS).next_multiple_of(16), 16, FEATURE_SIDE * FEATURE_SIDE * CHANNELS];
        let eyes = [2 * EYE_SIDE * EYE_SIDE * CHANNELS, 2 * CONTOUR, 2 * IRIS];
        Ok(Self {
            face: Network::new(models, &rapt_models::MESH, &face)?,
            eyes: Network::new(models, &rapt_models::EYES, &eyes)?,
            landmarks: Box::new(Landmarks([Vec3::ZERO; _])),
        })
    }

    pub fn forget(&mut self) {
        self.face.forget();
        self.eyes.forget();
        self.landmarks.0.fill(Vec3::ZERO);
    }

    /// Fits the landmarks to a face that is about at `guess`, and says where it really is.
    pub fn fit(&mut self, picture: &Picture, mut guess: Square, support: Support) -> Result<Option<Square>, Error> {
        for tries_left in (0..3).rev() {
            let Some(face) = self.fit_outline(picture, guess, support)? else { break };
            // The mesh is exact only on a face that is centred and level.
            let is_close =
                guess.distance_to(face) < 0.15 && guess.growth_to(face).abs() < 0.25 && guess.turn_to(face).abs() < 0.3;
            if is_close || tries_left == 0 {
                self.refine_eyes(guess.scaled(MARGIN).to_camera(SIDE))?;
                return Ok(Some(face));
            }
            guess = face;
        }
        Ok(None)
    }

    fn fit_outline(&mut self, picture: &Picture, guess: Square, support: Support) -> Result<Option<Square>, Error> {
        let exposure = Levels::within(picture, guess.scaled(0.6)).exposure();
        let shown = guess.scaled(MARGIN);
        warp::sample_rgb(picture, shown, SIDE, exposure, 0.0, self.face.input());
        self.face.run()?;
        let least_logit = match support {
            Support::Detector => 0.0,
            Support::MeshAlone => 10.5,
        };
        if self.face.output(1)[0] <= least_logit {
            return Ok(None);
        }
        let (to_camera, depth) = (shown.to_camera(SIDE), shown.side / SIDE as f32);
        for (landmark, &[x, y, z]) in self.landmarks.0[..POINTS].iter_mut().zip(self.face.output(0).as_chunks().0) {
            *landmark = to_camera.transform_point2(Vec2::new(x, y)).extend(z * depth);
        }
        Ok(Some(self.landmarks.face()))
    }

    fn refine_eyes(&mut self, to_camera: Affine2) -> Result<(), Error> {
        let to_features = (to_camera * Affine2::from_scale(Vec2::splat(FEATURE_STRIDE))).inverse();
        let patches = [0, 1].map(|eye| self.eye_patch(eye));
        let (cells, _) = self.eyes.input().as_chunks_mut::<CHANNELS>();
        let (features, _) = self.face.output(2).as_chunks();
        for (index, cell) in cells.iter_mut().enumerate() {
            let place = Vec2::new((index / 2 % EYE_SIDE) as f32, (index / 2 / EYE_SIDE) as f32);
            *cell = features_at(features, to_features.transform_point2(patches[index % 2].transform_point2(place)));
        }
        self.eyes.run()?;
        for (eye, patch) in patches.into_iter().enumerate() {
            let contour = EYE_LANDMARKS[eye].into_iter().zip(self.eyes.output(0)[eye * CONTOUR..].as_chunks().0);
            let iris = (IRIS_CENTRES[eye]..).take(IRIS_POINTS).zip(self.eyes.output(1)[eye * IRIS..].as_chunks().0);
            for (index, &point) in contour.chain(iris) {
                let landmark = &mut self.landmarks.0[index];
                *landmark = patch.transform_point2(Vec2::from(point) / FEATURE_STRIDE).extend(landmark.z);
            }
        }
        Ok(())
    }

    /// From the eye model's pixels to the camera's.
    fn eye_patch(&self, eye: usize) -> Affine2 {
        let [left, right] = EYE_CORNERS[eye].map(|index| self.landmarks.flat(index));
        let angle = (right - left).to_angle();
        let (centre, size) = bounds(EYE_LANDMARKS[eye].iter().map(|&index| self.landmarks.flat(index)), angle);
        Affine2::from_scale_angle_translation(size * MARGIN / EYE_SIDE as f32, angle, centre)
            * Affine2::from_translation(Vec2::splat(EYE_SIDE as f32 / -2.0))
    }
}

/// Bilinear, and zero outside the map.
fn features_at(features: &[[f32; CHANNELS]], place: Vec2) -> [f32; CHANNELS] {
    let last = Vec2::splat((FEATURE_SIDE - 1) as f32);
    if !(place.cmpge(Vec2::ZERO) & place.cmplt(last)).all() {
        return [0.0; CHANNELS];
    }
    let cell = place.as_usizevec2();
    let share = place - cell.as_vec2();
    let [a, b, c, d] =
        [0, 1, FEATURE_SIDE, FEATURE_SIDE + 1].map(|step| &features[cell.y * FEATURE_SIDE + cell.x + step]);
    std::array::from_fn(|channel| {
        let upper = a[channel] + (b[channel] - a[channel]) * share.x;
        let lower = c[channel] + (d[channel] - c[channel]) * share.x;
        upper + (lower - upper) * share.y
    })
}
