//! Rosters and the school's administration.

mod accounts;
pub(crate) mod audit;
mod audit_log;
mod consent;
mod links;
mod roster;
mod students;
mod subjects;
mod teachers;
mod tokens;
mod ways_in;

use std::sync::Arc;
use std::time::Duration;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::jobs;
pub use links::reset_link;

const AUDIT_INTERVAL: Duration = Duration::from_secs(1);
const MERGE_INTERVAL: Duration = Duration::from_secs(3);

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(roster::list_members, roster::import_roster))
        .routes(routes!(students::change_student))
        .routes(routes!(students::merge_student))
        .routes(routes!(ways_in::renew_join_code))
        .routes(routes!(ways_in::issue_personal_links))
        .routes(routes!(ways_in::get_own_invitation))
        .routes(routes!(teachers::list_school_classes))
        .routes(routes!(teachers::list_teachers, teachers::add_teacher))
        .routes(routes!(teachers::remove_teacher))
        .routes(routes!(accounts::list_staff))
        .routes(routes!(accounts::change_account, accounts::remove_account))
        .routes(routes!(accounts::hand_over_classes))
        .routes(routes!(links::list_staff_invitations, links::invite_staff))
        .routes(routes!(links::withdraw_staff_invitation))
        .routes(routes!(links::make_reset_link))
        .routes(routes!(links::check_account_link))
        .routes(routes!(links::use_account_link))
        .routes(routes!(tokens::list_tokens, tokens::add_token))
        .routes(routes!(tokens::revoke_token))
        .routes(routes!(consent::get_consent_policy, consent::change_consent_policy))
        .routes(routes!(consent::record_guardian_consent))
        .routes(routes!(subjects::find_students))
        .routes(routes!(subjects::erase_any_student))
        .routes(routes!(subjects::export_student))
        .routes(routes!(subjects::export_own_data))
        .routes(routes!(audit_log::read_audit_log))
}

pub(crate) fn start_jobs(app: &Arc<App>) {
    jobs::repeat(app, "the audit log", AUDIT_INTERVAL, |app| async move { app.audit.flush(&app.store).await });
    jobs::repeat_on_one_node(
        app,
        "settling merges",
        MERGE_INTERVAL,
        |app| async move { app.store.settle_merges().await },
    );
}
