//! Signing in through the school's own systems: OpenID Connect, and LTI 1.3 launches.

mod attempt;
mod id_token;
mod key_sets;
mod lti;
mod oidc;
mod page;
mod people;
mod provider;
mod registration;
mod session;

use std::sync::Arc;

use axum::routing::get;

use crate::shared::auth::Auth;
use crate::shared::outbound::Outbound;
use crate::shared::prelude::*;

pub(crate) use page::OPEN_PATHS;

#[derive(Clone)]
pub(crate) struct SignOn {
    pub store: Store,
    pub site: Site,
    pub auth: Auth,
    pub outbound: Arc<Outbound>,
    pub key_sets: Arc<key_sets::KeySets>,
}

state_parts!(SignOn { store: Store, site: Site, auth: Auth });

routes! {
    SignOn;
    /// Who is signed in, if anyone, and whether the school is set up.
    get "/api/session" session::get_session => OK Session;
    /// Signs in, and sets the session cookie.
    post "/api/session" session::sign_in, body SignIn => OK Session;
    /// Signs out.
    delete "/api/session" session::sign_out, by session => NO_CONTENT;
    /// Signs in with the link that `rapt demo` prints. A real school has no such links.
    post "/api/session/link" session::sign_in_by_link, body LinkToken => OK Session;
    /// Changes the caller's password, and ends their other sessions.
    put "/api/session/password" session::change_password, by session, body PasswordChange => NO_CONTENT;
    /// The providers and platforms, and the addresses to give them, for an admin.
    get "/api/school/sign-on" registration::get_sign_on_setup, by session => OK SignOnSetup;
    /// Registers an OpenID Connect provider, after reading its discovery document.
    post "/api/school/oidc-providers" registration::add_provider, by session,
        body OidcRegistration => CREATED OidcProvider;
    /// Changes a provider, and reads its discovery document anew.
    put "/api/school/oidc-providers/{id}" registration::change_provider, by session,
        body OidcRegistration => OK OidcProvider;
    /// Removes a provider. Whoever is signed in stays so.
    delete "/api/school/oidc-providers/{id}" registration::remove_provider, by session => NO_CONTENT;
    /// Registers an LTI 1.3 platform.
    post "/api/school/lti-platforms" registration::add_platform, by session, body LtiSettings => CREATED LtiPlatform;
    /// Changes a platform, but for its issuer.
    put "/api/school/lti-platforms/{id}" registration::change_platform, by session, body LtiSettings => OK LtiPlatform;
    /// Removes a platform. Its classes and teachers stay.
    delete "/api/school/lti-platforms/{id}" registration::remove_platform, by session => NO_CONTENT;
    /// The school's ways of signing in without a password.
    get "/api/sign-on" oidc::list_sign_on_options => OK Vec<SignOnOption>;
    /// Says where to send the browser to sign in with a provider.
    post "/api/sign-on/oidc/start" oidc::start_oidc, body OidcStart => OK SignOnDeparture;
    /// Takes the provider's answer. It signs a member of staff in, or admits a student to the class.
    post "/api/sign-on/oidc/finish" oidc::finish_oidc, body OidcFinish => OK SignOnOutcome;
    /// Says where to send the browser, for a platform's login request.
    post "/api/sign-on/lti/start" lti::launch::start_lti, body LtiStart => OK SignOnDeparture;
    /// Takes a launch. It signs an instructor in to the course's class, or admits a learner to it.
    post "/api/sign-on/lti/finish" lti::launch::finish_lti, body LtiFinish => OK SignOnOutcome;
    /// This server's public key, as a JSON Web Key Set. It is empty until a platform has been registered.
    get "/api/sign-on/lti/keys" lti::key::get_lti_keys => OK Object;
    /// The course that the class was made from, or null.
    get "/api/classes/{id}/course" lti::roster::get_course, by session => OK Option<LinkedCourse>;
    /// Reads the course's roster now. If the platform fails, `sync_fault` says why.
    post "/api/classes/{id}/course/sync" lti::roster::sync_course, by session => OK LinkedCourse;
}

/// With the pages that a browser is sent to, which are no part of the API.
pub(crate) fn routes_and_pages() -> axum::Router<SignOn> {
    routes()
        .route(page::OIDC_START, get(page::serve))
        .route(page::OIDC_RETURN, get(page::serve))
        .route(page::LTI_LOGIN, get(page::serve).post(page::serve))
        .route(page::LTI_LAUNCH, get(page::serve).post(page::serve))
}

fn refused(message: impl Into<String>) -> Failure {
    Failure::new(ErrorCode::Forbidden, message)
}
