//! What vision found in one frame, before anything is known about the student.

use serde::{Deserialize, Serialize};

use crate::{PerEmotion, Shape};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Observation {
    Face(Face),
    /// A usable picture without the student's face in it.
    NoFace,
    Unusable(Unusable),
}

impl Observation {
    pub fn face(&self) -> Option<&Face> {
        match self {
            Self::Face(face) => Some(face),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Face {
    pub head: Direction,
    /// Degrees, clockwise in the upright picture.
    pub roll: f32,
    /// Where the eyes point, relative to the head.
    pub eyes: Direction,
    /// The gap between the lids over the eye's width: about 0.3 when open.
    pub openness: f32,
    pub lids: Lids,
    /// From 0 to 1: how plainly the mesh sees a face. It falls as the face is hidden.
    pub clarity: f32,
    pub shift: Shift,
    /// The emotion model's own probabilities, on the frames on which it ran.
    pub emotions: Option<PerEmotion>,
    /// On the same frames, the logit of knit brows. Only its change within one face means much.
    pub brows: Option<f32>,
    /// None in attention-only mode, and for a face in profile.
    pub shape: Option<Shape>,
}

impl Face {
    /// Facing a screen a little below the camera, with eyes as open as most people's.
    pub const AVERAGE: Self = Self {
        head: Direction { yaw: 0.0, pitch: -5.0 },
        roll: 0.0,
        eyes: Direction { yaw: 0.0, pitch: 0.0 },
        openness: 0.28,
        lids: Lids::OPEN,
        clarity: 1.0,
        shift: Shift { aside: 0.0, down: 0.0 },
        emotions: None,
        brows: None,
        shape: None,
    };

    /// Where the eyes point, relative to the camera.
    pub fn gaze(&self) -> Direction {
        Direction { yaw: self.head.yaw + self.eyes.yaw, pitch: self.head.pitch + self.eyes.pitch }
    }
}

/// What a frame shows to be other than it was.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SceneChange {
    /// The whole scene has shifted, so the student's screen is no longer where it was measured.
    CameraMoved,
    /// The seat was left, and a much smaller face is now followed. It may be someone behind the empty chair.
    FaceFartherBack,
}

/// How far a face is from where it usually is, in its own heights.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shift {
    pub aside: f32,
    pub down: f32,
}

/// The eye network's probabilities. What they leave of 1 is that of open eyes, however narrow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lids {
    pub down: f32,
    pub shut: f32,
    /// Behind glare, dark glasses, hair or a hand.
    pub hidden: f32,
}

impl Lids {
    pub const OPEN: Self = Self { down: 0.0, shut: 0.0, hidden: 0.0 };
    pub const SHUT: Self = Self { shut: 1.0, ..Self::OPEN };

    /// Cast down or shut.
    pub fn lowered(self) -> f32 {
        self.down + self.shut
    }
}

/// Degrees: `+yaw` is toward the picture's left and `+pitch` is up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Direction {
    pub yaw: f32,
    pub pitch: f32,
}

impl Direction {
    pub fn relative_to(self, origin: Self) -> Self {
        Self { yaw: self.yaw - origin.yaw, pitch: self.pitch - origin.pitch }
    }

    pub fn angle_to(self, other: Self) -> f32 {
        (self.yaw - other.yaw).hypot(self.pitch - other.pitch)
    }
}

/// Why the camera cannot tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unusable {
    TooDark,
    /// So much light behind the student that no face can be made out.
    Backlit,
    Covered,
    Frozen,
    /// Random pixels, as some browsers return to stop fingerprinting.
    Noise,
    NoFrames,
    /// It is not yet known where this student's screen is.
    NoBaseline,
}
