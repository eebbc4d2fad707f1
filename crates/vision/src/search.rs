//! Where and how the detector looks when a plain look finds nobody.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::Error;
use crate::detector::{Detection, Detector};
use crate::light::Levels;
use crate::picture::Picture;
use crate::square::Square;

/// An upright face scores more. One that lies on its side or upside down can be found too, but less surely.
const SURE: f32 = 0.8;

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
}

pub(crate) const FURTHER_LOOKS: [Look; 6] =
    [Look::Closer, Look::IntoShadows, Look::Wider, Look::Turned(FRAC_PI_2), Look::Turned(-FRAC_PI_2), Look::Turned(PI)];

impl Look {
    /// The faces that this look finds, the likeliest to be the student first: large, central and sure.
    pub fn take(self, detector: &mut Detector, picture: &Picture, upright: f32) -> Result<Vec<Detection>, Error> {
        let whole = Square { centre: picture.centre(), side: picture.extent.max_element(), angle: upright };
        let area = match self {
            Self::Plain | Self::IntoShadows => whole,
            Self::Closer => whole.scaled(0.55),
            Self::Wider => whole.scaled(1.6),
            Self::Turned(angle) => Square { angle: upright + angle, ..whole },
        };
        let exposure = match self {
            Self::IntoShadows => Levels::within(picture, whole.scaled(0.4)).exposure_for_shadows(),
            Self::Closer => Levels::within(picture, area).exposure(),
            _ => Levels::overall(picture).exposure(),
        };
        let mut found = detector.detect(picture, area, exposure)?;
        let prominence = |it: &Detection| it.face.side * it.score * (1.0 - whole.distance_to(it.face)).powi(2);
        found.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
        Ok(found)
    }
}

/// Looks every way until it is sure. Returns every look's faces, those of the surest look first.
pub(crate) fn thoroughly(
    detector: &mut Detector,
    picture: &Picture,
    upright: f32,
) -> Result<Vec<Vec<Detection>>, Error> {
    let mut looks = Vec::new();
    for look in std::iter::once(Look::Plain).chain(FURTHER_LOOKS) {
        let found = look.take(detector, picture, upright)?;
        let Some(&Detection { score, .. }) = found.first() else { continue };
        // Most pictures are upright, so a turned look has to be clearly better.
        looks.push((score - if matches!(look, Look::Turned(_)) { 0.1 } else { 0.0 }, found));
        if score >= SURE {
            break;
        }
    }
    looks.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(looks.into_iter().map(|(_, found)| found).collect())
}
