//! A frame's way from the socket, through the lane, to its one answer.

use std::time::Duration;

use bytes::Bytes;
use rapt_engagement::{FaceSample, Observation, Reading, Region};
use rapt_protocol::{FrameHeader, LessonId, ResolvedSettings, ToStudent};
use rapt_vision::Sight;

use super::{Output, Seat};
use crate::inference::{Inference, Job};
use crate::scheduler::Analysed;

/// How far above the pace a page may send before its frames are dropped unread.
const PACE_SLACK: f32 = 1.25;

/// An analysed frame, for the parts of the server that learn from faces. There is none in totals-only mode, nor of an
/// exempt student.
pub struct Seen {
    pub lesson: LessonId,
    /// Since the lesson began.
    pub at: Duration,
    pub settings: ResolvedSettings,
    pub observation: Observation,
    pub reading: Reading,
    pub sample: Option<FaceSample>,
    /// The frame, if it is a crop of the student's face and they were alone at the last count. Only a study that they
    /// have joined may keep it.
    pub close_up: Option<Bytes>,
}

/// A whole frame shows the room, and a crop may show whoever else is in it.
fn is_close_up(header: &FrameHeader, sight: &Sight) -> bool {
    header.region != Region::whole(header.camera) && sight.observation.face().is_some() && sight.faces == 1
}

impl Seat {
    /// Only for a student who gave a study's separate consent to it.
    pub fn want_embedding(&mut self, wanted: bool) {
        self.wants_embedding = wanted;
    }

    pub fn take_frame(&mut self, message: Bytes) {
        let header = match FrameHeader::decode(&message) {
            Ok(header) => header,
            Err(error) => return self.refuse(FrameHeader::number(&message), error),
        };
        let (image, now) = (message.slice(FrameHeader::LENGTH..), self.lesson.now());
        let (bytes, limit) = (image.len(), self.node.config.frame_limits.max_bytes);
        if !self.has_consented() {
            self.refuse(Some(header.number), "no frame is accepted before consent");
        } else if bytes > limit {
            self.refuse(Some(header.number), rapt_vision::Error::TooManyBytes { bytes, limit });
        } else if !self.camera_is_on() || !self.frames.take(now, self.node.fps() * PACE_SLACK) {
            self.drop_frame(header);
        } else {
            let (at, mode) = (self.clock.lesson_time(header.captured_ms, now), self.tracker.settings().mode);
            self.in_lane.push_back(at);
            for job in
                self.lane.submit(Job { header, image, at, mode, wants_embedding: self.wants_embedding }, bytes as u32)
            {
                self.leave_lane(&job);
                self.drop_frame(job.header);
            }
        }
    }

    pub(super) fn read(&mut self, Analysed { frame: job, output }: Analysed<Inference>) {
        self.leave_lane(&job);
        let number = Some(job.header.number);
        match output {
            Some(Ok(_)) if !self.camera_is_on() => self.drop_frame(job.header),
            Some(Ok(sight)) => {
                self.node.metrics.analysed.inc();
                self.view = sight.next_view;
                self.tell_pace();
                let reading = self.tracker.observe(job.at, &sight.observation);
                self.report(number, &reading);
                if !self.settings.totals_only && !self.student.exempt {
                    self.outputs.push(Output::Seen(Box::new(Seen {
                        lesson: self.lesson.id(),
                        at: job.at,
                        settings: self.settings,
                        observation: sight.observation,
                        reading,
                        sample: self.tracker.sample().map(|sample| sample.with_embedding(sight.embedding)),
                        close_up: is_close_up(&job.header, &sight).then_some(job.image),
                    })));
                }
            }
            Some(Err(error)) if error.is_bad_frame() => self.refuse(number, error),
            failure => {
                let cause = failure.and_then(Result::err).map_or("it panicked".into(), |error| error.to_string());
                tracing::error!(cause, "a frame could not be analysed");
                self.node.metrics.failed.inc();
                self.complain(number, "the server could not read this frame");
            }
        }
    }

    pub(super) fn leave_lane(&mut self, job: &Job) {
        if let Some(index) = self.in_lane.iter().position(|at| *at == job.at) {
            self.in_lane.remove(index);
        }
    }

    pub(super) fn drop_frame(&mut self, header: FrameHeader) {
        self.node.metrics.dropped.inc();
        self.say(ToStudent::Dropped { frame: header.number });
    }

    fn refuse(&mut self, frame: Option<u32>, cause: impl ToString) {
        self.node.metrics.refused.inc();
        self.complain(frame, cause);
    }
}

#[cfg(test)]
mod tests {
    use rapt_engagement::{Face, Size, View};

    use super::*;

    #[test]
    fn a_close_up_is_a_crop_of_a_face_that_is_alone() {
        let camera = Size { width: 640, height: 480 };
        let is_kept = |region, observation, faces| {
            let sight =
                Sight { observation, faces, embedding: None, next_view: View::WHOLE, timings: Default::default() };
            is_close_up(&FrameHeader { number: 1, captured_ms: 0.0, region, camera }, &sight)
        };
        let (crop, face) = (Region { x: 200, y: 100, width: 240, height: 240 }, Observation::Face(Face::AVERAGE));
        assert!(is_kept(crop, face, 1));
        assert!(!is_kept(Region::whole(camera), face, 1));
        assert!(!is_kept(crop, face, 2));
        assert!(!is_kept(crop, Observation::NoFace, 1));
    }
}
