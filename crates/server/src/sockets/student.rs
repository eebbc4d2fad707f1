//! The student's socket: who they are, the wait for a lesson, and then their part in it.

use std::time::Duration;

use axum::extract::ws::Message;
use axum::response::Response;
use rapt_live::{Connection, Refusal, Reply};
use rapt_pipeline::Resume;
use rapt_policy::StudentProfile;
use rapt_protocol::{CloseReason, FrameHeader, FromStudent, ToStudent};
use rapt_store::{TokenHash, within};

use super::Sockets;
use super::link::{Incoming, Link, Upgrade, accept, ping};
use crate::shared::prelude::*;

/// How many heartbeats a page has in which to say hello.
const HELLO_BEATS: usize = 3;
const LOOK_UP_TIME: Duration = Duration::from_secs(2);
const MAX_TEXT: usize = 16 << 10;
/// A frame up to this many times the limit is read through and refused. A longer one ends the connection.
const TOLERATED_EXCESS: usize = 4;

/// Why the connection ends: the last message, or None if nobody is there to read it.
type LastMessage = Option<Message>;
type Step<T> = std::result::Result<T, LastMessage>;

fn json(message: &ToStudent) -> Message {
    Message::text(message.to_json())
}

fn closed(reason: CloseReason) -> LastMessage {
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
    Some(json(&ToStudent::Closed { reason, message: message.into() }))
}

fn refused(refusal: Refusal) -> LastMessage {
    match refusal {
        Refusal::Erased => closed(CloseReason::UnknownStudent),
        Refusal::Locked => closed(CloseReason::Locked),
        Refusal::Removed => closed(CloseReason::Removed),
        Refusal::ServerFull => closed(CloseReason::Full),
        Refusal::LessonFull(limit) => {
            let message = format!("The lesson has reached its limit of {limit} students.");
            Some(json(&ToStudent::Closed { reason: CloseReason::Full, message }))
        }
    }
}

pub async fn attend_lesson(area: Sockets, upgrade: Upgrade) -> Result<Response> {
    let max_message =
        (TOLERATED_EXCESS * area.site.config.limits.frame.max_frame_bytes as usize + FrameHeader::LENGTH).max(MAX_TEXT);
    accept(&area.jobs.clone(), upgrade, max_message, async move |link| {
        let mut visit = Visit { area: area.clone(), link };
        let last = match area.jobs.stopping.run_until_cancelled(visit.run()).await {
            Some(Err(last)) => last,
            None => closed(CloseReason::TryAgain),
        };
        visit.link.close(last).await;
    })
}

fn parse(text: &str) -> std::result::Result<FromStudent, String> {
    if text.len() > MAX_TEXT {
        return Err(format!("the message is over the limit of {MAX_TEXT} bytes"));
    }
    serde_json::from_str(text).map_err(|error| format!("the message was not understood: {error}"))
}

struct Visit {
    area: Sockets,
    link: Link,
}

impl Visit {
    async fn run(&mut self) -> Step<std::convert::Infallible> {
        let (plain, ticket) = self.hello().await?;
        let secret = secrets::hash(&plain);
        let (student, resume) = self.identify(&secret, ticket).await?;
        let area = self.area.clone();
        tokio::select! {
            ended = self.attend(&plain, &student, resume) => ended,
            () = area.open_secrets.revoked(secret) => Err(closed(CloseReason::UnknownStudent)),
        }
    }

    async fn attend(
        &mut self,
        secret: &str,
        student: &StudentProfile,
        resume: Option<Resume>,
    ) -> Step<std::convert::Infallible> {
        let (mut connection, secret) = (self.wait_for_lesson(secret, student, resume).await?, &secrets::hash(secret));
        loop {
            let mut messages = Vec::new();
            for reply in connection.replies() {
                messages.push(json(&match reply {
                    Reply::Say(message) => message,
                    Reply::Ticket(held) => {
                        ToStudent::Ticket { ticket: self.area.tickets.sign(secret, &held.0, &held.1) }
                    }
                    Reply::Close(reason) => return Err(closed(reason)),
                }));
            }
            if !messages.is_empty() {
                self.link.send(messages).await.ok_or(None)?;
            }
            tokio::select! {
                () = connection.work() => {}
                heard = self.link.hear() => match heard {
                    Incoming::Binary(frame) => connection.take_frame(frame),
                    Incoming::Text(text) => connection.hear(parse(&text)),
                    other => self.keep_alive(other).await?,
                },
            }
        }
    }

    async fn hello(&mut self) -> Step<(String, Option<String>)> {
        for _ in 0..HELLO_BEATS {
            match self.link.hear().await {
                Incoming::Text(text) => match parse(&text) {
                    Ok(FromStudent::Hello { secret, ticket }) => return Ok((secret, ticket)),
                    _ => break,
                },
                Incoming::Binary(_) => break,
                other => self.keep_alive(other).await?,
            }
        }
        Err(closed(CloseReason::BadMessage))
    }

    /// The database has the last word. While it is away, a ticket for a running lesson stands in.
    async fn identify(&mut self, secret: &TokenHash, ticket: Option<String>) -> Step<(StudentProfile, Option<Resume>)> {
        let ticket = ticket.and_then(|ticket| self.area.tickets.open(secret, &ticket));
        let (holder, resume) = ticket.filter(|(_, resume)| self.area.live.lesson(resume.lesson).is_some()).unzip();
        let student = match within(LOOK_UP_TIME, self.area.store.student(secret)).await {
            Ok(Some(student)) => student,
            Ok(None) => return Err(closed(CloseReason::UnknownStudent)),
            Err(_) => holder.ok_or_else(|| closed(CloseReason::TryAgain))?,
        };
        Ok((student, resume))
    }

    async fn wait_for_lesson(
        &mut self,
        secret: &str,
        student: &StudentProfile,
        resume: Option<Resume>,
    ) -> Step<Connection> {
        let (live, voter, secret) =
            (self.area.live.clone(), |lesson| secrets::voter(secret, lesson), &secrets::hash(secret));
        if let Some(connection) = live.try_enter(student, resume, voter).map_err(refused)? {
            return Ok(connection);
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
            let student = match within(LOOK_UP_TIME, self.area.store.student(secret)).await {
                Ok(Some(student)) => student,
                Ok(None) => return Err(closed(CloseReason::UnknownStudent)),
                Err(_) => student.clone(),
            };
            if let Some(connection) = live.try_enter(&student, resume, voter).map_err(refused)? {
                return Ok(connection);
            }
        }
    }

    /// Deals with whatever is not a message for a lesson.
    async fn keep_alive(&mut self, heard: Incoming) -> Step<()> {
        let messages = match heard {
            Incoming::PingDue => vec![json(&ToStudent::Heartbeat), ping()],
            Incoming::Text(_) | Incoming::Binary(_) => {
                vec![json(&ToStudent::Error { frame: None, message: "no lesson is running".into() })]
            }
            Incoming::Unreadable => {
                let limit = self.area.site.config.limits.frame.max_frame_bytes;
                let message = format!("A message could not be read. The limit for a frame is {limit} bytes.");
                return Err(Some(json(&ToStudent::Closed { reason: CloseReason::BadMessage, message })));
            }
            Incoming::Gone => return Err(None),
        };
        self.link.send(messages).await.ok_or(None)
    }
}
