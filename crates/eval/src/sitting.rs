//! Puts photographs in front of a simulated webcam, and reads them as the server reads a student's uploads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use image::RgbImage;
use rapt_camera::{Marks, Webcam, capture, encode};
use rapt_engagement::{Calibration, Classifier, FlagChange, Mode, Observation, Reading, Settings, Totals};
use rapt_pipeline::{Playback, SchoolModels};
use rapt_policy::Entry;
use rapt_protocol::{FromStudent, Region, Size, View};
use rapt_vision::{Engine, Frame, Track};

const TICK: Duration = Duration::from_millis(250);
/// Frames a second, and the column of their figures.
pub const RATES: [(u32, &str); 2] = [(4, "4 a second"), (1, "1 a second")];

type Upload = Rc<(Region, Size, Vec<u8>)>;

enum Source {
    Photo(RgbImage, Webcam),
    /// A frame for each tick, from this time on.
    Video(Vec<RgbImage>, Duration),
}

/// A loop of film. Each frame is made once, since making it costs more than reading it.
pub struct Film {
    source: Source,
    pictures: RefCell<HashMap<u32, RgbImage>>,
    uploads: RefCell<HashMap<(u32, View), Upload>>,
}

impl Film {
    pub fn new(photo: RgbImage, webcam: Webcam) -> Self {
        Self::of(Source::Photo(photo, webcam))
    }

    pub fn back_and_forth(frames: Vec<RgbImage>, start: Duration) -> Self {
        Self::of(Source::Video(frames, start))
    }

    fn of(source: Source) -> Self {
        Self { source, pictures: RefCell::default(), uploads: RefCell::default() }
    }

    fn upload(&self, at: Duration, view: View) -> Upload {
        let ticks = |time: Duration| (time.as_millis() / TICK.as_millis()) as u32;
        let place = match &self.source {
            Source::Photo(..) => ticks(at) % ticks(Webcam::CYCLE),
            Source::Video(frames, start) => {
                let last = frames.len() as u32 - 1;
                last - (ticks(at - *start) % (2 * last)).abs_diff(last)
            }
        };
        let make = || match &self.source {
            Source::Photo(photo, webcam) => capture(
                self.pictures.borrow_mut().entry(place).or_insert_with(|| webcam.film(photo, TICK * place)),
                view,
            ),
            Source::Video(frames, _) => capture(&frames[place as usize], view),
        };
        self.uploads.borrow_mut().entry((place, view)).or_insert_with(|| Rc::new(make())).clone()
    }
}

/// One student in a lesson, under the default settings.
pub struct Sitting<'a> {
    engine: &'a mut Engine,
    playback: Playback,
    interval: Duration,
    next_frame: Duration,
    pub now: Duration,
    pub changes: Vec<FlagChange>,
    totals: Totals,
}

impl<'a> Sitting<'a> {
    /// Begins with the "look at where the lesson is" step.
    pub fn new(engine: &'a mut Engine, classifier: Arc<Classifier>, frames_a_second: u32) -> Self {
        let models = Arc::new(SchoolModels { classifier: Some(classifier), ..SchoolModels::default() });
        let mut playback = Playback::new(Settings::default().into(), &models);
        playback.hear(FromStudent::Calibrate { step: Calibration::MainScreen });
        Self {
            engine,
            playback,
            interval: Duration::from_secs(1) / frames_a_second,
            next_frame: Duration::ZERO,
            now: Duration::ZERO,
            changes: Vec::new(),
            totals: Totals::default(),
        }
    }

    /// Shows a film for so many quarters of a second, and returns each frame's reading.
    pub fn show_ticks(&mut self, film: &Film, ticks: u32) -> anyhow::Result<Vec<Reading>> {
        self.now += TICK * ticks;
        let mut readings = Vec::new();
        while self.next_frame < self.now {
            readings.push(self.take(&film.upload(self.next_frame, self.playback.view()))?.1);
        }
        Ok(readings)
    }

    /// Shows the next frame of real video.
    pub fn show_picture(&mut self, picture: &RgbImage) -> anyhow::Result<(Observation, Reading)> {
        self.now += self.interval;
        self.take(&capture(picture, self.playback.view()))
    }

    fn take(&mut self, (region, camera, bytes): &(Region, Size, Vec<u8>)) -> anyhow::Result<(Observation, Reading)> {
        let frame = Frame { bytes, at: self.next_frame, placement: Some((*region, *camera)) };
        let (sight, reading) = self.playback.show(self.engine, frame)?;
        self.next_frame += self.interval;
        for entry in &self.playback.saved {
            match entry {
                Entry::Flag(change) => self.changes.push(*change),
                Entry::Summary(summary) => self.totals += summary.totals,
                _ => {}
            }
        }
        Ok((sight.observation, reading))
    }

    pub fn show(&mut self, film: &Film, seconds: u32) -> anyhow::Result<Vec<Reading>> {
        self.show_ticks(film, 4 * seconds)
    }

    pub fn scored_share(&self) -> f64 {
        self.totals.scored_ms() as f64 / self.totals.ms(|_| true) as f64
    }
}

/// Reads a picture as it is uploaded: whole and small to find the face, then the crop that is asked for.
pub fn read_uploaded(engine: &mut Engine, picture: &RgbImage) -> anyhow::Result<Observation> {
    let (mut track, mut view, mut observation) = (Track::default(), View::WHOLE, Observation::NoFace);
    for at in [Duration::ZERO, Duration::from_secs(2)] {
        let (region, camera, bytes) = capture(picture, view);
        let sight =
            engine.analyse(&mut track, Frame { bytes: &bytes, at, placement: Some((region, camera)) }, Mode::Full)?;
        (view, observation) = (sight.next_view, sight.observation);
    }
    Ok(observation)
}

/// Reads a file whole, as `rapt analyze --stills` does.
pub fn read_file(engine: &mut Engine, bytes: &[u8]) -> anyhow::Result<Observation> {
    Ok(engine
        .analyse(&mut Track::default(), Frame { bytes, at: Duration::ZERO, placement: None }, Mode::Full)?
        .observation)
}

pub fn marks(engine: &mut Engine, photo: &RgbImage) -> anyhow::Result<Marks> {
    read_file(engine, &encode(photo, 92))?.face().context("no face was found in a photograph to retouch")?;
    let landmarks: Vec<_> = engine.landmarks().collect();
    Ok(Marks::new(Marks::LANDMARKS.map(|index| landmarks[index])))
}
