//! A student's pipeline in a running lesson, which their connection and the rest of the server drive in turn.

use std::sync::Arc;

use parking_lot::Mutex;
use rapt_pipeline::{Output, Pipeline};
use rapt_protocol::LessonId;
use tokio::sync::Notify;

use crate::clock::LessonClock;
use crate::metrics::Metrics;
use crate::{Bus, Event, Outlet};

/// Where all that a pipeline releases goes.
pub(crate) struct Outlets {
    pub bus: Arc<dyn Bus>,
    pub server: Arc<dyn Outlet>,
    pub metrics: Arc<Metrics>,
}

pub(crate) struct Attendee {
    pub epoch: i64,
    pub clock: LessonClock,
    lesson: LessonId,
    outlets: Arc<Outlets>,
    /// With the outputs that wait for the connection. Locked after a lesson's room, never before.
    pipeline: Mutex<(Pipeline, Vec<Output>)>,
    /// Wakes the connection.
    pub news: Notify,
}

impl Attendee {
    pub fn new(pipeline: Pipeline, lesson: LessonId, epoch: i64, clock: LessonClock, outlets: Arc<Outlets>) -> Self {
        Self { epoch, clock, lesson, outlets, pipeline: Mutex::new((pipeline, Vec::new())), news: Notify::new() }
    }

    /// What is released leaves before this returns, and so under the settings that it was released under.
    pub fn drive<T>(&self, work: impl FnOnce(&mut Pipeline) -> T) -> T {
        let (pipeline, waiting) = &mut *self.pipeline.lock();
        let (lesson, Outlets { bus, server, metrics }) = (self.lesson, &*self.outlets);
        let was_on = pipeline.camera_is_on();
        pipeline.set_time(self.clock.now());
        let result = work(pipeline);
        metrics.cameras.inc_by(i64::from(pipeline.camera_is_on()) - i64::from(was_on));
        for output in pipeline.drain() {
            match output {
                Output::Tile(tile) => bus.publish(Event::Tile { lesson, epoch: self.epoch, tile }),
                Output::Record(record) => {
                    record.share().into_iter().for_each(|share| bus.publish(Event::Share { lesson, share }));
                    server.record(record);
                }
                Output::Signal(signal) => server.signal(signal),
                for_connection => waiting.push(for_connection),
            }
        }
        result
    }

    /// As `drive`, for anything but the connection itself.
    pub fn tell<T>(&self, work: impl FnOnce(&mut Pipeline) -> T) -> T {
        let result = self.drive(work);
        if !self.pipeline.lock().1.is_empty() {
            self.news.notify_one();
        }
        result
    }

    pub fn take_outputs(&self) -> Vec<Output> {
        std::mem::take(&mut self.pipeline.lock().1)
    }
}
