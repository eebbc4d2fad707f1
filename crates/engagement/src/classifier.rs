//! Screen, paper, wandering or shut eyes, from one face and the student's baseline.

use crate::baseline::Screen;
use crate::{Attention, Baseline, Face};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub attention: Attention,
    pub p_engaged: f32,
}

/// A face measured against one of the student's screens.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Features {
    pub sideways: f32,
    pub pitch: f32,
    pub openness: f32,
}

impl Features {
    fn of(face: &Face, screen: &Screen) -> Self {
        let head = face.head.relative_to(screen.head);
        let eyes = face.eyes.relative_to(screen.eyes);
        Self { sideways: (head.yaw + eyes.yaw).abs(), pitch: head.pitch, openness: face.openness }
    }

    fn look(self) -> Look {
        let logistic = |x: f32| 1.0 / (1.0 + (-x).exp());
        let away = logistic((self.sideways.max(self.pitch) - 28.0) / 4.0);
        let down = logistic((-self.pitch - 14.0) / 3.0);
        let shut = logistic((0.15 - self.openness) / 0.02) * (1.0 - down);
        let attention = match () {
            () if away > 0.5 => Attention::Wandering,
            () if down > 0.5 => Attention::Paper,
            () if shut > 0.5 => Attention::EyesClosed,
            () => Attention::Screen,
        };
        Look { attention, p_engaged: (1.0 - away) * (1.0 - shut) }
    }
}

pub(crate) fn classify(face: &Face, baseline: &Baseline) -> Look {
    let looks = baseline.screens().map(|screen| Features::of(face, screen).look());
    looks.max_by(|a, b| a.p_engaged.total_cmp(&b.p_engaged)).expect("a baseline has a screen")
}
