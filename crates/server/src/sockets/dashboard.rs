//! The teacher's socket.

use axum::extract::State;
use axum::extract::ws::Message;
use axum::response::Response;
use rapt_live::{Event, Viewer};
use rapt_protocol::ToTeacher;

use super::{Heard, Link, Upgrade, accept, json, ping};
use crate::app::Shared;
use crate::auth::OwnLesson;
use crate::error::Result;

pub(crate) async fn watch_lesson(
    State(app): Shared,
    OwnLesson { lesson, teacher }: OwnLesson,
    upgrade: Upgrade,
) -> Result<Response> {
    if lesson.ended_at.is_none() && app.live.lesson(lesson.id).is_none() {
        // Another server has only just started it.
        let state = app.store.lesson_states(&[]).await?.into_iter().find(|state| state.id == lesson.id);
        state.into_iter().for_each(|state| app.live.apply(Event::Lesson(state)));
    }
    let viewer = app.live.lesson(lesson.id).map(|lesson| lesson.watch());
    accept(&app.clone(), upgrade, 1024, async move |mut link| {
        let ended = tokio::select! {
            ended = relay(&mut link, viewer) => ended,
            () = teacher.revoked(&app, lesson.class_id) => None,
            () = app.stopping.cancelled() => None,
        };
        link.close(ended.as_ref().map(json)).await;
    })
}

/// Returns the last message, unless the teacher has gone.
async fn relay(link: &mut Link, viewer: Option<Viewer>) -> Option<ToTeacher> {
    let Some(mut viewer) = viewer else { return Some(ToTeacher::Ended) };
    loop {
        let message = tokio::select! {
            update = viewer.next() => match update {
                Some(update) => Message::Text(update.try_into().ok()?),
                None => return Some(ToTeacher::Ended),
            },
            heard = link.hear() => match heard {
                Heard::Beat => ping(),
                Heard::Text(_) | Heard::Binary(_) => continue,
                Heard::Unreadable | Heard::Gone => return None,
            },
        };
        link.send([message]).await?;
    }
}
