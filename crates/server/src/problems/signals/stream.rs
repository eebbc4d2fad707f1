//! Signals as server-sent events.

use std::collections::HashSet;
use std::convert::Infallible;

use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::{StreamExt, future, stream};
use rapt_live::Event;
use rapt_protocol::HEARTBEAT;
use tokio::sync::broadcast::error::RecvError;

use crate::problems::Problems;
use crate::shared::prelude::*;

pub async fn stream_signals(
    area: Problems,
    Tutor { caller, classes }: Tutor,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let accepted = headers.get(header::ACCEPT).and_then(|accepted| accepted.to_str().ok());
    if !accepted.is_some_and(|accepted| accepted.contains("text/event-stream")) {
        return Err(Failure::new(ErrorCode::Invalid, "Ask for the stream with the header Accept: text/event-stream."));
    }
    if classes.is_empty() {
        return Err(Failure::new(ErrorCode::Conflict, "The caller has no class to follow."));
    }
    let own: HashSet<_> = classes.iter().copied().collect();
    let bus = stream::unfold(area.live.subscribe(), async |mut bus| match bus.recv().await {
        Err(RecvError::Closed) => None,
        heard => Some((heard, bus)),
    });
    let events = bus.flat_map(move |heard| {
        stream::iter(match heard {
            Ok(Event::Signals(signals)) => {
                let signals = signals.iter().filter(|signal| own.contains(&signal.class));
                signals.filter_map(|signal| sse::Event::default().json_data(signal).ok()).collect()
            }
            Ok(_) => Vec::new(),
            Err(_) => vec![sse::Event::default().event("lagged").data("{}")],
        })
    });
    let over = async move {
        let revoked = future::select_all(classes.iter().map(|&class| Box::pin(caller.revoked(&area.auth, class))));
        area.jobs.stopping.run_until_cancelled(revoked).await;
    };
    let events = stream::iter([sse::Event::default().comment("open")]).chain(events).take_until(over);
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::new().interval(HEARTBEAT));
    // Or nginx would hold the events back.
    Ok(([("x-accel-buffering", "no")], events))
}
