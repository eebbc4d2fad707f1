//! Files that users bring, and take.

use axum::body::Body;
use axum::http::{HeaderName, header};
use futures_util::StreamExt;
use rapt_protocol::ErrorCode;

use super::error::{Failure, Result};

/// A browser that is cut off while it sends shows no answer, so this many times the limit is read and dropped.
const TOLERATED_EXCESS: usize = 4;

pub(crate) type Download = ([(HeaderName, String); 2], Vec<u8>);

/// Reads a body that may be far larger than a JSON request's. `what` names it in an error.
pub(crate) async fn upload(body: Body, what: &str, limit: usize) -> Result<Vec<u8>> {
    let (mut chunks, mut file, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while length <= limit.saturating_mul(TOLERATED_EXCESS)
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|_| Failure::new(ErrorCode::Invalid, format!("The {what} did not arrive whole.")))?;
        length += chunk.len();
        if length <= limit {
            file.extend_from_slice(&chunk);
        }
    }
    let too_large = || Failure::new(ErrorCode::TooLarge, format!("The {what} is over the limit of {limit} bytes."));
    (length <= limit).then_some(file).ok_or_else(too_large)
}

/// `name` is ours, and never a user's.
pub(crate) fn download(name: &str, media_type: &str, bytes: Vec<u8>) -> Download {
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""));
    ([(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8")), disposition], bytes)
}
