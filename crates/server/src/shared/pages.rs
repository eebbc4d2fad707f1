//! The embedded pages: the student's under `/join`, and the staff's for every other path outside the API.

use axum::http::{HeaderValue, Method, Uri, header};
use axum::response::{IntoResponse, Response};

use super::error::{Failure, Result};
use super::guard::FRAMEABLE_POLICY;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

pub(crate) fn find(path: &str) -> Option<&'static (&'static str, &'static [u8])> {
    FILES.iter().find(|(name, _)| *name == path)
}

pub(crate) async fn serve(method: Method, uri: Uri) -> Result<Response> {
    let section = uri.path().split('/').nth(1).unwrap_or_default();
    let file = find(uri.path()).or_else(|| match section {
        "api" | "assets" | "metrics" => None,
        "check" => find("/check.html"),
        "join" => find("/join.html"),
        _ => find("/index.html"),
    });
    let &(name, bytes) = file.filter(|_| method.is_safe()).ok_or_else(|| Failure::not_found("address"))?;
    // An asset's name holds its hash.
    let caching = if section == "assets" { "public, max-age=31536000, immutable" } else { "no-cache" };
    let mut response =
        ([(header::CONTENT_TYPE, media_type(name)), (header::CACHE_CONTROL, caching)], bytes).into_response();
    if name == "/join.html" {
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(FRAMEABLE_POLICY));
    }
    Ok(response)
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
