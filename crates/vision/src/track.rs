//! What is remembered of one student from frame to frame. No picture or landmark in it leaves this crate.

use std::time::Duration;

use glam::Vec2;
use rapt_engagement::{Direction, Embedding, Face};
use rapt_protocol::View;

use crate::chooser::FaceChooser;
use crate::detector::Detection;
use crate::framing::{Framing, LOOKOUT};
use crate::freeze::FreezeWatch;
use crate::pose::MOST_LEAN;
use crate::search::Search;
use crate::square::Square;
use crate::stillness::Likeness;

/// A little under a second, so that frames a second apart never fall just short.
pub(crate) const ABOUT_A_SECOND: Duration = Duration::from_millis(900);
/// How often faces are counted while the student is being tracked in their seat.
const HEAD_COUNT: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Track {
    /// Set only for a student who has agreed to it.
    pub wants_embedding: bool,
    /// Set for a frame that may be kept, which is then searched for a second face.
    pub counts_heads: bool,
    pub(crate) company_at: Option<Duration>,
    pub(crate) embedding: Option<Embedding>,
    pub(crate) followed: Option<Followed>,
    pub(crate) chooser: FaceChooser,
    /// How far the picture is turned, in radians.
    pub(crate) upright: f32,
    pub(crate) faces: u8,
    counted_at: Option<Duration>,
    searched_at: Option<Duration>,
    /// Since the face was last seen.
    searches: usize,
    pub(crate) emotion_at: Option<Duration>,
    pub(crate) was_crop: bool,
    pub(crate) freeze: FreezeWatch,
    pub(crate) framing: Framing,
}

pub(crate) struct Followed {
    pub square: Square,
    pub face: Face,
    pub measured_at: Duration,
    pub likeness: Option<Box<Likeness>>,
}

impl Followed {
    /// All that the detector can tell of a face that is turned too far for the mesh.
    pub fn in_profile(detection: &Detection, upright: f32, at: Duration) -> Option<Self> {
        let square = Square { angle: upright, ..detection.face };
        let yaw = detection.profile().filter(|_| square.turn_to(detection.face).abs() < MOST_LEAN)?;
        let face = Face { head: Direction { yaw, pitch: 0.0 }, ..Face::AVERAGE };
        Some(Self { square, face, measured_at: at, likeness: None })
    }
}

impl Track {
    pub(crate) fn count_is_due(&self, at: Duration) -> bool {
        let in_seat = self.followed.as_ref().is_some_and(|followed| self.chooser.holds(followed.square));
        is_due(self.counted_at, at, if in_seat { HEAD_COUNT } else { ABOUT_A_SECOND })
    }

    /// The first frame is searched every way, and one in which the face is lost several ways. After that, a
    /// lost face costs one further look a second.
    pub(crate) fn next_search(&mut self, at: Duration) -> Search {
        let was_just_lost = self.searches == 0;
        if self.followed.is_some() {
            return Search::WhileFollowing;
        }
        if !was_just_lost && !is_due(self.searched_at, at, ABOUT_A_SECOND) {
            return Search::Plain;
        }
        self.searches += 1;
        match self.searched_at.replace(at) {
            None => Search::EveryWay,
            _ if was_just_lost => Search::JustLost,
            _ => Search::InTurn(self.searches - 2),
        }
    }

    pub(crate) fn saw_face(&mut self, at: Duration, face: Square) {
        self.chooser.follow(at, face);
        self.searches = 0;
    }

    pub(crate) fn forget_expression(&mut self) {
        self.embedding = None;
        if let Some(followed) = &mut self.followed {
            followed.face.shape = None;
        }
    }

    pub(crate) fn next_view(&mut self, at: Duration, camera: Vec2) -> View {
        let view = match &self.followed {
            Some(followed) if !self.count_is_due(at) => self.framing.around(followed.square, camera),
            None if self.searches <= 2 => View::WHOLE,
            _ => LOOKOUT,
        };
        self.framing.for_the_light(view)
    }

    pub(crate) fn count(&mut self, at: Duration, found: &[Detection]) {
        self.faces = found.iter().filter(|it| it.is_clear()).count() as u8;
        self.counted_at = Some(at);
    }
}

pub(crate) fn is_due(last: Option<Duration>, now: Duration, interval: Duration) -> bool {
    last.is_none_or(|last| now.abs_diff(last) >= interval)
}
