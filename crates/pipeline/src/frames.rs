//! A frame's way through vision, which may run on another thread, and then through the tracker.

use std::time::Duration;

use rapt_engagement::{Mode, Reading};
use rapt_protocol::{ToStudent, View};
use rapt_vision::{Engine, Error, Frame, Sight, Track};

use crate::{Output, Pipeline};

/// What vision may and must find in one frame.
#[derive(Debug, Clone, Copy)]
pub struct Instructions {
    pub(crate) mode: Mode,
    pub(crate) embedding: bool,
    /// The frame may be kept, so a second face in it must be noticed.
    pub(crate) counts_heads: bool,
}

impl Instructions {
    pub fn analyse(self, engine: &mut Engine, track: &mut Track, frame: Frame) -> Result<Sight, Error> {
        (track.wants_embedding, track.counts_heads) = (self.embedding, self.counts_heads);
        engine.analyse(track, frame, self.mode)
    }
}

impl Pipeline {
    /// For a frame captured at `at`. None while no frame may be read.
    pub fn instructions(&self, at: Duration) -> Option<Instructions> {
        self.camera_is_on().then(|| Instructions {
            mode: self.lesson.settings.mode,
            embedding: self.policy().keeps_embedding(),
            counts_heads: self.clips_at(at).next().is_some(),
        })
    }

    /// Takes what vision found, and answers the frame.
    pub fn read(&mut self, number: u32, frame: Frame, instructions: Instructions, sight: &Sight) -> Reading {
        if !self.camera_is_on() {
            self.say(ToStudent::Dropped { frame: number });
            return self.tracker.reading();
        }
        self.set_pace(self.pace.0, sight.next_view);
        if let Some(change) = sight.change {
            self.tracker.notice(change);
        }
        let reading = self.tracker.observe(frame.at, &sight.observation);
        let policy = self.policy();
        if policy.measures_face() {
            let (sample, embedding) = (self.tracker.sample(), sight.embedding.filter(|_| policy.keeps_embedding()));
            self.problems.add(frame.at, sample.map(|sample| sample.with_embedding(embedding)));
            self.studies.add(frame.at, &reading, sample);
        }
        if instructions.counts_heads {
            self.add_to_clips(frame, sight);
        }
        self.report(Some(number), &reading);
        reading
    }

    pub(crate) fn forget_track(&mut self) {
        self.emit(Output::ForgetTrack);
        self.set_pace(self.pace.0, View::WHOLE);
    }

    pub(crate) fn set_pace(&mut self, fps: f32, view: View) {
        if std::mem::replace(&mut self.pace, (fps, view)) != (fps, view) {
            self.say(ToStudent::Pace { fps, view });
        }
    }
}
