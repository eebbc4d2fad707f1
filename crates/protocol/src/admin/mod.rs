//! Rosters and the school's administration.

mod audit;
mod privacy;
mod roster;
mod staff;
mod tokens;

pub use audit::*;
pub use privacy::*;
pub use roster::*;
pub use staff::*;
pub use tokens::*;

crate::ids::ids!(ApiTokenId, StaffInvitationId);
