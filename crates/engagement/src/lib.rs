//! Turns what the camera saw into attention, a score, the rolling Mean Engagement Score (MES) and flags.
//!
//! Nothing here does I/O or reads a clock. Time is an argument: a `Duration` since the lesson began.

pub mod problems;

mod attention;
mod baseline;
mod classifier;
mod emotion;
mod flags;
mod observation;
mod reading;
mod score;
mod settings;
mod summary;
mod timeline;
mod tracker;
mod view;

pub use attention::{Attention, Lost};
pub use baseline::{Baseline, Calibration};
pub use classifier::{Classifier, Features, Weights};
pub use emotion::{Emotion, PerEmotion};
pub use flags::{Cause, Flag, FlagChange, FlagKind};
pub use observation::{Direction, Face, Observation, Unusable};
pub use reading::{Expression, Reading};
pub use settings::{Formula, InvalidSetting, Mode, Overrides, Settings};
pub use summary::{SUMMARY_PERIOD, ScoreSum, Summary, Totals};
pub use tracker::{Event, Tracker};
pub use view::{Region, Size, View};
