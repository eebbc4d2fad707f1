//! Turns what the camera saw into attention, a score, the rolling Mean Engagement Score (MES) and flags.
//!
//! Nothing here does I/O or reads a clock. Time is an argument: a `Duration` since the lesson began.

#[cfg_attr(not(feature = "schema"), macro_use)]
extern crate rapt_no_schema as _;
#[cfg(feature = "schema")]
#[macro_use(ToSchema)]
extern crate utoipa;

mod action_units;
mod activity;
mod attention;
mod baseline;
mod calibration;
mod classifier;
mod emotion;
mod flags;
mod frown;
mod observation;
mod reading;
mod running;
mod score;
mod settings;
mod statistics;
mod summary;
mod timeline;
mod trace;
mod tracker;
mod trail;

pub use action_units::{ActionUnit, ActionUnits, Shape};
pub use activity::Activity;
pub use attention::{Attention, Lost};
pub use baseline::Baseline;
pub use calibration::Calibration;
pub use classifier::{Classifier, Features};
pub use emotion::{Emotion, PerEmotion};
pub use flags::{Cause, Flag, FlagChange, FlagKind};
pub use observation::{Direction, Face, Lids, Observation, SceneChange, Shift, Unusable};
pub use reading::{Expression, Reading};
pub use running::Running;
pub use settings::{Formula, InvalidSetting, Mode, Overrides, Settings};
pub use statistics::{Embedding, FaceSample, FaceStatistics};
pub use summary::{SUMMARY_PERIOD, ScoreSum, Summary, Totals};
pub use trace::{FaceRecorder, FaceTrace, HORIZONS};
pub use tracker::{Event, Tracker};
pub use trail::{Measures, Trail, longest_held};
