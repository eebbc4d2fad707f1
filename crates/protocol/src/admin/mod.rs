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

use crate::export;

crate::ids::ids!(ApiTokenId, StaffInvitationId);

pub fn export(config: &ts_rs::Config) {
    export!(config; ApiToken, NewApiToken, IssuedApiToken, AuditPage);
    export!(config; ConsentPolicy, ConsentChange, GuardianConsent, FoundStudent, StudentExport);
    export!(config; RosterChanges, ClassMember, StudentChange, StudentMerge, PersonalLinkRequest, PersonalLinks);
    export!(config; StaffMember, AccountChange, HandOver, StaffInvitation, NewStaffInvitation, OneTimeLink);
    export!(config; LinkToken, LinkPurpose, LinkUse, SchoolClass, Colleague, NewCoTeacher);
}
