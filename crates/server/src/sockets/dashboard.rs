//! The teacher's socket.

use axum::extract::ws::Message;
use axum::response::Response;
use rapt_live::{Event, Viewer};
use rapt_protocol::ToTeacher;

use super::Sockets;
use super::link::{Incoming, Link, Upgrade, accept, json, ping};
use crate::shared::prelude::*;

pub async fn watch_lesson(
    area: Sockets,
    OwnLesson { lesson, teacher }: OwnLesson,
    upgrade: Upgrade,
) -> Result<Response> {
    if lesson.ended_at.is_none() && area.live.lesson(lesson.id).is_none() {
        // Another server has only just started it.
        let state = area.store.lesson_states(&[]).await?.into_iter().find(|state| state.id == lesson.id);
        state.into_iter().for_each(|state| area.live.apply(Event::Lesson(state)));
    }
    let viewer = area.live.lesson(lesson.id).map(|lesson| lesson.watch());
    accept(&area.jobs.clone(), upgrade, 1024, async move |mut link| {
        let ended = tokio::select! {
            ended = relay(&mut link, viewer) => ended,
            () = teacher.revoked(&area.auth, lesson.class_id) => None,
            () = area.jobs.stopping.cancelled() => None,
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
                Incoming::PingDue => ping(),
                Incoming::Text(_) | Incoming::Binary(_) => continue,
                Incoming::Unreadable | Incoming::Gone => return None,
            },
        };
        link.send([message]).await?;
    }
}
