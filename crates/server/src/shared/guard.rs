//! What holds for every request: where it may come from, and the headers on its answer.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use rapt_protocol::ErrorCode;
use tokio_util::sync::CancellationToken;

use super::blocking::HUNG_UP;
use super::error::Failure;
use super::forwarded;
use super::jobs::Jobs;
use super::site::Site;

macro_rules! policy {
    ($ancestors:literal) => {
        concat!(
            "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; ",
            "base-uri 'none'; form-action 'self'; frame-ancestors ",
            $ancestors
        )
    };
}

/// For the student's page, which a school's learning platform may frame.
pub(crate) const FRAMEABLE_POLICY: &str = policy!("*");

/// A route may set its own in place of any of these.
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", policy!("'none'")),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("permissions-policy", "camera=(self), microphone=(), geolocation=()"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

#[derive(Clone)]
pub(crate) struct Guard {
    pub site: Site,
    pub jobs: Jobs,
    /// The paths to which another site may post.
    pub open_paths: &'static [&'static str],
}

pub(crate) async fn guard(
    State(Guard { site, jobs, open_paths }): State<Guard>,
    ConnectInfo(mut peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    peer.set_ip(forwarded::client(&site.config.trusted_proxy, peer.ip(), request.headers()));
    request.extensions_mut().insert(ConnectInfo(peer));
    let acts = !request.method().is_safe() || request.headers().contains_key(header::UPGRADE);
    let is_open = open_paths.contains(&request.uri().path());
    let mut response = if acts && !is_open && !is_from_our_pages(&site, request.headers()) {
        let message =
            format!("This request came from another site. Open rapt at {}, or start it with --public-url.", site.url);
        Failure::new(ErrorCode::Forbidden, message).into_response()
    } else {
        // In a task of its own, so that a caller who hangs up cannot stop a change between saving and announcing it.
        let hung_up = CancellationToken::new();
        let _when_dropped = hung_up.clone().drop_guard();
        let served = jobs.tasks.spawn(HUNG_UP.scope(hung_up, next.run(request)));
        served.await.unwrap_or_else(|panic| Failure::internal(panic).into_response())
    };
    let strict_transport = (site.url.scheme() == "https").then_some(("strict-transport-security", "max-age=31536000"));
    for (name, value) in HEADERS.into_iter().chain(strict_transport) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Browsers name the origin of every write and socket. A script names none, and has no victim's cookie to abuse.
fn is_from_our_pages(site: &Site, headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(header::ORIGIN).map(HeaderValue::as_bytes) else { return true };
    match &site.config.public_url {
        Some(url) => origin == url.origin().ascii_serialization().as_bytes(),
        None => headers.get(header::HOST).is_some_and(|host| origin.strip_prefix(b"http://") == Some(host.as_bytes())),
    }
}
