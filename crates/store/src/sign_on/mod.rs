//! Signing in through the school's own systems.

mod courses;
mod platforms;
mod providers;

pub use courses::{CourseKey, CourseRow};
pub use providers::ProviderRow;
