//! Decides which face is the student's, from where it is and how large. No face is ever recognised.

use std::time::Duration;

use crate::detector::Detection;
use crate::square::Square;

/// How slowly the usual place follows the student. Someone who walks past cannot drag it along.
const FOLLOWING: Duration = Duration::from_secs(15);
/// How long a face must stay in a new place before it is taken for the student, who has moved.
const SETTLING: Duration = Duration::from_secs(3);
/// The same for a face much farther from the camera and off to the side, which is more likely someone else.
const SETTLING_BEHIND: Duration = Duration::from_secs(20);
/// The logarithm of the size to which such a face has shrunk.
const FARTHER_BACK: f32 = -0.4;
const MEMORY: Duration = Duration::from_secs(30);
const MOST_OTHERS: usize = 8;
const SURE_COMPANY: u8 = 2;

/// A face that is not, or not yet, the student's.
#[derive(Debug)]
struct Other {
    face: Square,
    since: Duration,
    last_seen: Duration,
    /// Grows each time that it is seen together with the student.
    company: u8,
}

#[derive(Debug, Default)]
pub(crate) struct FaceChooser {
    home: Option<(Square, Duration)>,
    others: Vec<Other>,
    /// The first picture since which the student has not been followed.
    missed_since: Option<Duration>,
    /// The student was last seen well out of their place.
    walked_off: bool,
    /// Set when a much smaller face takes a seat that the student seems to have left.
    pub may_be_another: bool,
}

/// How much of the way the usual place moves toward the student between two frames.
pub(crate) fn share_of_following(then: Duration, now: Duration) -> f32 {
    now.saturating_sub(then).min(Duration::from_secs(1)).div_duration_f32(FOLLOWING)
}

/// Under 1 for faces that could well be one person a moment apart.
fn unlikeness(known: Square, face: Square) -> f32 {
    (known.distance_to(face) / 1.2).hypot(known.growth_to(face) / 0.5)
}

impl FaceChooser {
    /// Where the student usually is.
    pub fn home(&self) -> Option<Square> {
        self.home.map(|(home, _)| home)
    }

    pub fn holds(&self, face: Square) -> bool {
        self.home.is_none_or(|(home, _)| unlikeness(home, face) < 0.7)
    }

    pub fn places(&mut self) -> impl Iterator<Item = &mut Square> {
        self.home.iter_mut().map(|(home, _)| home).chain(self.others.iter_mut().map(|other| &mut other.face))
    }

    pub fn miss(&mut self, at: Duration) {
        self.missed_since.get_or_insert(at);
    }

    pub fn follow(&mut self, at: Duration, face: Square) {
        let (home, then) = self.home.unwrap_or((face, at));
        self.home = Some((home.toward(face, share_of_following(then, at)), at));
        self.may_be_another |= self.missed_since.take().is_some_and(|missed| at >= missed + SETTLING)
            && home.growth_to(face) < FARTHER_BACK;
        self.walked_off = home.distance_to(face) > 0.6;
        self.others.retain(|other| face.distance_to(other.face) > 0.25);
    }

    /// Which of the faces now in the picture is the student's: at first, the first. `tracked` is the one that is being followed.
    pub fn choose(&mut self, at: Duration, found: &[Detection], tracked: Option<Square>) -> Option<Square> {
        let Some((home, left_at)) = self.home else { return found.first().map(|it| it.face) };
        self.others.retain(|other| at.saturating_sub(other.last_seen) < MEMORY);
        let nearest_other = |face: Square| {
            let bystanders = self.others.iter().filter(|other| other.is_bystander());
            bystanders.map(|other| unlikeness(other.face, face)).fold(1.0, f32::min)
        };
        let is_tracked = |face: Square| tracked.is_some_and(|tracked| tracked.distance_to(face) < 0.5);
        let seated = found
            .iter()
            .map(|it| it.face)
            .filter(|&face| !is_tracked(face) && unlikeness(home, face) < nearest_other(face));
        let chosen =
            tracked.into_iter().chain(seated).min_by(|a, b| unlikeness(home, *a).total_cmp(&unlikeness(home, *b)));

        let is_chosen = |face: Square| chosen.is_some_and(|chosen| chosen.distance_to(face) < 0.5);
        // The detector sometimes sees a second face in a neck or an ear.
        let is_apart = |face: Square| chosen.is_none_or(|chosen| chosen.distance_to(face) > 0.75);
        // A tracked face that the detector missed may be the very one that has turned up elsewhere.
        let company = if found.iter().any(|it| is_chosen(it.face)) { SURE_COMPANY } else { chosen.is_some().into() };
        for other in found.iter().filter(|it| it.is_clear() && is_apart(it.face)) {
            self.note(at, other.face, company);
        }
        let takes_over =
            |other: &Other| chosen.is_none() && other.last_seen == at && other.takes_empty_seat(home, left_at);
        let Some(index) = self.others.iter().position(takes_over) else { return chosen };
        let Other { face, since, .. } = self.others.swap_remove(index);
        let was_left = self.walked_off || self.missed_since.is_some_and(|missed| since >= missed + SETTLING);
        (self.home, self.may_be_another) = (Some((face, at)), was_left && home.growth_to(face) < FARTHER_BACK);
        Some(face)
    }

    fn note(&mut self, at: Duration, face: Square, company: u8) {
        let nearest =
            self.others.iter_mut().min_by(|a, b| unlikeness(a.face, face).total_cmp(&unlikeness(b.face, face)));
        if let Some(other) = nearest.filter(|other| unlikeness(other.face, face) < 0.5) {
            // Only a face that has stayed put has settled.
            if other.face.distance_to(face) > 0.25 || at.saturating_sub(other.last_seen) > 2 * SETTLING {
                (other.face, other.since) = (face, at);
            }
            (other.last_seen, other.company) = (at, other.company.saturating_add(company));
        } else if self.others.len() < MOST_OTHERS {
            self.others.push(Other { face, since: at, last_seen: at, company });
        }
    }
}

impl Other {
    fn is_bystander(&self) -> bool {
        self.company >= SURE_COMPANY
    }

    /// Someone who was seen beside the student never does: an empty seat is better than the wrong person's flags.
    fn takes_empty_seat(&self, home: Square, left_at: Duration) -> bool {
        let reach = if self.since < left_at + SETTLING { 1.2 } else { 0.5 };
        let is_behind = home.growth_to(self.face) < FARTHER_BACK && home.distance_to(self.face) > reach;
        let wait = if is_behind { SETTLING_BEHIND } else { SETTLING };
        !self.is_bystander() && self.last_seen.saturating_sub(self.since) >= wait
    }
}
