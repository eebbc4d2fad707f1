//! Signing in through the school's own systems: OpenID Connect, and LTI 1.3 launches.

mod attempt;
mod key_sets;
mod lti;
mod oidc;
mod page;
mod people;
mod registration;

use std::sync::Arc;

use axum::routing::get;
pub(crate) use key_sets::KeySets;
pub(crate) use page::takes_posts_from_anywhere;
use rapt_protocol::ErrorCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::error::Failure;

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .route(page::OIDC_START, get(page::serve))
        .route(page::OIDC_RETURN, get(page::serve))
        .route(page::LTI_LOGIN, get(page::serve).post(page::serve))
        .route(page::LTI_LAUNCH, get(page::serve).post(page::serve))
        .routes(routes!(registration::get_sign_on_setup))
        .routes(routes!(registration::add_provider))
        .routes(routes!(registration::change_provider, registration::remove_provider))
        .routes(routes!(registration::add_platform))
        .routes(routes!(registration::change_platform, registration::remove_platform))
        .routes(routes!(oidc::list_sign_on_options))
        .routes(routes!(oidc::start_oidc))
        .routes(routes!(oidc::finish_oidc))
        .routes(routes!(lti::launch::start_lti))
        .routes(routes!(lti::launch::finish_lti))
        .routes(routes!(lti::key::get_lti_keys))
        .routes(routes!(lti::roster::get_course))
        .routes(routes!(lti::roster::sync_course))
}

fn refused(message: impl Into<String>) -> Failure {
    Failure::new(ErrorCode::Forbidden, message)
}
