//! A simulated webcam and the people in front of it. Photographs are warped into poses, filmed with sway and
//! sensor noise, and cropped and encoded as a student's browser does it.

mod actor;
mod capture;
mod retouch;
mod video;
mod webcam;

pub use actor::{Act, Actor};
pub use capture::{capture, encode};
pub use retouch::{Covering, Marks};
pub use video::each_video_frame;
pub use webcam::Webcam;
