//! The page through which every sign-in passes. It is handed what came with the request, and does the rest by the API.

use axum::body::Bytes;
use axum::extract::RawQuery;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use url::form_urlencoded;

use crate::shared::guard::FRAMEABLE_POLICY;
use crate::shared::pages;

pub(super) const OIDC_START: &str = "/sign-on/start";
pub(super) const OIDC_RETURN: &str = "/sign-on/return";
pub(super) const LTI_LOGIN: &str = "/sign-on/lti/login";
pub(super) const LTI_LAUNCH: &str = "/sign-on/lti/launch";

/// A platform posts its forms here. That is safe, because serving the page changes nothing.
pub(crate) const OPEN_PATHS: [&str; 2] = [LTI_LOGIN, LTI_LAUNCH];

pub async fn serve(RawQuery(query): RawQuery, form: Bytes) -> impl IntoResponse {
    let query = query.unwrap_or_default();
    let fields = form_urlencoded::parse(&form).chain(form_urlencoded::parse(query.as_bytes()));
    // Encoded anew, they hold nothing but `&` that means anything in HTML.
    let fields = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish().replace('&', "&amp;");
    let (_, page) = pages::find("/sign-on.html").expect("the build embeds it");
    let page = String::from_utf8_lossy(page).replacen("{fields}", &fields, 1);
    ([(header::CONTENT_SECURITY_POLICY, FRAMEABLE_POLICY)], Html(page))
}
