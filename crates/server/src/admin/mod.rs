//! Rosters and the school's administration.

mod accounts;
mod audit_log;
mod consent;
mod links;
mod roster;
mod school;
mod student_data;
mod students;
mod teachers;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use rapt_store::{Store, TokenHash};

use crate::shared::audit::Audit;
use crate::shared::auth::Auth;
use crate::shared::jobs::{Jobs, RETENTION_INTERVAL};
use crate::shared::live::Live;
use crate::shared::site::Site;

pub use links::reset_link;

const AUDIT_INTERVAL: Duration = Duration::from_secs(1);
const ERASING_INTERVAL: Duration = Duration::from_secs(5);
const MERGE_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Administration {
    pub store: Store,
    pub site: Site,
    pub live: Live,
    pub auth: Auth,
    pub audit: Arc<Audit>,
    pub setup_token: TokenHash,
}

state_parts!(Administration { store: Store, site: Site, live: Live, auth: Auth });

routes! {
    Administration;
    /// Sets up the school and its first admin, once, with the token that the server printed.
    post "/api/setup" school::set_up, body Setup => OK Session;
    /// The school's name, mode, retention and locks.
    get "/api/school" school::get_school, by session => OK School;
    /// Changes the fields given, for an admin.
    patch "/api/school" school::change_school, by session, body SchoolChange => OK School;
    /// Lists the staff, for an admin.
    get "/api/accounts" accounts::list_accounts, by session => OK Vec<Account>;
    /// Adds a teacher or an admin, for an admin.
    post "/api/accounts" accounts::add_account, by session, body NewAccount => CREATED Account;
    /// Everyone who is on a class's roster or has joined it.
    get "/api/classes/{id}/roster" roster::list_members, by session => OK Vec<ClassMember>;
    /// Imports the roster that is the body: CSV, XLSX or plain text. Only what differs is changed.
    post "/api/classes/{id}/roster" roster::import_roster, by session,
        params(roster::ImportQuery), body String as "application/octet-stream" => OK RosterChanges;
    /// Renames a student, or puts them on the roster or takes them off it.
    patch "/api/students/{id}" students::change_student, by session, body StudentChange => OK ClassMember;
    /// Makes one student of two, with the history and the secrets of both. The answer has the id that they now go by.
    post "/api/students/{id}/merge" students::merge_student, by session, body StudentMerge => OK ClassMember;
    /// Every class and who teaches it, for an admin.
    get "/api/school/classes" teachers::list_school_classes, by session => OK Vec<SchoolClass>;
    /// Who teaches a class.
    get "/api/classes/{id}/teachers" teachers::list_teachers, by session => OK Vec<Colleague>;
    /// Adds a co-teacher, who may then do all that its other teachers may.
    post "/api/classes/{id}/teachers" teachers::add_teacher, by session, body NewCoTeacher => NO_CONTENT;
    /// Takes a teacher off a class. Their open dashboards close within seconds.
    delete "/api/classes/{id}/teachers/{account}" teachers::remove_teacher, by session => NO_CONTENT;
    /// Every account, with whether it is disabled, its last sign-in and its number of classes, for an admin.
    get "/api/school/staff" accounts::list_staff, by session => OK Vec<StaffMember>;
    /// Changes the fields given, for an admin. A disabled account's open dashboards close within seconds.
    patch "/api/accounts/{id}" accounts::change_account, by session, body AccountChange => OK StaffMember;
    /// Removes an account, for an admin. Each of its classes must have another teacher.
    delete "/api/accounts/{id}" accounts::remove_account, by session => NO_CONTENT;
    /// Gives all of an account's classes to another, for an admin.
    post "/api/accounts/{id}/hand-over" accounts::hand_over_classes, by session, body HandOver => NO_CONTENT;
    /// The invitations that are still open, for an admin.
    get "/api/school/invitations" links::list_staff_invitations, by session => OK Vec<StaffInvitation>;
    /// Makes a link with which somebody makes their account, for an admin. It works once, within seven days.
    post "/api/school/invitations" links::invite_staff, by session, body NewStaffInvitation => CREATED OneTimeLink;
    /// Withdraws an invitation, for an admin.
    delete "/api/school/invitations/{id}" links::withdraw_staff_invitation, by session => NO_CONTENT;
    /// Makes a link with which the account's owner chooses a new password, for an admin. It works once, within a day.
    post "/api/accounts/{id}/reset-link" links::make_reset_link, by session => CREATED OneTimeLink;
    /// What an invitation or a reset link is for. It does not use the link up.
    post "/api/welcome/check" links::check_account_link, body LinkToken => OK LinkPurpose;
    /// Uses an invitation or a reset link, and signs in. A reset signs the account out everywhere else.
    post "/api/welcome" links::use_account_link, body LinkUse => OK Session;
    /// The caller's API tokens, or for an admin everybody's.
    get "/api/tokens" tokens::list_tokens, by session => OK Vec<ApiToken>;
    /// Makes an API token that acts for the caller. A token cannot make another.
    post "/api/tokens" tokens::add_token, by session, body NewApiToken => CREATED IssuedApiToken;
    /// Revokes a token. Its open sockets close within seconds.
    delete "/api/tokens/{id}" tokens::revoke_token, by session => NO_CONTENT;
    /// The school's consent text in every version, and whether it requires guardians' consent.
    get "/api/school/consent" consent::get_consent_policy, by session => OK ConsentPolicy;
    /// Changes the fields given, for an admin. Requiring guardians' consent reaches running lessons within seconds.
    patch "/api/school/consent" consent::change_consent_policy, by session, body ConsentChange => OK ConsentPolicy;
    /// Records that these students' guardians have consented, or have withdrawn. For the class's teachers, or an admin.
    put "/api/classes/{id}/guardian-consent" consent::record_guardian_consent, by session,
        body GuardianConsent => NO_CONTENT;
    /// Finds up to 100 students anywhere in the school, or lists one class's, for an admin.
    get "/api/school/students" student_data::find_students, by session, params(student_data::SearchQuery) => OK Vec<FoundStudent>;
    /// Erases a student of any class, for an admin.
    delete "/api/school/students/{id}" student_data::erase_any_student, by session => NO_CONTENT;
    /// Everything that is kept of a student, for an admin.
    get "/api/school/students/{id}/export" student_data::export_student, by session => OK StudentExport;
    /// Everything that is kept of the calling student.
    get "/api/me/export" student_data::export_own_data, by student => OK StudentExport;
    /// Who changed or read what, newest first and 50 at a time, for an admin.
    get "/api/school/audit" audit_log::read_audit_log, by session, params(AuditFilter) => OK AuditPage;
}

pub(crate) fn start_jobs(area: &Administration, jobs: &Jobs) {
    jobs.repeat(area, "the audit log", AUDIT_INTERVAL, |area| async move { area.audit.flush(&area.store).await });
    let store = &area.store;
    jobs.repeat_on_one_node(store, "settling merges", MERGE_INTERVAL, |it| async move { it.settle_merges().await });
    jobs.repeat_on_one_node(store, "erasing expression", ERASING_INTERVAL, |it| async move {
        it.finish_erasing_expression().await
    });
    jobs.repeat_on_one_node(store, "retention", RETENTION_INTERVAL, |it| async move { it.apply_retention().await });
}
