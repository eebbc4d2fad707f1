//! Reads one student's frames: detect once, then track.

use std::time::{Duration, Instant};

use rapt_engagement::{Face, Mode, Observation, PerEmotion, Region, Size, Unusable, View};

use crate::decode::{Limits, decode};
use crate::detector::{Detection, Detector};
use crate::emotion::EmotionModel;
use crate::light::{self, Levels};
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::search::{self, FURTHER_LOOKS, Look};
use crate::square::Square;
use crate::stillness::Likeness;
use crate::track::{ABOUT_A_SECOND, Followed, Track, is_due};
use crate::{Error, Models, eyes, pose};

/// The longest that a still face goes without being measured.
const REFRESH: Duration = Duration::from_millis(1900);

#[derive(Debug, Clone, Copy)]
pub struct Frame<'a> {
    pub bytes: &'a [u8],
    /// When it was captured, on any clock that runs on.
    pub at: Duration,
    /// The region that the image shows and the camera's size. None when the image is the whole picture.
    pub placement: Option<(Region, Size)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Sight {
    pub observation: Observation,
    /// Everyone in the picture at the last count.
    pub faces: u8,
    pub next_view: View,
    pub timings: Timings,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Timings {
    pub decode: Duration,
    pub detect: Duration,
    pub mesh: Duration,
    pub emotion: Duration,
}

/// The models and their buffers. Each inference thread has one, and it serves any number of students.
pub struct Engine {
    models: Models,
    limits: Limits,
    skips_still_faces: bool,
    picture: Picture,
    detector: Detector,
    mesh: Mesh,
    emotion: Option<EmotionModel>,
    timings: Timings,
}

impl Engine {
    pub fn new(models: &Models) -> Result<Self, Error> {
        Ok(Self {
            models: models.clone(),
            limits: Limits::default(),
            skips_still_faces: true,
            picture: Picture::default(),
            detector: Detector::new(models)?,
            mesh: Mesh::new(models)?,
            emotion: None,
            timings: Timings::default(),
        })
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Runs the mesh on every frame, even on a face that has not changed.
    pub fn measure_every_frame(&mut self) {
        self.skips_still_faces = false;
    }

    /// The emotion model is loaded by the first face that is read in full mode.
    pub fn emotion_loaded(&self) -> bool {
        self.emotion.is_some()
    }

    pub fn unload_emotion(&mut self) {
        self.emotion = None;
    }

    /// A bad frame leaves the track as it was.
    pub fn analyse(&mut self, track: &mut Track, frame: Frame, mode: Mode) -> Result<Sight, Error> {
        self.timings = Timings::default();
        if mode == Mode::AttentionOnly {
            self.unload_emotion();
        }
        self.load(frame.bytes, frame.placement)?;
        let observation = if track.freeze.is_frozen(frame.at, frame.bytes, frame.placement) {
            Observation::Unusable(light::hides_a_face(&self.picture).unwrap_or(Unusable::Frozen))
        } else {
            self.observe(track, frame.at, mode)?
        };
        track.was_crop = !self.picture.is_whole();
        let next_view = match &track.followed {
            Some(followed) if !track.count_is_due(frame.at) => {
                track.framing.around(followed.square, self.picture.camera)
            }
            _ => View::WHOLE,
        };
        let faces = track.faces.max(track.followed.is_some().into());
        Ok(Sight { observation, faces, next_view, timings: self.timings })
    }

    /// The emotion model's own probabilities for an image that is a tight crop of a face.
    pub fn read_crop(&mut self, bytes: &[u8]) -> Result<PerEmotion, Error> {
        self.load(bytes, None)?;
        emotion_model(&mut self.emotion, &self.models)?.read_whole(&self.picture)
    }

    /// The 478 landmarks of the face last measured, for comparing the converted models with MediaPipe's.
    pub fn landmarks(&self) -> impl Iterator<Item = [f32; 2]> {
        self.mesh.landmarks.0.iter().map(|point| [point.x, point.y])
    }

    fn load(&mut self, bytes: &[u8], placement: Option<(Region, Size)>) -> Result<(), Error> {
        if placement.is_some_and(|(region, camera)| !region.fits(camera)) {
            return Err(Error::BadRegion);
        }
        timed(&mut self.timings.decode, || decode(bytes, self.limits, &mut self.picture))?;
        self.picture.place(placement);
        Ok(())
    }

    fn observe(&mut self, track: &mut Track, at: Duration, mode: Mode) -> Result<Observation, Error> {
        // A whole frame among crops is too coarse for the eyes. It only counts heads.
        let only_counts = track.was_crop && self.picture.is_whole() && self.picture.resolution() < 1.0;
        if !only_counts {
            self.follow(track, at)?;
        }
        if track.followed.is_none() || (self.picture.is_whole() && (only_counts || track.count_is_due(at))) {
            self.find(track, at)?;
        }
        let Some(Followed { square, mut face, measured_at, .. }) = track.followed else {
            return Ok(light::hides_a_face(&self.picture).map_or(Observation::NoFace, Observation::Unusable));
        };
        track.seat.follow(at, square);
        if Levels::within(&self.picture, square.scaled(0.6)).is_too_dark() {
            return Ok(Observation::Unusable(light::hides_a_face(&self.picture).unwrap_or(Unusable::TooDark)));
        }
        let has_changed = track.emotion_at < Some(measured_at);
        if mode == Mode::Full && !only_counts && has_changed && is_due(track.emotion_at, at, ABOUT_A_SECOND) {
            let model = emotion_model(&mut self.emotion, &self.models)?;
            face.emotions = Some(timed(&mut self.timings.emotion, || model.read_face(&self.picture, square))?);
            track.emotion_at = Some(at);
        }
        Ok(Observation::Face(face))
    }

    fn follow(&mut self, track: &mut Track, at: Duration) -> Result<(), Error> {
        let Some(before) = &mut track.followed else { return Ok(()) };
        if self.skips_still_faces
            && !is_due(Some(before.measured_at), at, REFRESH)
            && let Some(square) = timed(&mut self.timings.mesh, || before.likeness.find(&self.picture, before.square))
        {
            before.square = square;
        } else {
            track.followed = self.measure(&mut track.upright, at, before.square)?;
        }
        Ok(())
    }

    /// Counts the faces, and settles which one is the student's.
    fn find(&mut self, track: &mut Track, at: Duration) -> Result<(), Error> {
        let tracked = track.followed.as_ref().map(|followed| followed.square);
        for found in self.look(track, at)? {
            track.count(at, &found);
            let faces: Vec<Square> = found.iter().map(|it| it.face).collect();
            if let Some(guess) = track.seat.choose(at, &faces, tracked).filter(|&guess| Some(guess) != tracked)
                && let Some(measured) = self.measure(&mut track.upright, at, guess)?
            {
                track.followed = Some(measured);
                break;
            }
        }
        Ok(())
    }

    /// A first frame is searched every way. After that, a lost face costs one further look a second.
    fn look(&mut self, track: &mut Track, at: Duration) -> Result<Vec<Vec<Detection>>, Error> {
        let (detector, picture) = (&mut self.detector, &self.picture);
        timed(&mut self.timings.detect, || {
            let Some(searched_at) = track.searched_at else {
                track.searched_at = Some(at);
                return search::thoroughly(detector, picture, track.upright);
            };
            let mut looks = vec![Look::Plain.take(detector, picture, track.upright)?];
            if track.followed.is_none() && is_due(Some(searched_at), at, ABOUT_A_SECOND) {
                looks.push(FURTHER_LOOKS[track.searches % FURTHER_LOOKS.len()].take(
                    detector,
                    picture,
                    track.upright,
                )?);
                (track.searched_at, track.searches) = (Some(at), track.searches + 1);
            }
            Ok(looks)
        })
    }

    fn measure(&mut self, upright: &mut f32, at: Duration, guess: Square) -> Result<Option<Followed>, Error> {
        let Some(square) = timed(&mut self.timings.mesh, || self.mesh.fit(&self.picture, guess))? else {
            return Ok(None);
        };
        let landmarks = &self.mesh.landmarks;
        let (pose, eyes) = (pose::pose(landmarks, upright), eyes::measure(landmarks));
        let face =
            Face { head: pose.head, roll: pose.roll, eyes: eyes.direction, openness: eyes.openness, emotions: None };
        let is_sound =
            [face.gaze().yaw, face.gaze().pitch, face.roll, face.openness].iter().all(|value| value.is_finite());
        Ok(is_sound.then(|| Followed {
            square,
            face,
            measured_at: at,
            likeness: Likeness::of(&self.picture, square, landmarks),
        }))
    }
}

fn emotion_model<'a>(slot: &'a mut Option<EmotionModel>, models: &Models) -> Result<&'a mut EmotionModel, Error> {
    match slot {
        Some(model) => Ok(model),
        None => Ok(slot.insert(EmotionModel::new(models)?)),
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
