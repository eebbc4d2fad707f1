//! Where and how the detector looks when a plain look finds nobody.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::Error;
use crate::detector::{Detection, Detector};
use crate::light::Levels;
use crate::picture::Picture;
use crate::square::Square;

/// The detector takes a face on its side or upside down for an upright one too, but is less sure than this.
pub(crate) const SURE: f32 = 0.86;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Look {
    Plain,
    /// For a small face in the middle.
    Closer,
    /// For a face that fills the picture.
    Wider,
    /// For a face in front of a window.
    IntoShadows,
    Turned(f32),
    Around(Square),
}

/// A head that is both lowered and turned seems to lean.
const LEAN: f32 = 0.6;

const EVERY_WAY: [Look; 9] = [
    Look::Plain,
    Look::Closer,
    Look::IntoShadows,
    Look::Wider,
    Look::Turned(FRAC_PI_2),
    Look::Turned(-FRAC_PI_2),
    Look::Turned(PI),
    Look::Turned(LEAN),
    Look::Turned(-LEAN),
];
/// A lowered head can be mistaken for one that is upside down, and this puts it right.
const WHILE_FOLLOWING: [Look; 2] = [Look::Plain, Look::Turned(PI)];
const JUST_LOST: [Look; 4] = [Look::Plain, Look::Wider, Look::Turned(LEAN), Look::Turned(-LEAN)];

/// How hard to look.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Search {
    EveryWay,
    WhileFollowing,
    JustLost,
    Plain,
    /// Where the student was, in case they are small there, or have leant back.
    Near(Square),
    /// A plain look and one of the others, which take turns by this number.
    InTurn(usize),
}

impl Search {
    fn looks(self) -> Vec<Look> {
        match self {
            Self::EveryWay => EVERY_WAY.into(),
            Self::WhileFollowing => WHILE_FOLLOWING.into(),
            Self::JustLost => JUST_LOST.into(),
            Self::Plain => vec![Look::Plain],
            Self::Near(home) => vec![Look::Plain, Look::Around(home), Look::Around(home.scaled(0.45))],
            Self::InTurn(turn) => vec![Look::Plain, EVERY_WAY[1 + turn % (EVERY_WAY.len() - 1)]],
        }
    }
}

impl Look {
    /// The faces that this look finds, the likeliest to be the student first: large, central and sure.
    pub fn take(self, detector: &mut Detector, picture: &Picture, upright: f32) -> Result<Vec<Detection>, Error> {
        let whole = Square { centre: picture.centre(), side: picture.extent.max_element(), angle: upright };
        let area = match self {
            Self::Plain | Self::IntoShadows => whole,
            Self::Closer => whole.scaled(0.55),
            Self::Wider => whole.scaled(1.6),
            Self::Around(face) => face.scaled(2.5),
            Self::Turned(angle) => Square { angle: upright + angle, ..whole },
        };
        let exposure = match self {
            Self::IntoShadows => Levels::within(picture, whole.scaled(0.4)).exposure_for_shadows(),
            Self::Closer | Self::Around(_) => Levels::within(picture, area).exposure(),
            _ => Levels::overall(picture).exposure(),
        };
        let mut found = detector.detect(picture, area, exposure)?;
        let prominence = |it: &Detection| it.face.side * it.score * (1.0 - whole.distance_to(it.face)).powi(2);
        found.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
        Ok(found)
    }
}

/// Takes the looks in turn until it is sure. Returns each look's faces, those of the surest look first.
pub(crate) fn search(
    how: Search,
    detector: &mut Detector,
    picture: &Picture,
    upright: f32,
) -> Result<Vec<Vec<Detection>>, Error> {
    let mut looks = Vec::new();
    for look in how.looks() {
        let found = look.take(detector, picture, upright)?;
        let Some(&Detection { score, face, .. }) = found.first() else { continue };
        let (turn, doubt) = match look {
            Look::Turned(angle) if angle.abs() == LEAN => (angle, 0.1),
            // Most pictures are upright, so a turned look has to be clearly better.
            Look::Turned(angle) => (angle, 0.06),
            _ => (0.0, 0.0),
        };
        let is_askew = Square { angle: upright + turn, ..face }.turn_to(face).abs() > LEAN;
        looks.push((score - doubt - if is_askew { 0.1 } else { 0.0 }, found));
        if score >= SURE && !is_askew {
            break;
        }
    }
    looks.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(looks.into_iter().map(|(_, found)| found).collect())
}
