//! What Prometheus is told of frames and lessons.

use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Label = [(&'static str, &'static str); 1];

pub(crate) struct Metrics {
    pub queue: Histogram,
    pub decode: Histogram,
    pub detect: Histogram,
    pub mesh: Histogram,
    pub emotion: Histogram,
    pub analysed: Counter,
    pub dropped: Counter,
    pub refused: Counter,
    pub failed: Counter,
    pub students: Gauge,
    pub cameras: Gauge,
    pub capacity: Gauge,
    pub emotion_models: Gauge,
    pub fps: Gauge<f64, AtomicU64>,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        let stages =
            Family::<Label, Histogram>::new_with_constructor(|| Histogram::new(exponential_buckets(5e-5, 2.0, 16)));
        let frames = Family::<Label, Counter>::default();
        registry.register("stage_seconds", "Time in each stage, over the frames on which it ran", stages.clone());
        registry.register("frames", "Frames, by what became of them", frames.clone());
        let fps = Gauge::default();
        registry.register("pace_fps", "The frame rate that students are asked for", fps.clone());
        let stage = |name| stages.get_or_create_owned(&[("stage", name)]);
        let outcome = |name| frames.get_or_create_owned(&[("outcome", name)]);
        let mut gauge = |name, help| {
            let gauge = Gauge::default();
            registry.register(name, help, gauge.clone());
            gauge
        };
        Self {
            queue: stage("queue"),
            decode: stage("decode"),
            detect: stage("detect"),
            mesh: stage("mesh"),
            emotion: stage("emotion"),
            analysed: outcome("analysed"),
            dropped: outcome("dropped"),
            refused: outcome("refused"),
            failed: outcome("failed"),
            students: gauge("students", "Students in lessons on this server"),
            cameras: gauge("cameras", "Those of them with the camera on"),
            capacity: gauge("capacity_students", "How many students this server will let in"),
            emotion_models: gauge("emotion_models_loaded", "Inference threads that hold the emotion model"),
            fps,
        }
    }
}
