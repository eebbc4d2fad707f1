//! Facial action units, estimated from how far a face is from its own resting shape.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Face;

const STRONGEST: f32 = 5.0;
/// The intensity from which a unit is present.
const TRACE: f32 = 1.0;
/// The resting shape is the mean of about this much calm time.
const MEMORY: Duration = Duration::from_secs(120);
const LEAST_SEEN: Duration = Duration::from_secs(1);
/// A face that the emotion model never calls neutral still has a resting shape.
const LEAST_CALM: f32 = 0.02;

/// Those of the Facial Action Coding System that move landmarks. The ones that only wrinkle skin are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum ActionUnit {
    Au1,
    Au2,
    Au4,
    Au5,
    Au6,
    Au7,
    Au10,
    Au12,
    Au15,
    Au20,
    Au23,
    Au25,
    Au26,
    Au45,
}

impl ActionUnit {
    pub const COUNT: usize = 14;
    pub const ALL: [Self; Self::COUNT] = {
        use ActionUnit::*;
        [Au1, Au2, Au4, Au5, Au6, Au7, Au10, Au12, Au15, Au20, Au23, Au25, Au26, Au45]
    };

    pub fn code(self) -> &'static str {
        self.described().0
    }

    pub fn name(self) -> &'static str {
        self.described().1
    }

    fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Au1 => ("AU1", "Inner brow raiser"),
            Self::Au2 => ("AU2", "Outer brow raiser"),
            Self::Au4 => ("AU4", "Brow lowerer"),
            Self::Au5 => ("AU5", "Upper lid raiser"),
            Self::Au6 => ("AU6", "Cheek raiser"),
            Self::Au7 => ("AU7", "Lid tightener"),
            Self::Au10 => ("AU10", "Upper lip raiser"),
            Self::Au12 => ("AU12", "Lip corner puller"),
            Self::Au15 => ("AU15", "Lip corner depressor"),
            Self::Au20 => ("AU20", "Lip stretcher"),
            Self::Au23 => ("AU23", "Lip tightener"),
            Self::Au25 => ("AU25", "Lips part"),
            Self::Au26 => ("AU26", "Jaw drop"),
            Self::Au45 => ("AU45", "Blink"),
        }
    }

    /// The movement that stands for the unit, and how much of it is the strongest.
    fn movement(self, moved: &Shape, openness: f32) -> (f32, f32) {
        match self {
            Self::Au1 => (moved.inner_brow, 0.08),
            Self::Au2 => (moved.outer_brow, 0.08),
            Self::Au4 => (-moved.inner_brow - 0.5 * moved.brow_gap, 0.08),
            Self::Au5 => (moved.upper_lid, 0.04),
            Self::Au6 => (moved.cheek + moved.lower_lid, 0.06),
            Self::Au7 => (moved.lower_lid, 0.03),
            Self::Au10 => (moved.upper_lip, 0.08),
            Self::Au12 => (moved.lip_corners + 0.5 * moved.mouth_width, 0.2),
            // An opening jaw takes the corners down with it.
            Self::Au15 => (-moved.lip_corners - 0.5 * moved.jaw.max(0.0), 0.08),
            // Wider, and not by smiling.
            Self::Au20 => (moved.mouth_width - 2.0 * moved.lip_corners.max(0.0), 0.15),
            // Thinner, and not by stretching.
            Self::Au23 => (-moved.lip_thickness - 0.5 * moved.mouth_width.max(0.0), 0.08),
            Self::Au25 => (moved.lip_gap, 0.15),
            Self::Au26 => (moved.jaw, 0.2),
            // Present from lids that are half shut.
            Self::Au45 => (0.625 - openness, 0.625),
        }
    }
}

/// Twelve lengths, in the head's own frame and in distances between the outer corners of the eyes. Heights grow upward.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shape {
    pub inner_brow: f32,
    pub outer_brow: f32,
    pub brow_gap: f32,
    pub upper_lid: f32,
    pub lower_lid: f32,
    pub cheek: f32,
    pub upper_lip: f32,
    pub lip_corners: f32,
    pub mouth_width: f32,
    pub lip_thickness: f32,
    pub lip_gap: f32,
    pub jaw: f32,
}

impl Shape {
    pub(crate) const NAMES: [&str; 12] = [
        "inner_brow",
        "outer_brow",
        "brow_gap",
        "upper_lid",
        "lower_lid",
        "cheek",
        "upper_lip",
        "lip_corners",
        "mouth_width",
        "lip_thickness",
        "lip_gap",
        "jaw",
    ];

    pub(crate) fn values(mut self) -> [f32; 12] {
        self.lengths().map(|length| *length)
    }

    fn lengths(&mut self) -> [&mut f32; 12] {
        [
            &mut self.inner_brow,
            &mut self.outer_brow,
            &mut self.brow_gap,
            &mut self.upper_lid,
            &mut self.lower_lid,
            &mut self.cheek,
            &mut self.upper_lip,
            &mut self.lip_corners,
            &mut self.mouth_width,
            &mut self.lip_thickness,
            &mut self.lip_gap,
            &mut self.jaw,
        ]
    }

    fn combine(mut self, other: Self, with: impl Fn(f32, f32) -> f32) -> Self {
        self.lengths().into_iter().zip(other.values()).for_each(|(ours, theirs)| *ours = with(*ours, theirs));
        self
    }
}

/// How a face differs from its resting shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ActionUnits {
    pub(crate) moved: Shape,
    /// As a share of usual.
    pub(crate) openness: f32,
}

impl ActionUnits {
    /// Against one picture of the same person at rest. None unless both faces were read in full mode.
    pub fn between(resting: &Face, face: &Face) -> Option<Self> {
        let openness = crate::Baseline::facing(resting).main().openness_of(face);
        Some(Self::against(resting.shape?, face.shape?, openness))
    }

    fn against(resting: Shape, shape: Shape, openness: f32) -> Self {
        Self { moved: shape.combine(resting, |now, at_rest| now - at_rest), openness }
    }

    /// From 0 to 5.
    pub fn intensity(&self, unit: ActionUnit) -> f32 {
        let (movement, strongest) = unit.movement(&self.moved, self.openness);
        STRONGEST * (movement / strongest).clamp(0.0, 1.0)
    }

    pub fn is_present(&self, unit: ActionUnit) -> bool {
        self.intensity(unit) >= TRACE
    }
}

/// A student's resting shape. It is geometry of the face, so it is kept in the tracker alone and is in no ticket.
#[derive(Debug, Default)]
pub(crate) struct RestingShape {
    shape: Shape,
    seen: Duration,
    calm_seconds: f32,
}

impl RestingShape {
    /// `calm` is how likely the face is to be neutral, so that a student who arrives smiling soon has a true baseline.
    pub fn adapt(&mut self, shape: Shape, elapsed: Duration, calm: f32) {
        let weight = elapsed.as_secs_f32() * calm.max(LEAST_CALM);
        if weight > 0.0 {
            self.seen += elapsed;
            self.calm_seconds = (self.calm_seconds + weight).min(MEMORY.as_secs_f32());
            self.shape = self.shape.combine(shape, |rest, now| rest + (now - rest) * weight / self.calm_seconds);
        }
    }

    pub fn read(&self, shape: Shape, openness: f32) -> Option<ActionUnits> {
        (self.seen >= LEAST_SEEN).then(|| ActionUnits::against(self.shape, shape, openness))
    }
}
