//! The student's socket, `/api/student/socket`. Text messages are JSON; a binary message is a frame.

use crate::classroom::{Feeling, NudgeKind, Topic};
use crate::{LessonId, ResolvedSettings, Status, View};
use rapt_engagement::{Calibration, Mode};
use serde::{Deserialize, Serialize};

/// What a student's page sends on `/api/student/socket`.
///
/// A frame is a binary message: 24 little-endian bytes, then a JPEG or PNG.
///
/// | Offset | Type | Holds |
/// |---|---|---|
/// | 0 | u32 | The frame's number |
/// | 4 | f64 | When it was captured, in milliseconds on any steady clock |
/// | 12 | 4 × u16 | The region's x, y, width and height, in the camera's pixels |
/// | 20 | 2 × u16 | The camera's width and height |
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromStudent {
    /// The first message, with the last ticket received, if any.
    Hello { secret: String, ticket: Option<String> },
    /// Agrees to be read in this lesson. It must come before the camera goes on.
    Consent {
        /// Of the school's own text that was shown.
        #[schema(nullable = false)]
        version: Option<u16>,
        /// The settings that were shown. Without them, a first consent is to those in `welcome`.
        mode: Option<Mode>,
        totals_only: Option<bool>,
    },
    /// Every connection starts with the camera off. Off is both a pause and joining without a camera.
    Camera { on: bool },
    /// Another camera has taken over, so the baseline no longer holds.
    CameraChanged,
    /// Measures a screen from the next two seconds of steady frames; `calibrated` answers.
    Calibrate { step: Calibration },
    /// Raises or lowers the student's hand. It needs no camera.
    Help { wanted: bool },
    /// The teacher sees only the class's totals.
    CheckIn { feeling: Feeling },
}

/// What a student's page receives. One comes at least every 5 s, so a longer silence means that the link is dead.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToStudent {
    /// No lesson is running. The socket stays open, and `welcome` follows when one starts.
    Waiting,
    /// The student is in a lesson. `consented` and `calibrated` say what the ticket restored.
    Welcome {
        lesson: LessonId,
        now_ms: u32,
        settings: ResolvedSettings,
        consented: bool,
        calibrated: bool,
    },
    /// Keep the newest, and give it in the next `hello`: it restores consent and the baseline within this lesson.
    Ticket {
        ticket: String,
    },
    /// How often to send a frame, and of what. It follows `welcome`, and comes again when either changes.
    Pace {
        fps: f32,
        view: View,
    },
    /// Answers an analysed frame. `frame` is null when the status changed without one, as on a pause.
    Reading {
        frame: Option<u32>,
        status: Status,
    },
    /// Answers a frame that was not analysed, as when a newer one overtook it. Each frame gets one answer.
    Dropped {
        frame: u32,
    },
    /// A baseline was measured, by a step or from the first steady frames.
    Calibrated,
    /// The camera was moved or changed. The student is not off task until there is a new baseline.
    BaselineLost,
    Settings {
        settings: ResolvedSettings,
    },
    /// What the server holds of the student beside their readings. It follows `welcome`, and each change.
    Standing {
        name: String,
        help_wanted: bool,
        exempt: bool,
        /// False while the school waits for a guardian's consent.
        camera_allowed: bool,
    },
    Nudge {
        kind: NudgeKind,
        /// The teacher's own words, for a `message`.
        text: Option<String>,
    },
    CheckInAsked,
    /// A teacher marked a flag as wrong, so the baseline may be off.
    CheckBaseline,
    Changed {
        topic: Topic,
    },
    /// A frame or message was refused. The socket stays open.
    Error {
        frame: Option<u32>,
        message: String,
    },
    Heartbeat,
    /// The last message. Turn the camera off.
    Closed {
        reason: CloseReason,
        message: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CloseReason {
    /// Connect again to wait for the next one.
    LessonEnded,
    /// A newer tab took over. Do not reconnect unasked.
    Replaced,
    /// The server or the lesson takes nobody new just now. Try again in a while.
    Full,
    /// The teacher has locked the lesson. Try again in a while.
    Locked,
    /// The teacher has removed the student from this lesson. Try again in a while.
    Removed,
    /// The student was erased, or the secret is unknown. Forget the identity.
    UnknownStudent,
    /// The server is restarting, or cannot reach its database. Reconnect.
    TryAgain,
    /// The page broke the protocol.
    BadMessage,
}

impl ToStudent {
    /// Not generic, so that the answer to every frame is written by this crate's optimised code.
    #[inline(never)]
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has no map keys that could fail")
    }
}
