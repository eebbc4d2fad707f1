//! The vision engine, as the scheduler runs it.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use rapt_pipeline::Instructions;
use rapt_protocol::FrameHeader;
use rapt_vision::{Engine, Error, Frame, Sight, Track};

use crate::metrics::Metrics;
use crate::scheduler::Analyser;

pub(crate) struct Job {
    pub header: FrameHeader,
    pub image: Bytes,
    pub at: Duration,
    pub instructions: Instructions,
}

impl Job {
    pub fn frame(&self) -> Frame<'_> {
        Frame { bytes: &self.image, at: self.at, placement: Some((self.header.region, self.header.camera)) }
    }
}

pub(crate) struct Inference {
    pub engine: Engine,
    pub metrics: Arc<Metrics>,
}

impl Inference {
    fn count_emotion_model(&self, was_loaded: bool) {
        self.metrics.emotion_models.inc_by(i64::from(self.engine.emotion_loaded()) - i64::from(was_loaded));
    }
}

impl Analyser for Inference {
    type Frame = Job;
    type Track = Track;
    type Output = Result<Sight, Error>;

    fn analyse(&mut self, track: &mut Track, job: &Job, waited: Duration) -> Self::Output {
        let was_loaded = self.engine.emotion_loaded();
        let sight = job.instructions.analyse(&mut self.engine, track, job.frame());
        self.count_emotion_model(was_loaded);
        let (metrics, spent) = (&self.metrics, sight.as_ref().map(|sight| sight.timings).unwrap_or_default());
        let stages = [
            (&metrics.queue, waited),
            (&metrics.decode, spent.decode),
            (&metrics.detect, spent.detect),
            (&metrics.mesh, spent.mesh),
            (&metrics.emotion, spent.emotion),
        ];
        for (stage, time) in stages.into_iter().filter(|(_, time)| !time.is_zero()) {
            stage.observe(time.as_secs_f64());
        }
        sight
    }

    /// With no next frame to overwrite it, the last would stay, and so would the emotion model after a switch to
    /// attention-only mode.
    fn rest(&mut self) {
        let was_loaded = self.engine.emotion_loaded();
        self.engine.forget_frame();
        self.count_emotion_model(was_loaded);
    }
}
