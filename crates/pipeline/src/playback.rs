//! Drives a pipeline from recorded frames, as a lesson drives it from a socket.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rapt_engagement::{Flag, Measures, Reading};
use rapt_policy::{Entry, LessonState, StudentProfile, StudyPlan};
use rapt_protocol::{FromStudent, ResolvedSettings, View};
use rapt_vision::{Engine, Error, Frame, Sight, Track};

use crate::{Instructions, Output, Pipeline, Resume, SchoolModels, TICK};

/// One student who has consented, and turned the camera on as the lesson began.
pub struct Playback {
    pipeline: Pipeline,
    track: Track,
    next_tick: Duration,
    counts_heads: bool,
    /// What a lesson would have saved of the last frame and the time before it.
    pub saved: Vec<Entry>,
}

impl Playback {
    pub fn new(settings: ResolvedSettings, models: &Arc<SchoolModels>) -> Self {
        let (id, class, started_at) = Default::default();
        let lesson = LessonState { id, class, started_at, ended: false, locked: false, revision: 0, settings };
        let mut pipeline = Pipeline::new(lesson, StudentProfile::default(), Resume::default(), Duration::ZERO, 0.0);
        pipeline.set_models(models);
        pipeline.hear(FromStudent::Consent { version: None, mode: None, totals_only: None });
        pipeline.hear(FromStudent::Camera { on: true });
        Self { pipeline, track: Track::default(), next_tick: TICK, counts_heads: false, saved: Vec::new() }
    }

    /// Counts the heads in every frame, and holds the readings for [`Self::measure`].
    pub fn for_study(mut self, plan: StudyPlan) -> Self {
        self.pipeline.follow_studies(plan);
        Self { counts_heads: true, ..self }
    }

    /// As if the student's page had sent it.
    pub fn hear(&mut self, message: FromStudent) {
        self.pipeline.hear(message);
        self.take_outputs();
    }

    /// The camera must be on.
    pub fn show(&mut self, engine: &mut Engine, frame: Frame) -> Result<(Sight, Reading), Error> {
        self.saved.clear();
        while self.next_tick <= frame.at {
            self.pipeline.set_time(self.next_tick);
            self.pipeline.tick(self.next_tick - TICK, 0.0);
            self.next_tick += TICK;
        }
        self.pipeline.set_time(frame.at);
        self.take_outputs();
        let instructions = self.pipeline.instructions(frame.at).expect("the camera is on");
        let instructions = Instructions { counts_heads: self.counts_heads, ..instructions };
        let sight = instructions.analyse(engine, &mut self.track, frame)?;
        let reading = self.pipeline.read(0, frame, instructions, &sight);
        self.take_outputs();
        Ok((sight, reading))
    }

    /// What a page would be asked to send next.
    pub fn view(&self) -> View {
        self.pipeline.pace.1
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        self.pipeline.tracker.flags()
    }

    pub fn measure(&self, window_ms: Range<u32>) -> Option<Measures> {
        self.pipeline.studies.measure(window_ms)
    }

    fn take_outputs(&mut self) {
        for output in self.pipeline.drain() {
            match output {
                Output::ForgetTrack => self.track = Track::default(),
                Output::Record(record) => self.saved.push(record.into_inner().entry),
                _ => {}
            }
        }
    }
}
