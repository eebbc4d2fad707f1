//! The student's socket: who they are, the wait for a lesson, and then their seat.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use rapt_live::{Entrant, Output, Refusal, Resume, Seat};
use rapt_protocol::{CloseReason, FrameHeader, FromStudent, ToStudent};
use rapt_store::{TokenHash, within};

use super::{Heard, Link, Upgrade, accept, json, ping};
use crate::app::{App, Shared};
use crate::classroom::entrant;
use crate::error::Result;
use crate::secrets;

/// How many heartbeats a page has in which to say hello.
const HELLO_BEATS: usize = 3;
const LOOK_UP_TIME: Duration = Duration::from_secs(2);
const MAX_TEXT: usize = 16 << 10;
/// A frame up to this many times the limit is read through and refused. A longer one ends the connection.
const TOLERATED_EXCESS: usize = 4;

/// Why the connection ends: the last message, or None if nobody is there to read it.
type Farewell = Option<ToStudent>;
type Step<T> = std::result::Result<T, Farewell>;

fn farewell(reason: CloseReason) -> Farewell {
    let message = match reason {
        CloseReason::LessonEnded => "The lesson has ended.",
        CloseReason::Replaced => "You joined from another tab or device, which took over.",
        CloseReason::Full => "The server is full. Try again in a minute.",
        CloseReason::Locked => "Your teacher has locked the lesson. Ask them to let you in.",
        CloseReason::Removed => "Your teacher has removed you from this lesson.",
        CloseReason::UnknownStudent => "Nothing is kept of you here. Join again to take part.",
        CloseReason::TryAgain => "The server cannot take you just now. Try again in a moment.",
        CloseReason::BadMessage => "The page sent what the server did not expect. Reload it.",
    };
    Some(ToStudent::Closed { reason, message: message.into() })
}

fn refused(refusal: Refusal) -> Farewell {
    match refusal {
        Refusal::Erased => farewell(CloseReason::UnknownStudent),
        Refusal::Locked => farewell(CloseReason::Locked),
        Refusal::Removed => farewell(CloseReason::Removed),
        Refusal::ServerFull => farewell(CloseReason::Full),
        Refusal::LessonFull(limit) => {
            let message = format!("The lesson has reached its limit of {limit} students.");
            Some(ToStudent::Closed { reason: CloseReason::Full, message })
        }
    }
}

pub(crate) async fn attend_lesson(State(app): Shared, upgrade: Upgrade) -> Result<Response> {
    let max_message =
        (TOLERATED_EXCESS * app.config.limits.frame.max_frame_bytes as usize + FrameHeader::LENGTH).max(MAX_TEXT);
    accept(&app.clone(), upgrade, max_message, async move |link| {
        let mut visit = Visit { app: app.clone(), link };
        let last = match app.stopping.run_until_cancelled(visit.run()).await {
            Some(Err(last)) => last,
            None => farewell(CloseReason::TryAgain),
        };
        visit.link.close(last.as_ref().map(json)).await;
    })
}

fn parse(text: &str) -> std::result::Result<FromStudent, String> {
    if text.len() > MAX_TEXT {
        return Err(format!("the message is over the limit of {MAX_TEXT} bytes"));
    }
    serde_json::from_str(text).map_err(|error| format!("the message was not understood: {error}"))
}

struct Visit {
    app: Arc<App>,
    link: Link,
}

impl Visit {
    async fn run(&mut self) -> Step<std::convert::Infallible> {
        let (secret, ticket) = self.hello().await?;
        let (student, resume) = self.identify(&secret, ticket).await?;
        let app = self.app.clone();
        tokio::select! {
            ended = self.attend(&secret, &student, resume) => ended,
            () = app.open_secrets.revoked(secret) => Err(farewell(CloseReason::UnknownStudent)),
        }
    }

    async fn attend(
        &mut self,
        secret: &TokenHash,
        student: &Entrant,
        resume: Option<Resume>,
    ) -> Step<std::convert::Infallible> {
        let mut seat = self.wait_for_lesson(secret, student, resume).await?;
        loop {
            let (mut messages, mut closing) = (Vec::new(), None);
            for output in seat.drain().collect::<Vec<_>>() {
                match output {
                    Output::Say(message) => messages.push(json(&message)),
                    Output::Ticket(resume) => {
                        messages.push(json(&ToStudent::Ticket {
                            ticket: self.app.tickets.sign(secret, seat.student(), &resume),
                        }));
                    }
                    Output::Seen(seen) => {
                        self.app.problems.see(&mut seat, &seen);
                        self.app.studies.watcher.see(&mut seat, &seen);
                    }
                    Output::Close(reason) => closing = Some(reason),
                }
            }
            if let Some(reason) = closing {
                return Err(farewell(reason));
            }
            if !messages.is_empty() {
                self.link.send(messages).await.ok_or(None)?;
            }
            tokio::select! {
                () = seat.work() => {}
                heard = self.link.hear() => match heard {
                    Heard::Binary(frame) => {
                        seat.set_classifier(self.app.studies.watcher.classifier());
                        seat.take_frame(frame);
                    }
                    Heard::Text(text) => seat.hear(parse(&text)),
                    other => self.keep_alive(other).await?,
                },
            }
        }
    }

    async fn hello(&mut self) -> Step<(TokenHash, Option<String>)> {
        for _ in 0..HELLO_BEATS {
            match self.link.hear().await {
                Heard::Text(text) => match parse(&text) {
                    Ok(FromStudent::Hello { secret, ticket }) => return Ok((secrets::hash(&secret), ticket)),
                    _ => break,
                },
                Heard::Binary(_) => break,
                other => self.keep_alive(other).await?,
            }
        }
        Err(farewell(CloseReason::BadMessage))
    }

    /// The database has the last word. While it is away, a ticket for a running lesson stands in.
    async fn identify(&mut self, secret: &TokenHash, ticket: Option<String>) -> Step<(Entrant, Option<Resume>)> {
        let ticket = ticket.and_then(|ticket| self.app.tickets.open(secret, &ticket));
        let (holder, resume) = ticket.filter(|(_, resume)| self.app.live.lesson(resume.lesson).is_some()).unzip();
        let student = match within(LOOK_UP_TIME, self.app.store.student(secret)).await {
            Ok(Some(row)) => entrant(row),
            Ok(None) => return Err(farewell(CloseReason::UnknownStudent)),
            Err(_) => holder.ok_or_else(|| farewell(CloseReason::TryAgain))?,
        };
        Ok((student, resume))
    }

    async fn wait_for_lesson(&mut self, secret: &TokenHash, student: &Entrant, resume: Option<Resume>) -> Step<Seat> {
        let live = self.app.live.clone();
        if let Some(seat) = live.try_enter(student, resume).map_err(refused)? {
            return Ok(seat);
        }
        self.link.send([json(&ToStudent::Waiting)]).await.ok_or(None)?;
        loop {
            tokio::select! {
                begun = live.lesson_begins(student) => begun.map_err(refused)?,
                heard = self.link.hear() => {
                    self.keep_alive(heard).await?;
                    continue;
                }
            }
            // The wait may have been long: a guardian's consent withdrawn in it, or the student merged with another.
            let student = match within(LOOK_UP_TIME, self.app.store.student(secret)).await {
                Ok(Some(row)) => entrant(row),
                Ok(None) => return Err(farewell(CloseReason::UnknownStudent)),
                Err(_) => student.clone(),
            };
            if let Some(seat) = live.try_enter(&student, resume).map_err(refused)? {
                return Ok(seat);
            }
        }
    }

    /// Deals with whatever is not a message for a seat.
    async fn keep_alive(&mut self, heard: Heard) -> Step<()> {
        let messages = match heard {
            Heard::Beat => vec![json(&ToStudent::Heartbeat), ping()],
            Heard::Text(_) | Heard::Binary(_) => {
                vec![json(&ToStudent::Error { frame: None, message: "no lesson is running".into() })]
            }
            Heard::Unreadable => {
                let limit = self.app.config.limits.frame.max_frame_bytes;
                let message = format!("A message could not be read. The limit for a frame is {limit} bytes.");
                return Err(Some(ToStudent::Closed { reason: CloseReason::BadMessage, message }));
            }
            Heard::Gone => return Err(None),
        };
        self.link.send(messages).await.ok_or(None)
    }
}
