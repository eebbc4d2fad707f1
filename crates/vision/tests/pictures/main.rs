//! The real models on what classroom webcams send, through to attention and flags.

mod faces;
mod frames;
mod homes;

use std::io::Cursor;
use std::time::Duration;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgb, RgbImage};
use rapt_camera::{Act, Actor, Covering, Webcam, capture, encode};
use rapt_engagement::Attention::*;
use rapt_engagement::*;
use rapt_protocol::{Region, Size, View};
use rapt_vision::{Engine, Error, Frame, Limits, Models, Sight, Track};

/// The second wears glasses.
const SITTERS: [u64; 2] = [0, 1];

fn engine() -> Engine {
    Engine::new(&Models::load(None).unwrap()).unwrap()
}

fn still(engine: &mut Engine, bytes: &[u8]) -> Result<Sight, Error> {
    engine.analyse(&mut Track::default(), Frame { bytes, at: Duration::ZERO, placement: None }, Mode::Full)
}

fn face_in(engine: &mut Engine, picture: &RgbImage) -> Face {
    *still(engine, &encode(picture, 90)).unwrap().observation.face().expect("a face")
}

fn photo(sitter: u64, act: Act) -> RgbImage {
    Actor::new(sitter).photo(act).clone()
}

struct Student {
    engine: Engine,
    track: Track,
    tracker: Tracker,
    view: View,
    now: Duration,
    sights: Vec<Sight>,
    uploaded: usize,
}

impl Student {
    fn new() -> Self {
        let settings = Settings { window_seconds: 6, ..Settings::default() };
        let tracker = Tracker::new(settings, None, Duration::ZERO);
        Self {
            engine: engine(),
            track: Track::default(),
            tracker,
            view: View::WHOLE,
            now: Duration::ZERO,
            sights: Vec::new(),
            uploaded: 0,
        }
    }

    fn send(&mut self, picture: &RgbImage) -> Reading {
        let (region, camera, bytes) = capture(picture, self.view);
        let frame = Frame { bytes: &bytes, at: self.now, placement: Some((region, camera)) };
        let sight = self.engine.analyse(&mut self.track, frame, Mode::Full).unwrap();
        (self.view, self.uploaded) = (sight.next_view, self.uploaded + bytes.len());
        self.sights.push(sight);
        self.now += Duration::from_millis(250);
        if let Some(change) = sight.change {
            self.tracker.notice(change);
        }
        self.tracker.observe(frame.at, &sight.observation)
    }

    fn film(&mut self, photo: &RgbImage, seconds: f32) -> Vec<Attention> {
        (0..(4.0 * seconds) as u32).map(|_| self.send(&Webcam::new(7).film(photo, self.now)).attention).collect()
    }

    /// The attention in which a pose ends.
    fn hold(&mut self, photo: &RgbImage, seconds: f32) -> Attention {
        self.film(photo, seconds).pop().unwrap()
    }

    fn flag(&self) -> Option<(FlagKind, Option<Cause>)> {
        self.tracker.flags().next().map(|flag| (flag.kind, flag.cause))
    }
}
