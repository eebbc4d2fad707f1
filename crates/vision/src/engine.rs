//! Reads one student's frames: detect once, then track.

use std::f32::consts::FRAC_PI_2;
use std::time::{Duration, Instant};

use rapt_engagement::{Embedding, Face, Mode, Observation, PerEmotion, SceneChange, Unusable};
use rapt_protocol::{Region, Size, View};

use crate::brows::{BrowModel, BrowPatch};
use crate::decode::{Limits, decode};
use crate::detector::{Detection, Detector};
use crate::emotion::EmotionModel;
use crate::eyes::EyeModel;
use crate::light::{self, Levels};
use crate::mesh::{Mesh, Support};
use crate::picture::Picture;
use crate::search::{Look, SURE, Search, search};
use crate::square::Square;
use crate::stillness::Likeness;
use crate::track::{ABOUT_A_SECOND, Followed, LOWERED, Track, is_due};
use crate::{Error, Models, pose, shape};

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
    /// Of the face as the emotion model last read it, if the track asks for that.
    pub embedding: Option<Embedding>,
    pub change: Option<SceneChange>,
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
    /// Of the frame being read.
    mode: Mode,
    picture: Picture,
    detector: Detector,
    mesh: Mesh,
    eyes: EyeModel,
    expression: Option<ExpressionModels>,
    timings: Timings,
}

impl Engine {
    pub fn new(models: &Models) -> Result<Self, Error> {
        Ok(Self {
            models: models.clone(),
            limits: Limits::default(),
            skips_still_faces: true,
            mode: Mode::AttentionOnly,
            picture: Picture::default(),
            detector: Detector::new(models)?,
            mesh: Mesh::new(models)?,
            eyes: EyeModel::new(models)?,
            expression: None,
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

    /// The models of expression are loaded by the first face that is read in full mode.
    pub fn emotion_loaded(&self) -> bool {
        self.expression.is_some()
    }

    /// Drops the last frame, and what was made of it, from the buffers that the next frame would overwrite.
    /// The models of expression are unloaded too.
    pub fn forget_frame(&mut self) {
        self.picture.planes.iter_mut().for_each(|plane| plane.samples.fill(0));
        self.detector.forget();
        self.mesh.forget();
        self.eyes.forget();
        self.expression = None;
    }

    /// A bad frame leaves the track as it was.
    pub fn analyse(&mut self, track: &mut Track, frame: Frame, mode: Mode) -> Result<Sight, Error> {
        (self.mode, self.timings) = (mode, Timings::default());
        if mode == Mode::AttentionOnly {
            self.expression = None;
            track.forget_expression();
        }
        track.embedding.take_if(|_| !track.wants_embedding);
        self.load(frame.bytes, frame.placement)?;
        let was_resized = track.follow_camera(self.picture.camera);
        let count_was_due = track.count_is_due(frame.at);
        let observation = if track.freeze.is_frozen(frame.at, frame.bytes, &self.picture) {
            Observation::Unusable(light::hides_a_face(&self.picture, None).unwrap_or(Unusable::Frozen))
        } else {
            self.observe(track, frame.at, was_resized)?
        };
        if observation.face().is_none() {
            track.chooser.miss(frame.at);
        }
        track.was_crop = !self.picture.is_whole();
        let mut change = std::mem::take(&mut track.chooser.may_be_another).then_some(SceneChange::FaceFartherBack);
        if !track.was_crop {
            let overall = Levels::overall(&self.picture);
            track.framing.is_dim = overall.is_dim();
            if count_was_due && track.look_at_room(&self.picture, overall) {
                change = Some(SceneChange::CameraMoved);
            }
        }
        // Another grade would make a frozen picture seem to change.
        if track.was_crop && !track.freeze.is_repeating() {
            track.framing.crop_arrived(frame.bytes.len());
        }
        let next_view = track.next_view(frame.at);
        if track.counts_heads && self.sees_company(track)? {
            track.company_at = Some(frame.at);
        }
        // Half a face at the edge is found in some frames only.
        let has_company = !is_due(track.company_at, frame.at, 2 * ABOUT_A_SECOND);
        let faces = track.faces.max(u8::from(track.followed.is_some()) + u8::from(has_company));
        let embedding = observation.face().and(track.embedding);
        Ok(Sight { observation, faces, embedding, change, next_view, timings: self.timings })
    }

    /// The emotion model's own probabilities for an image that is a tight crop of a face.
    pub fn read_crop(&mut self, bytes: &[u8]) -> Result<PerEmotion, Error> {
        self.load(bytes, None)?;
        ExpressionModels::load(&mut self.expression, &self.models)?.emotion.read_whole(&self.picture)
    }

    /// The mesh's 468 landmarks of the face last measured, and then the centres of the irises.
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

    fn observe(&mut self, track: &mut Track, at: Duration, was_resized: bool) -> Result<Observation, Error> {
        // A whole frame among crops is too coarse for the eyes. It only counts heads.
        let only_counts = track.was_crop && self.picture.is_whole() && self.picture.resolution() < 1.0;
        // A crop that was asked for at another size shows some other place.
        let is_skipped = only_counts || (was_resized && !self.picture.is_whole());
        if !is_skipped {
            self.follow(track, at)?;
        }
        if track.followed.is_none() || (self.picture.is_whole() && (only_counts || track.count_is_due(at))) {
            let how = track.next_search(at, &self.picture);
            self.find(track, at, how)?;
            // The first face settles which way up the picture is, and a plain look cannot tell.
            if track.chooser.home().is_none()
                && how != Search::EveryWay
                && let Some(first) = track.followed.take()
            {
                self.find(track, at, Search::EveryWay)?;
                track.followed.get_or_insert(first);
            }
        }
        let Some(Followed { square, mut face, measured_at, brows, .. }) = track.followed else {
            return Ok(light::hides_a_face(&self.picture, track.readable_under)
                .map_or(Observation::NoFace, Observation::Unusable));
        };
        face.shift = track.saw_face(at, square, face.head);
        if (only_counts || !is_skipped) && Levels::within(&self.picture, square.scaled(0.6)).is_too_dark() {
            return Ok(Observation::Unusable(light::hides_a_face(&self.picture, None).unwrap_or(Unusable::TooDark)));
        }
        let has_changed = track.emotion_at < Some(measured_at);
        if self.mode == Mode::Full && !is_skipped && has_changed && is_due(track.emotion_at, at, ABOUT_A_SECOND) {
            let models = ExpressionModels::load(&mut self.expression, &self.models)?;
            let (picture, spent) = (&self.picture, &mut self.timings.emotion);
            face.emotions = Some(timed(spent, || models.emotion.read_face(picture, square))?);
            face.brows = timed(spent, || brows.map_or(Ok(None), |patch| models.brows.read(picture, square, patch)))?;
            track.emotion_at = Some(at);
            track.embedding = track.wants_embedding.then(|| models.emotion.embedding()).flatten();
        }
        Ok(Observation::Face(face))
    }

    fn follow(&mut self, track: &mut Track, at: Duration) -> Result<(), Error> {
        let Some(before) = &mut track.followed else { return Ok(()) };
        if self.skips_still_faces
            && !is_due(Some(before.measured_at), at, REFRESH)
            && let Some(likeness) = &before.likeness
            && let Some(square) = timed(&mut self.timings.mesh, || likeness.find(&self.picture, before.square))
        {
            before.square = square;
        } else {
            track.followed = self.measure(&mut track.upright, at, before.square, Support::MeshAlone)?;
        }
        Ok(())
    }

    /// Counts the faces, and settles which one is the student's.
    fn find(&mut self, track: &mut Track, at: Duration, how: Search) -> Result<(), Error> {
        let looks = timed(&mut self.timings.detect, || search(how, &mut self.detector, &self.picture, track.upright))?;
        track.count(at, looks.first().map_or(&[], Vec::as_slice));
        if let Some(followed) = &track.followed
            && !self.confirms(followed, &looks)?
        {
            track.followed = None;
        }
        let (tracked, mut profile) = (track.followed.as_ref().map(|followed| followed.square), None);
        for mut found in looks {
            if tracked.is_none() && self.picture.is_whole() {
                track.room.ignore_fixtures(&self.picture, &mut found);
            }
            let chosen = track.chooser.choose(at, &found, tracked);
            let Some(detection) = found.iter().find(|it| Some(it.face) == chosen) else { continue };
            if let Some(measured) = self.measure(&mut track.upright, at, detection.face, detection.support())? {
                track.followed = Some(measured);
                return Ok(());
            }
            profile = profile.or(Followed::in_profile(detection, track.upright, at));
        }
        track.followed = track.followed.take().or(profile);
        Ok(())
    }

    /// Whether there is a trace of any face but the one that is followed.
    fn sees_company(&mut self, track: &Track) -> Result<bool, Error> {
        let Some(followed) = &track.followed else { return Ok(false) };
        for look in [Look::Plain, Look::Wider] {
            let found =
                timed(&mut self.timings.detect, || look.take(&mut self.detector, &self.picture, track.upright))?;
            if found.iter().any(|it| followed.square.distance_to(it.face) > 0.5) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the detector agrees that there is a face, this way up. It often misses a lowered head, which is let pass.
    fn confirms(&mut self, followed: &Followed, looks: &[Vec<Detection>]) -> Result<bool, Error> {
        let is_near = |it: &Detection| followed.square.distance_to(it.face) < 0.5;
        let is_there = |found: &Vec<Detection>| found.iter().any(is_near);
        let surest = looks.first().and_then(|found| found.iter().find(|it| is_near(it)));
        if surest.is_some_and(|it| it.score >= SURE && followed.square.turn_to(it.face).abs() > FRAC_PI_2) {
            return Ok(false);
        }
        if followed.face.head.pitch < LOWERED || looks.iter().any(is_there) {
            return Ok(true);
        }
        let closer = || Look::Around(followed.square).take(&mut self.detector, &self.picture, followed.square.angle);
        Ok(is_there(&timed(&mut self.timings.detect, closer)?))
    }

    fn measure(
        &mut self,
        upright: &mut f32,
        at: Duration,
        guess: Square,
        support: Support,
    ) -> Result<Option<Followed>, Error> {
        let fitted = timed(&mut self.timings.mesh, || self.mesh.fit(&self.picture, guess, support))?;
        let Some((square, clarity)) = fitted else { return Ok(None) };
        let landmarks = &mut *self.mesh.landmarks;
        let pose = pose::pose(landmarks, upright);
        let eyes = timed(&mut self.timings.mesh, || self.eyes.read(&self.picture, landmarks))?;
        let shape = (self.mode == Mode::Full).then(|| shape::measure(landmarks, pose.rotation));
        let face = Face {
            head: pose.head,
            roll: pose.roll,
            eyes: eyes.direction,
            openness: eyes.openness,
            lids: eyes.lids,
            clarity,
            shape,
            ..Face::AVERAGE
        };
        let is_sound = [face.gaze().yaw, face.gaze().pitch, face.roll, face.openness, face.lids.shut]
            .iter()
            .all(|value| value.is_finite());
        Ok(is_sound.then(|| Followed {
            square,
            face,
            measured_at: at,
            likeness: Some(Likeness::of(&self.picture, square, landmarks)),
            brows: Some(BrowPatch::of(landmarks, square)),
        }))
    }
}

struct ExpressionModels {
    emotion: EmotionModel,
    brows: BrowModel,
}

impl ExpressionModels {
    fn load<'a>(slot: &'a mut Option<Self>, models: &Models) -> Result<&'a mut Self, Error> {
        match slot {
            Some(loaded) => Ok(loaded),
            None => Ok(slot.insert(Self { emotion: EmotionModel::new(models)?, brows: BrowModel::new(models)? })),
        }
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
