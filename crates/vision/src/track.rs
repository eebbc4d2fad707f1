//! What is remembered of one student from frame to frame. None of it leaves this crate.

use std::time::Duration;

use rapt_engagement::Face;

use crate::detector::Detection;
use crate::framing::Framing;
use crate::freeze::FreezeWatch;
use crate::seat::Seat;
use crate::square::Square;
use crate::stillness::Likeness;

/// A little under a second, so that frames a second apart never fall just short.
pub(crate) const ABOUT_A_SECOND: Duration = Duration::from_millis(900);
/// How often faces are counted while the student is being tracked in their seat.
const HEAD_COUNT: Duration = Duration::from_secs(4);
const COUNTS_AS_A_FACE: f32 = 0.5;

#[derive(Default)]
pub struct Track {
    pub(crate) followed: Option<Followed>,
    pub(crate) seat: Seat,
    /// How far the picture is turned, in radians.
    pub(crate) upright: f32,
    pub(crate) faces: u8,
    counted_at: Option<Duration>,
    pub(crate) searched_at: Option<Duration>,
    pub(crate) searches: usize,
    pub(crate) emotion_at: Option<Duration>,
    pub(crate) was_crop: bool,
    pub(crate) freeze: FreezeWatch,
    pub(crate) framing: Framing,
}

pub(crate) struct Followed {
    pub square: Square,
    pub face: Face,
    pub measured_at: Duration,
    pub likeness: Box<Likeness>,
}

impl Track {
    pub(crate) fn count_is_due(&self, at: Duration) -> bool {
        let in_seat = self.followed.as_ref().is_some_and(|followed| self.seat.holds(followed.square));
        is_due(self.counted_at, at, if in_seat { HEAD_COUNT } else { ABOUT_A_SECOND })
    }

    pub(crate) fn count(&mut self, at: Duration, found: &[Detection]) {
        self.faces = found.iter().filter(|it| it.score >= COUNTS_AS_A_FACE).count() as u8;
        self.counted_at = Some(at);
    }
}

pub(crate) fn is_due(last: Option<Duration>, now: Duration, interval: Duration) -> bool {
    last.is_none_or(|last| now.abs_diff(last) >= interval)
}
