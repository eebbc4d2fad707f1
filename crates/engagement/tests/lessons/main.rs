//! Lessons replayed from made-up observations.

mod baselines;
mod flags;
mod frowns;
mod looks;
mod scores;

use std::time::Duration;

use rapt_engagement::Attention::*;
use rapt_engagement::*;

const SAD: PerEmotion = PerEmotion::new([0.0, 0.0, 0.0, 0.0, 0.97, 0.0, 0.03]);

fn face(yaw: f32, pitch: f32, lids: Lids, emotions: PerEmotion) -> Observation {
    Observation::Face(Face { head: Direction { yaw, pitch }, lids, emotions: Some(emotions), ..Face::AVERAGE })
}

fn changed(observation: Observation, change: impl Fn(&mut Face)) -> Observation {
    let mut face = *observation.face().unwrap();
    change(&mut face);
    Observation::Face(face)
}

fn looking(yaw: f32, pitch: f32) -> Observation {
    face(yaw, pitch, Lids::OPEN, PerEmotion::NEUTRAL)
}

fn watching() -> Observation {
    looking(0.0, 0.0)
}

fn away() -> Observation {
    looking(50.0, 0.0)
}

fn asleep() -> Observation {
    face(0.0, 0.0, Lids::SHUT, PerEmotion::NEUTRAL)
}

fn writing() -> Observation {
    face(0.0, -30.0, Lids { down: 0.6, shut: 0.4, hidden: 0.0 }, SAD)
}

/// Only the top of the head shows, and the mesh guesses at the rest.
fn bowed() -> Observation {
    changed(looking(0.0, -30.0), |face| (face.shift.down, face.clarity) = (0.55, 0.15))
}

fn with_brows(observation: Observation, logit: f32) -> Observation {
    changed(observation, |face| face.brows = Some(logit))
}

fn sad() -> Observation {
    face(0.0, 0.0, Lids::OPEN, SAD)
}

struct Lesson {
    tracker: Tracker,
    now: Duration,
    interval: Duration,
    events: Vec<Event>,
}

impl Lesson {
    fn new(settings: Settings, rate: u32) -> Self {
        let tracker = Tracker::new(settings, None, Duration::ZERO);
        Self { tracker, now: Duration::ZERO, interval: Duration::from_secs(1) / rate, events: Vec::new() }
    }

    fn usual() -> Self {
        Self::new(Settings::default(), 4)
    }

    fn play(&mut self, observation: Observation, seconds: f64) -> Reading {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.tracker.observe(self.now, &observation);
            self.now += self.interval;
        }
        self.events.extend(self.tracker.drain_events());
        self.tracker.reading()
    }

    fn wait(&mut self, seconds: u32) -> Reading {
        for _ in 0..seconds {
            self.now += Duration::from_secs(1);
            self.tracker.advance(self.now);
        }
        self.events.extend(self.tracker.drain_events());
        self.tracker.reading()
    }

    fn raised(&self) -> Vec<(FlagKind, Option<Cause>, f64)> {
        let raised = |event: &Event| match event {
            Event::Flag(FlagChange::Raised(flag)) => Some((flag.kind, flag.cause, flag.raised_at.as_secs_f64())),
            _ => None,
        };
        self.events.iter().filter_map(raised).collect()
    }

    fn standing(&self) -> Vec<FlagKind> {
        self.tracker.flags().map(|flag| flag.kind).collect()
    }

    fn summaries(mut self) -> Vec<Summary> {
        self.tracker.finish(self.now);
        self.events.extend(self.tracker.drain_events());
        self.events
            .iter()
            .filter_map(|event| if let Event::Summary(summary) = event { Some(*summary) } else { None })
            .collect()
    }
}

fn mes(reading: Reading) -> Option<f32> {
    reading.expression.unwrap().mes
}

fn attention_only() -> Settings {
    Settings { mode: Mode::AttentionOnly, ..Settings::default() }
}
