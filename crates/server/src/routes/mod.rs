//! Every route.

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
use rapt_protocol::ErrorCode;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::app::App;
use crate::error::Failure;
use crate::{admin, classroom, guard, pages, problems, sign_on, sockets, studies};

const BODY_TIME: Duration = Duration::from_secs(15);

routes! {
    Arc<App>;
    /// The process is alive.
    get "/healthz" health::alive => OK str;
    /// The models are loaded, the database answers, and the server is not about to stop.
    get "/readyz" health::ready, params(health::Readiness) => OK str;
    /// This document.
    get "/api/openapi.json" health::openapi => OK Object;
    /// Sets up the school and its first admin, once, with the token that the server printed.
    post "/api/setup" school::set_up, body Setup => OK Session;
    /// The school's name, mode, retention and locks.
    get "/api/school" school::get_school, by session => OK School;
    /// Changes the fields given, for an admin.
    patch "/api/school" school::change_school, by session, body SchoolChange => OK School;
    /// Who is signed in, if anyone, and whether the school is set up.
    get "/api/session" session::get_session => OK Session;
    /// Signs in, and sets the session cookie.
    post "/api/session" session::sign_in, body SignIn => OK Session;
    /// Signs out.
    delete "/api/session" session::sign_out, by session => NO_CONTENT;
    /// Signs in with the link that `rapt demo` prints. A real school has no such links.
    post "/api/session/link" session::sign_in_by_link, body SignInLink => OK Session;
    /// Changes the caller's password, and ends their other sessions.
    put "/api/session/password" session::change_password, by session, body PasswordChange => NO_CONTENT;
    /// Lists the staff, for an admin.
    get "/api/accounts" accounts::list_accounts, by session => OK Vec<Account>;
    /// Adds a teacher or an admin, for an admin.
    post "/api/accounts" accounts::add_account, by session, body NewAccount => CREATED Account;
    /// The classes that the caller teaches.
    get "/api/classes" classes::list_classes, by session => OK Vec<Class>;
    /// Makes a class, taught by the caller.
    post "/api/classes" classes::add_class, by session, body ClassName => CREATED Class;
    /// One class.
    get "/api/classes/{id}" classes::get_class, by session => OK Class;
    /// Renames a class.
    patch "/api/classes/{id}" classes::rename_class, by session, body ClassName => OK Class;
    /// Erases a class, with its students and lessons.
    delete "/api/classes/{id}" classes::erase_class, by session => NO_CONTENT;
    /// Everyone who has joined a class.
    get "/api/classes/{id}/students" classes::list_students, by session => OK Vec<Student>;
    /// Erases a student of one of the caller's classes, with all their readings.
    delete "/api/students/{id}" classes::erase_student, by session => NO_CONTENT;
    /// A class's lessons, newest first and 50 at a time. For the next page, give the last `started_at` as `before`.
    get "/api/classes/{id}/lessons" lessons::list_lessons, by session, params(lessons::Page) => OK Vec<Lesson>;
    /// Starts a lesson. Students who are waiting are let in.
    post "/api/classes/{id}/lessons" lessons::start_lesson, by session, body NewLesson => CREATED Lesson;
    /// One lesson, with the class's totals.
    get "/api/lessons/{id}" lessons::get_lesson, by session => OK Lesson;
    /// Ends a lesson. Ending it again changes nothing.
    post "/api/lessons/{id}/end" lessons::end_lesson, by session => OK Lesson;
    /// The school's defaults.
    get "/api/school/settings" settings::get_school_settings, by session => OK SettingsLevel;
    /// Replaces the school's defaults, for an admin.
    put "/api/school/settings" settings::set_school_settings, by session, body Overrides => OK SettingsLevel;
    /// A class's settings.
    get "/api/classes/{id}/settings" settings::get_class_settings, by session => OK SettingsLevel;
    /// Replaces what a class sets for itself.
    put "/api/classes/{id}/settings" settings::set_class_settings, by session, body Overrides => OK SettingsLevel;
    /// A lesson's settings. Once it has ended, `effective` is what it last ran with.
    get "/api/lessons/{id}/settings" settings::get_lesson_settings, by session => OK SettingsLevel;
    /// Replaces what a running lesson sets for itself.
    put "/api/lessons/{id}/settings" settings::set_lesson_settings, by session, body Overrides => OK SettingsLevel;
    /// What a student is told of a class before they join it.
    get "/api/join/{code}" joining::get_invitation => OK Invitation;
    /// Makes a new student in the class, whatever the name.
    post "/api/join/{code}" joining::join, body Join => CREATED Identity;
    /// The calling student's totals and flags, for each lesson.
    get "/api/me" joining::get_own_data, by student => OK OwnData;
    /// Erases the calling student, with all their readings.
    delete "/api/me" joining::erase_own_data, by student => NO_CONTENT;
    /// A WebSocket that carries the live dashboard: a snapshot, then deltas.
    get "/api/lessons/{id}/socket" sockets::dashboard::watch_lesson, by session => SWITCHING_PROTOCOLS ToTeacher;
    /// A WebSocket that carries a student's frames and readings. Its first message holds their secret.
    get "/api/student/socket" sockets::student::attend_lesson => SWITCHING_PROTOCOLS ToStudent;
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let worth_compressing = SizeAbove::new(1024).and(NotForContentType::const_new("font/")).and(NotForContentType::SSE);
    routes()
        .merge(admin::routes())
        .merge(classroom::routes())
        .merge(problems::routes())
        .merge(problems::xapi::routes().route_layer(middleware::from_fn(problems::xapi::speak_xapi)))
        .merge(sign_on::routes())
        .merge(sign_on::pages())
        .merge(studies::routes())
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
