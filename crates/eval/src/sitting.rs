//! Puts photographs in front of a simulated webcam, and reads them as the server reads a student's uploads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use image::RgbImage;
use rapt_camera::{Marks, Webcam, capture, encode};
use rapt_engagement::{
    Calibration, Classifier, Event, FlagChange, Mode, Observation, Reading, Region, Settings, Size, Totals, Tracker,
    View,
};
use rapt_vision::{Engine, Frame, Track};

const TICK: Duration = Duration::from_millis(250);

type Upload = Rc<(Region, Size, Vec<u8>)>;

/// A photograph on a loop of film. Each frame is made once, since making it costs more than reading it.
pub struct Film {
    photo: RgbImage,
    webcam: Webcam,
    pictures: RefCell<HashMap<Duration, RgbImage>>,
    uploads: RefCell<HashMap<(Duration, View), Upload>>,
}

impl Film {
    pub fn new(photo: RgbImage, webcam: Webcam) -> Self {
        Self { photo, webcam, pictures: RefCell::default(), uploads: RefCell::default() }
    }

    fn upload(&self, at: Duration, view: View) -> Upload {
        let at = Duration::from_millis((at.as_millis() % Webcam::CYCLE.as_millis()) as u64);
        let make = || {
            let mut pictures = self.pictures.borrow_mut();
            Rc::new(capture(pictures.entry(at).or_insert_with(|| self.webcam.film(&self.photo, at)), view))
        };
        self.uploads.borrow_mut().entry((at, view)).or_insert_with(make).clone()
    }
}

/// One student in a lesson, under the default settings.
pub struct Sitting<'a> {
    engine: &'a mut Engine,
    track: Track,
    tracker: Tracker,
    view: View,
    interval: Duration,
    next_frame: Duration,
    pub now: Duration,
    pub changes: Vec<FlagChange>,
    totals: Totals,
}

impl<'a> Sitting<'a> {
    /// Begins with the "look at where the lesson is" step.
    pub fn new(engine: &'a mut Engine, classifier: Arc<Classifier>, frames_a_second: u32) -> Self {
        let mut tracker =
            Tracker::new(Settings::default(), None, Duration::ZERO).awaiting_baseline().with_classifier(classifier);
        tracker.calibrate(Calibration::MainScreen);
        Self {
            engine,
            track: Track::default(),
            tracker,
            view: View::WHOLE,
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
            readings.push(self.take(&film.upload(self.next_frame, self.view))?.1);
        }
        for event in self.tracker.drain_events() {
            match event {
                Event::Flag(change) => self.changes.push(change),
                Event::Summary(summary) => self.totals += summary.totals,
                Event::Calibrated(_) => {}
            }
        }
        Ok(readings)
    }

    /// Shows the next frame of real video.
    pub fn show_picture(&mut self, picture: &RgbImage) -> anyhow::Result<(Observation, Reading)> {
        self.now += self.interval;
        self.take(&capture(picture, self.view))
    }

    fn take(&mut self, (region, camera, bytes): &(Region, Size, Vec<u8>)) -> anyhow::Result<(Observation, Reading)> {
        let at = self.next_frame;
        let frame = Frame { bytes, at, placement: Some((*region, *camera)) };
        let sight = self.engine.analyse(&mut self.track, frame, Mode::Full)?;
        (self.view, self.next_frame) = (sight.next_view, at + self.interval);
        Ok((sight.observation, self.tracker.observe(at, &sight.observation)))
    }

    pub fn show(&mut self, film: &Film, seconds: u32) -> anyhow::Result<Vec<Reading>> {
        self.show_ticks(film, 4 * seconds)
    }

    pub fn scored_share(&self) -> f64 {
        let scored = f64::from(self.totals.scored_ms());
        scored / (scored + f64::from(self.totals.absent_ms + self.totals.unknown_ms))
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
