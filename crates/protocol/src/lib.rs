//! What crosses the wire. The TypeScript in `static/src/protocol` is generated from these types.
//!
//! Fields that end in `_ms` count from the lesson's start. Whatever comes from facial expression sits in an optional
//! field, which attention-only mode leaves out.

pub mod admin;
pub mod classroom;
pub mod problems;
pub mod sign_on;
pub mod studies;

mod classes;
mod dashboard;
mod error;
mod frame;
mod ids;
mod joining;
mod report;
mod school;
mod settings;
mod shared;
mod student_socket;

pub use classes::*;
pub use dashboard::*;
pub use error::*;
pub use frame::*;
pub use ids::*;
pub use joining::*;
pub use report::*;
pub use school::*;
pub use settings::*;
pub use shared::*;
pub use student_socket::*;

/// Writes the TypeScript of these types, and of all that they hold.
macro_rules! export {
    ($config:expr; $($root:ty),* $(,)?) => {{
        $(<$root as ts_rs::TS>::export_all($config).expect("the folder can be written");)*
    }};
}
use export;

pub fn export_typescript(config: &ts_rs::Config) {
    export!(config; ApiError, Session, Setup, SignIn, SignInLink, PasswordChange, NewAccount, SchoolChange);
    export!(config; SettingsLevel, Class, ClassName, Student, NewLesson, Report, Invitation, Join, Identity, OwnData);
    export!(config; ToTeacher, FromStudent, ToStudent);
    for export in [admin::export, classroom::export, problems::export, sign_on::export, studies::export] {
        export(config);
    }
}

/// Each socket carries a message from the server at least this often.
pub const HEARTBEAT: std::time::Duration = std::time::Duration::from_secs(5);
