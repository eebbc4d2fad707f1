//! Frame in, observation out: decoding, the ONNX models, tracking and geometry.
//!
//! Geometry is in the pixels of the camera's whole picture, whatever part of it a frame holds.

mod brows;
mod chooser;
mod decode;
mod detector;
mod emotion;
mod engine;
mod error;
mod eyes;
mod framing;
mod freeze;
mod light;
mod mesh;
mod network;
mod picture;
mod pose;
mod room;
mod runtime;
mod search;
mod shape;
mod square;
mod stillness;
mod track;
mod warp;

pub use decode::Limits;
pub use engine::{Engine, Frame, Sight, Timings};
pub use error::Error;
pub use runtime::Models;
pub use track::Track;
