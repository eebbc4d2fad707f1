//! Every route, and the OpenAPI document that is made from the same list.

mod accounts;
pub(crate) mod classes;
mod health;
mod joining;
mod lessons;
mod school;
pub(crate) mod session;
mod settings;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Router, middleware};
use rapt_protocol::{ApiError, ErrorCode};
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa::OpenApi;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::error::Failure;
use crate::{auth, guard, pages, sockets};

const BODY_TIME: Duration = Duration::from_secs(15);

#[derive(OpenApi)]
#[openapi(info(title = "rapt", description = "Shows a teacher who needs attention in an online lesson."))]
#[openapi(components(schemas(ApiError)))]
struct Document;

fn api() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(health::alive))
        .routes(routes!(health::ready))
        .routes(routes!(health::openapi))
        .routes(routes!(school::set_up))
        .routes(routes!(school::get_school, school::change_school))
        .routes(routes!(session::get_session, session::sign_in, session::sign_out))
        .routes(routes!(session::sign_in_by_link))
        .routes(routes!(session::change_password))
        .routes(routes!(accounts::list_accounts, accounts::add_account))
        .routes(routes!(classes::list_classes, classes::add_class))
        .routes(routes!(classes::get_class, classes::rename_class, classes::erase_class))
        .routes(routes!(classes::list_students))
        .routes(routes!(classes::erase_student))
        .routes(routes!(lessons::list_lessons, lessons::start_lesson))
        .routes(routes!(lessons::get_lesson))
        .routes(routes!(lessons::end_lesson))
        .routes(routes!(settings::get_school_settings, settings::set_school_settings))
        .routes(routes!(settings::get_class_settings, settings::set_class_settings))
        .routes(routes!(settings::get_lesson_settings, settings::set_lesson_settings))
        .routes(routes!(joining::get_invitation, joining::join))
        .routes(routes!(joining::get_own_data, joining::erase_own_data))
        .routes(routes!(sockets::dashboard::watch_lesson))
        .routes(routes!(sockets::student::attend_lesson))
        .merge(crate::admin::routes())
        .merge(crate::classroom::routes())
        .merge(crate::problems::routes())
        .merge(crate::sign_on::routes())
        .merge(crate::studies::routes())
}

fn document() -> utoipa::openapi::OpenApi {
    let mut document = api().into_openapi();
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("session", SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(auth::COOKIE))));
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme("rater", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme("student", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    let content = Content::new(Some(Ref::from_schema_name("ApiError")));
    let error = ResponseBuilder::new().description("Any error").content("application/json", content).build();
    components.responses.insert("Error".into(), error.into());
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), Ref::from_response_name("Error").into());
            operation.tags = None;
            let [session, token] = ["session", "token"].map(|name| SecurityRequirement::new(name, [""; 0]));
            if let Some(ways) = operation.security.as_mut().filter(|ways| ways.contains(&session)) {
                ways.extend((!ways.contains(&token)).then_some(token));
            }
        }
    }
    document
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let worth_compressing = SizeAbove::new(1024).and(NotForContentType::const_new("font/")).and(NotForContentType::SSE);
    Router::from(api())
        .route_layer(middleware::from_fn_with_state(app.clone(), crate::admin::audit::record))
        .method_not_allowed_fallback(async || {
            Failure::new(ErrorCode::MethodNotAllowed, "This address does not take that method.")
        })
        .fallback(pages::serve)
        .layer(DefaultBodyLimit::max(app.config.limits.max_body_bytes))
        .layer(RequestBodyTimeoutLayer::new(BODY_TIME))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)).compress_when(worth_compressing))
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app)
}

pub(crate) fn metrics(app: Arc<App>) -> Router {
    Router::new().route("/metrics", get(health::metrics)).with_state(app)
}
