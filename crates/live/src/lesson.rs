//! One running lesson on this server: its clock, its board, and who sits and watches here.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use chrono::Utc;
use parking_lot::Mutex;
use rapt_engagement::Summary;
use rapt_protocol::{CloseReason, Health, LessonId, LessonState, PeriodSums, StudentId, Tile, ToTeacher};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::Interest;
use crate::board::Board;
use crate::seat::Letter;

/// A viewer with more updates than this to catch up on gets a snapshot in their place.
const BACKLOG: usize = 4;

pub struct Lesson {
    /// The wall clock is read once, so that a step in it cannot reach a tracker.
    anchor: (Instant, Duration),
    /// Each seat holds a receiver.
    pub(crate) state: watch::Sender<LessonState>,
    pub(crate) room: Mutex<Room>,
}

pub(crate) struct Room {
    pub board: Board,
    pub seats: HashMap<StudentId, SeatHandle>,
    health: Health,
    /// None once the lesson has ended.
    updates: Option<broadcast::Sender<Bytes>>,
}

/// A student's connection to this server.
pub(crate) struct SeatHandle {
    pub epoch: i64,
    pub close: oneshot::Sender<CloseReason>,
    pub letters: mpsc::Sender<Letter>,
}

impl Room {
    /// A seat that is too far behind to take it is about to be closed anyway.
    pub fn post(&self, student: StudentId, letter: Letter) {
        if let Some(seat) = self.seats.get(&student) {
            let _ = seat.letters.try_send(letter);
        }
    }

    pub fn interest(&self) -> Interest {
        match self.updates.as_ref().is_some_and(|viewers| viewers.receiver_count() > 0) {
            true => Interest::Watched,
            false if self.seats.is_empty() => Interest::None,
            false => Interest::Seated,
        }
    }

    pub fn post_to_all(&self, letter: &Letter) {
        self.seats.keys().for_each(|student| self.post(*student, letter.clone()));
    }

    pub fn set_tile(&mut self, now: Duration, epoch: i64, tile: Tile) {
        if self.seats.get(&tile.id).is_some_and(|seat| seat.epoch < epoch) {
            self.unseat(tile.id, CloseReason::Replaced);
        }
        self.board.set_tile(now, epoch, tile);
    }

    pub fn unseat(&mut self, student: StudentId, reason: CloseReason) {
        if let Some(seat) = self.seats.remove(&student) {
            let _ = seat.close.send(reason);
        }
    }
}

fn serialise(message: &ToTeacher) -> Bytes {
    serde_json::to_vec(message).expect("it has no map keys that could fail").into()
}

impl Lesson {
    pub(crate) fn new(state: LessonState, health: Health) -> Self {
        let anchor = (Instant::now(), (Utc::now() - state.started_at).to_std().unwrap_or_default());
        let updates = Some(broadcast::Sender::new(BACKLOG));
        let mut board = Board::new(state.settings);
        board.set_locked(state.locked);
        let room = Room { board, seats: HashMap::new(), health, updates };
        Self { anchor, state: watch::Sender::new(state), room: Mutex::new(room) }
    }

    pub fn id(&self) -> LessonId {
        self.state.borrow().id
    }

    pub fn state(&self) -> LessonState {
        *self.state.borrow()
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
        self.anchor.1 + self.anchor.0.elapsed()
    }

    /// After an erasure: how many of the class line's first periods should now be read back from the database.
    pub fn outdated_periods(&self) -> Option<u32> {
        self.room.lock().board.outdated_periods(self.now())
    }

    pub fn take_saved_line(&self, saved: Vec<PeriodSums>, outdated: u32) {
        self.room.lock().board.take_saved_line(saved, outdated);
    }

    pub fn watch(self: &Arc<Self>) -> Viewer {
        Viewer { lesson: self.clone(), updates: None }
    }

    /// Resolves once every student on this server has left, with their last summary recorded.
    pub async fn emptied(&self) {
        self.state.closed().await;
    }

    pub(crate) fn add_summary(&self, student: StudentId, summary: Summary) {
        self.room.lock().board.add_summary(student, summary);
    }

    /// Returns whether `state` was news.
    pub(crate) fn change_settings(&self, state: LessonState) -> bool {
        let mut room = self.room.lock();
        let is_newer = state.revision > self.state.borrow().revision;
        if is_newer {
            room.board.set_settings(state.settings);
            room.board.set_locked(state.locked);
            self.state.send_replace(state);
        }
        is_newer
    }

    pub(crate) fn end(&self) {
        self.room.lock().updates = None;
        self.state.send_modify(|state| state.ended = true);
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
    use rapt_engagement::Settings;
    use uuid::Uuid;

    use super::*;
    use crate::board::tests::{HEALTH, tile};

    #[tokio::test]
    async fn a_slow_viewer_gets_a_fresh_snapshot_and_no_backlog() {
        let (id, class, settings) = (Uuid::nil().into(), Uuid::nil().into(), Settings::default().into());
        let state =
            LessonState { id, class, started_at: Utc::now(), ended: false, locked: false, revision: 1, settings };
        let lesson = Arc::new(Lesson::new(state, HEALTH));
        let change = |mes| {
            lesson.room.lock().set_tile(Duration::ZERO, 1, tile(1, mes));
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
