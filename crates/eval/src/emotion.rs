//! The emotion model on FER-2013's validation faces, and whether a sad face still raises its flag.

use rapt_camera::Webcam;
use rapt_engagement::{Classifier, Emotion, FlagChange, FlagKind};

use crate::data::{Data, FerFace};
use crate::figure::Figure;
use crate::lab::Lab;
use crate::scene;
use crate::sitting::{Film, Sitting};

const CLEARLY: u8 = 8;
const BINS: usize = 10;

pub fn figures(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let faces = data.fer_validation()?;
    let read = lab.map(&faces, |engine, face| Ok(engine.read_crop(&face.jpeg)?.likeliest()))?;
    let is_right =
        |label: fn(&FerFace) -> Emotion| faces.iter().zip(&read).map(move |(face, read)| read.0 == label(face));

    let mut gaps = [0.0; BINS];
    for (right, &(_, confidence)) in is_right(corrected).zip(&read) {
        gaps[((confidence * BINS as f64) as usize).min(BINS - 1)] += confidence - f64::from(right);
    }
    let calibration_error = gaps.iter().map(|gap| gap.abs()).sum::<f64>() / faces.len() as f64;

    let clearly =
        |emotion: Emotion| Vec::from_iter(faces.iter().filter(|face| face.votes[emotion as usize] >= CLEARLY));
    let mut seems_cross = clearly(Emotion::Neutral);
    seems_cross.retain(|face| matches!(face.original, Emotion::Sad | Emotion::Angry));
    let (sad, calm) = (flagged(lab, &clearly(Emotion::Sad))?, flagged(lab, &seems_cross)?);
    Ok(vec![
        Figure::share("Emotion right, labels corrected by the votes", is_right(corrected)).at_least(80.0),
        Figure::share("Emotion right, original labels", is_right(|face| face.original)),
        Figure::percent("Emotion, expected calibration error", calibration_error, faces.len()).lower_is_better(),
        Figure::share("Clearly sad face held for 25 s raises `expression`", sad),
        Figure::share("Face first labelled sad or angry, but clearly neutral, raises `expression`", calm)
            .lower_is_better(),
    ])
}

/// The most voted of the seven. A tie goes to the first.
fn corrected(face: &FerFace) -> Emotion {
    let most = Emotion::ALL.into_iter().rev().max_by_key(|&emotion| face.votes[emotion as usize]);
    most.filter(|&emotion| face.votes[emotion as usize] > 0).unwrap_or(face.original)
}

/// For each face that can be followed at all.
fn flagged(lab: &mut Lab, faces: &[&FerFace]) -> anyhow::Result<Vec<bool>> {
    let outcomes = lab.map(faces, |engine, face| {
        let film = Film::new(scene::seated(&image::load_from_memory(&face.jpeg)?.into_rgb8()), Webcam::new(0));
        let mut sitting = Sitting::new(engine, Classifier::built_in(), 1);
        sitting.show(&film, 25)?;
        let raised = sitting
            .changes
            .iter()
            .any(|change| matches!(change, FlagChange::Raised(flag) if flag.kind == FlagKind::Expression));
        Ok((sitting.scored_share() > 0.9).then_some(raised))
    })?;
    Ok(outcomes.into_iter().flatten().collect())
}
