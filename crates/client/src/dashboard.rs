//! A teacher's dashboard: the snapshot, with each delta folded in.

use rapt_protocol::{LessonId, Snapshot, ToTeacher};

use crate::{Api, Error, Result, Socket};

pub struct Dashboard {
    pub socket: Socket,
    pub shown: Snapshot,
}

impl Dashboard {
    pub async fn open(teacher: &Api, lesson: LessonId) -> Result<Self> {
        let mut socket = Socket::open(teacher, &format!("/api/lessons/{lesson}/socket")).await?;
        match socket.hear().await? {
            ToTeacher::Snapshot(shown) => Ok(Self { socket, shown }),
            ToTeacher::Delta(_) | ToTeacher::Ended => Err(Error::HungUp),
        }
    }

    /// Waits for one message. Returns false once the lesson has ended. Safe to cancel.
    pub async fn update(&mut self) -> Result<bool> {
        match self.socket.hear().await? {
            ToTeacher::Snapshot(snapshot) => self.shown = snapshot,
            ToTeacher::Delta(delta) => self.shown.apply(delta),
            ToTeacher::Ended => return Ok(false),
        }
        Ok(true)
    }
}
