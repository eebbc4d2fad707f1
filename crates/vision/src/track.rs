//! What is remembered of one student from frame to frame. No picture or landmark in it leaves this crate.

use std::time::Duration;

use glam::Vec2;
use rapt_engagement::{Direction, Embedding, Face, Shift};
use rapt_protocol::View;

use crate::brows::BrowPatch;
use crate::chooser::{FaceChooser, share_of_following};
use crate::detector::Detection;
use crate::framing::{Framing, LOOKOUT, lookout_for};
use crate::freeze::FreezeWatch;
use crate::light::Levels;
use crate::picture::Picture;
use crate::pose::MOST_LEAN;
use crate::room::Room;
use crate::search::Search;
use crate::square::Square;
use crate::stillness::Likeness;

/// A little under a second, so that frames a second apart never fall just short.
pub(crate) const ABOUT_A_SECOND: Duration = Duration::from_millis(900);
/// How often faces are counted while the student is being tracked in their seat.
const HEAD_COUNT: Duration = Duration::from_secs(4);
/// Degrees of pitch.
pub(crate) const LOWERED: f32 = -15.0;
/// A student who leans far back is this much of their size.
const FAR_BACK: f32 = 0.25;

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
    /// Where the face usually is while the head is up, and when it was last seen so.
    seat: Option<(Square, Duration)>,
    /// How far the picture is turned, in radians.
    pub(crate) upright: f32,
    pub(crate) faces: u8,
    counted_at: Option<Duration>,
    searched_at: Option<Duration>,
    searched_near_at: Option<Duration>,
    /// Since the face was last seen.
    searches: usize,
    pub(crate) emotion_at: Option<Duration>,
    pub(crate) was_crop: bool,
    pub(crate) freeze: FreezeWatch,
    pub(crate) framing: Framing,
    camera: Vec2,
    pub(crate) room: Room,
    /// The picture's highlights when the face was last well lit.
    pub(crate) readable_under: Option<f32>,
}

pub(crate) struct Followed {
    pub square: Square,
    pub face: Face,
    pub measured_at: Duration,
    pub likeness: Option<Box<Likeness>>,
    pub brows: Option<BrowPatch>,
}

impl Followed {
    /// All that the detector can tell of a face that is turned too far for the mesh.
    pub fn in_profile(detection: &Detection, upright: f32, at: Duration) -> Option<Self> {
        let square = Square { angle: upright, ..detection.face };
        let yaw = detection.profile().filter(|_| square.turn_to(detection.face).abs() < MOST_LEAN)?;
        let face = Face { head: Direction { yaw, pitch: 0.0 }, ..Face::AVERAGE };
        Some(Self { square, face, measured_at: at, likeness: None, brows: None })
    }
}

impl Track {
    /// Whether the camera's pictures have changed their size.
    pub(crate) fn follow_camera(&mut self, camera: Vec2) -> bool {
        let before = std::mem::replace(&mut self.camera, camera);
        if before == camera {
            return false;
        }
        let own =
            [self.followed.as_mut().map(|followed| &mut followed.square), self.seat.as_mut().map(|(seat, _)| seat)];
        for place in self.chooser.places().chain(own.into_iter().flatten()) {
            *place = place.resized(before, camera);
        }
        self.framing.forget_region();
        self.room = Room::default();
        true
    }

    /// Takes a whole picture, and says whether the camera has been moved.
    pub(crate) fn look_at_room(&mut self, picture: &Picture, overall: Levels) -> bool {
        let Some(Followed { square, face, .. }) = self.followed else { return false };
        self.readable_under = (!Levels::within(picture, square.scaled(0.6)).is_dim()).then_some(overall.highlights);
        let has_moved = self.room.glance(picture, square, face.head);
        self.seat.take_if(|_| has_moved);
        has_moved
    }

    pub(crate) fn count_is_due(&self, at: Duration) -> bool {
        let in_seat = self.followed.as_ref().is_some_and(|followed| self.chooser.holds(followed.square));
        is_due(self.counted_at, at, if in_seat { HEAD_COUNT } else { ABOUT_A_SECOND })
    }

    /// The first frame is searched every way, and one in which the face is lost several ways. After that, a
    /// lost face costs one further look a second.
    pub(crate) fn next_search(&mut self, at: Duration, picture: &Picture) -> Search {
        let was_just_lost = self.searches == 0;
        if self.followed.is_some() {
            return Search::WhileFollowing;
        }
        if let Some((home, view)) = self.near_search(at).filter(|_| !was_just_lost && picture.is_whole())
            && picture.resolution() * self.camera.max_element() + 1.0
                >= self.camera.max_element().min(view.longest_side.into())
        {
            self.searched_near_at = Some(at);
            return Search::Near(home);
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

    /// If one is due: where to search closely for a lost student, and the view that it needs.
    fn near_search(&self, at: Duration) -> Option<(Square, View)> {
        let interval = Duration::from_secs(if self.searches < 15 { 2 } else { 5 });
        let middle = Square { centre: self.camera / 2.0, side: self.camera.min_element() / 3.0, angle: 0.0 };
        let home = self.chooser.home().unwrap_or(middle);
        is_due(self.searched_near_at, at, interval).then(|| (home, lookout_for(home.side * FAR_BACK, self.camera)))
    }

    pub(crate) fn saw_face(&mut self, at: Duration, face: Square, head: Direction) -> Shift {
        self.chooser.follow(at, face);
        self.searches = 0;
        let (seat, then) = *self.seat.get_or_insert((face, at));
        if head.pitch > LOWERED {
            self.seat = Some((seat.toward(face, share_of_following(then, at) / 4.0), at));
        }
        let moved = Vec2::from_angle(-self.upright).rotate(face.centre - seat.centre) / seat.side;
        Shift { aside: moved.x.abs(), down: moved.y }
    }

    pub(crate) fn forget_expression(&mut self) {
        self.embedding = None;
        if let Some(followed) = &mut self.followed {
            followed.face.shape = None;
        }
    }

    pub(crate) fn next_view(&mut self, at: Duration) -> View {
        let view = match (&self.followed, self.near_search(at)) {
            (Some(followed), _) if !self.count_is_due(at) => self.framing.around(followed.square, self.camera),
            // Twice as fine as finding it needs, since a face that has moved must be measured in this picture.
            (Some(followed), _) => lookout_for(followed.square.side / 2.0, self.camera),
            (None, Some((_, view))) => view,
            (None, None) if self.searches <= 2 => View::WHOLE,
            (None, None) => LOOKOUT,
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
