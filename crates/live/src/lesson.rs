//! One running lesson on this server: its clock, its board, and who attends and watches here.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use rapt_pipeline::Pipeline;
use rapt_policy::{ClassLine, LessonState, Released, StudentProfile};
use rapt_protocol::{CloseReason, Health, LessonId, StudentId, Tile, ToTeacher};
use tokio::sync::broadcast;

use crate::Interest;
use crate::attendee::Attendee;
use crate::board::Board;
use crate::clock::LessonClock;

/// A viewer with more updates than this to catch up on gets a snapshot in their place.
const BACKLOG: usize = 4;

pub struct Lesson {
    id: LessonId,
    pub(crate) clock: LessonClock,
    pub(crate) room: Mutex<Room>,
}

pub(crate) struct Room {
    pub state: LessonState,
    pub board: Board,
    /// Those who are connected to this server.
    pub attendees: HashMap<StudentId, Arc<Attendee>>,
    profiles: HashMap<StudentId, StudentProfile>,
    /// So that a student's second device does not count as a second student in check-ins.
    pub voters: HashMap<StudentId, i64>,
    health: Health,
    /// None once the lesson has ended.
    updates: Option<broadcast::Sender<Bytes>>,
}

impl Room {
    pub fn tell<T>(&self, student: StudentId, work: impl FnOnce(&mut Pipeline) -> T) -> Option<T> {
        Some(self.attendees.get(&student)?.tell(work))
    }

    pub fn tell_all(&self, mut work: impl FnMut(StudentId, &mut Pipeline)) {
        self.attendees.iter().for_each(|(student, attendee)| attendee.tell(|pipeline| work(*student, pipeline)));
    }

    /// `student`, unless something that was read later has been heard already.
    pub fn newest(&mut self, student: StudentProfile) -> StudentProfile {
        let known = self.profiles.entry(student.id).or_default();
        if known.read_at <= student.read_at {
            *known = student;
        }
        known.clone()
    }

    pub fn interest(&self) -> Interest {
        match self.updates.as_ref().is_some_and(|viewers| viewers.receiver_count() > 0) {
            true => Interest::Watched,
            false if self.attendees.is_empty() => Interest::None,
            false => Interest::Attended,
        }
    }

    pub fn set_tile(&mut self, now: Duration, epoch: i64, tile: Released<Tile>) {
        if self.attendees.get(&tile.id).is_some_and(|attendee| attendee.epoch < epoch) {
            self.close(tile.id, CloseReason::Replaced);
        }
        self.board.set_tile(now, epoch, tile);
    }

    pub fn erase(&mut self, now: Duration, student: StudentId) {
        self.close(student, CloseReason::UnknownStudent);
        self.profiles.remove(&student);
        self.voters.remove(&student);
        self.board.remove(now, student);
    }

    fn close(&mut self, student: StudentId, reason: CloseReason) {
        self.tell(student, |pipeline| pipeline.close(Some(reason)));
        self.attendees.remove(&student);
    }
}

fn serialise(message: &ToTeacher) -> Bytes {
    serde_json::to_vec(message).expect("it has no map keys that could fail").into()
}

impl Lesson {
    pub(crate) fn new(state: LessonState, health: Health) -> Self {
        let (mut board, updates) = (Board::new(state.settings), Some(broadcast::Sender::new(BACKLOG)));
        board.set_locked(state.locked);
        let (attendees, profiles, voters) = Default::default();
        let room = Room { state, board, attendees, profiles, voters, health, updates };
        Self { id: state.id, clock: LessonClock::since(state.started_at), room: Mutex::new(room) }
    }

    pub fn id(&self) -> LessonId {
        self.id
    }

    pub fn state(&self) -> LessonState {
        self.room.lock().state
    }

    /// None unless the student is connected to this server.
    pub fn with_pipeline<T>(&self, student: StudentId, work: impl FnOnce(&mut Pipeline) -> T) -> Option<T> {
        self.room.lock().tell(student, work)
    }

    pub fn tile(&self, student: StudentId) -> Option<Tile> {
        self.room.lock().board.tile(student).cloned()
    }

    /// Whether a face was seen within `lately`, or a teacher is watching here while a student is connected.
    pub fn is_in_use(&self, lately: Duration) -> bool {
        let room = self.room.lock();
        let is_watched = room.interest() == Interest::Watched;
        room.board.has_seen_a_face(self.now().saturating_sub(lately)) || is_watched && room.board.has_anyone_connected()
    }

    /// The time since it began.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    /// After an erasure or lost events: how many of the class line's first periods should now be read back from the database.
    pub fn outdated_periods(&self) -> Option<u32> {
        self.room.lock().board.outdated_periods(self.now())
    }

    pub fn take_saved_line(&self, saved: ClassLine, outdated: u32) {
        self.room.lock().board.take_saved_line(saved, outdated);
    }

    pub fn watch(self: &Arc<Self>) -> Viewer {
        Viewer { lesson: self.clone(), updates: None }
    }

    /// Returns whether `state` was news.
    pub(crate) fn change_settings(&self, state: LessonState) -> bool {
        let mut room = self.room.lock();
        let is_newer = state.revision > room.state.revision;
        if is_newer {
            room.state = state;
            room.board.set_settings(self.now(), state.settings);
            room.board.set_locked(state.locked);
            room.tell_all(|_, pipeline| pipeline.set_lesson(state));
        }
        is_newer
    }

    /// The last summaries of this server's students are recorded before it returns.
    pub(crate) fn end(&self) {
        let mut room = self.room.lock();
        (room.updates, room.state.ended) = (None, true);
        room.tell_all(|_, pipeline| pipeline.close(Some(CloseReason::LessonEnded)));
    }

    /// Serialises what has changed once, for all of this server's viewers.
    pub(crate) fn send_update(&self, health: Health) {
        let mut room = self.room.lock();
        room.health = health;
        let update = room.board.take_update(self.now(), health);
        if let Some((update, viewers)) = update.zip(room.updates.as_ref().filter(|sender| sender.receiver_count() > 0))
        {
            let _ = viewers.send(serialise(&update));
        }
    }
}

/// One dashboard's stream of [`ToTeacher`] messages, as JSON.
pub struct Viewer {
    lesson: Arc<Lesson>,
    updates: Option<broadcast::Receiver<Bytes>>,
}

impl Viewer {
    /// None once the lesson has ended. Safe to cancel.
    pub async fn next(&mut self) -> Option<Bytes> {
        if let Some(updates) = &mut self.updates
            && let Ok(update) = updates.recv().await
        {
            return Some(update);
        }
        let room = self.lesson.room.lock();
        self.updates = Some(room.updates.as_ref()?.subscribe());
        let snapshot = room.board.snapshot(self.lesson.now(), room.health);
        drop(room);
        Some(serialise(&snapshot))
    }
}

#[cfg(test)]
mod tests {
    use chrono::Utc;
    use rapt_engagement::Settings;
    use uuid::Uuid;

    use super::*;
    use crate::board::tests::{HEALTH, released, tile};

    #[tokio::test]
    async fn a_slow_viewer_gets_a_fresh_snapshot_and_no_backlog() {
        let (id, class, settings) = (Uuid::nil().into(), Uuid::nil().into(), Settings::default().into());
        let state =
            LessonState { id, class, started_at: Utc::now(), ended: false, locked: false, revision: 1, settings };
        let lesson = Arc::new(Lesson::new(state, HEALTH));
        let change = |mes| {
            lesson.room.lock().set_tile(Duration::ZERO, 1, released(tile(1, mes)));
            lesson.send_update(HEALTH);
        };
        let read = |json: Option<Bytes>| serde_json::from_slice::<ToTeacher>(&json.unwrap()).unwrap();
        let (mut quick, mut other, mut slow) = (lesson.watch(), lesson.watch(), lesson.watch());
        for viewer in [&mut quick, &mut other, &mut slow] {
            assert!(matches!(read(viewer.next().await), ToTeacher::Snapshot(_)));
        }

        for mes in 1..=20_u8 {
            change(mes.into());
            let (first, second) = (quick.next().await, other.next().await);
            assert_eq!(first.as_ref().unwrap().as_ptr(), second.unwrap().as_ptr(), "serialised once");
            assert!(matches!(read(first), ToTeacher::Delta(delta) if delta.tiles == [tile(1, mes.into())]));
        }
        assert!(matches!(read(slow.next().await), ToTeacher::Snapshot(fresh) if fresh.tiles == [tile(1, 20.0)]));
        change(21.0);
        assert!(matches!(read(slow.next().await), ToTeacher::Delta(delta) if delta.tiles == [tile(1, 21.0)]));
        lesson.end();
        assert_eq!(slow.next().await, None);
    }
}
