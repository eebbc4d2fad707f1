//! Action units: a smile against the same person's neutral portrait, and shut eyes against open ones.

use rapt_camera::Webcam;
use rapt_engagement::ActionUnit::{self, Au6, Au12, Au15, Au25, Au45};
use rapt_engagement::{ActionUnits, Face, Reading};

use crate::data::{self, Data};
use crate::examples::Folds;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::{Film, Sitting};
use crate::stills::{AS_FILES, Reader, UPLOADED};

pub fn figures(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (way, read) in [AS_FILES, UPLOADED] {
        figures.extend([smiles(lab, data, read)?.under(way), blinks(lab, data, read)?.under(way)]);
    }
    figures.extend(streams(lab, data, folds)?);
    Ok(figures)
}

fn smiles(lab: &mut Lab, data: &Data, read: Reader) -> anyhow::Result<Figure> {
    let is_higher = lab.map(&data.sitters, |engine, sitter| {
        let (neutral, smiling) = (read(engine, &sitter.neutral)?, read(engine, &sitter.smiling)?);
        let units = neutral.face().zip(smiling.face()).and_then(|(rest, face)| ActionUnits::between(rest, face));
        Ok(units.is_some_and(|units| units.intensity(Au12) > 0.0))
    })?;
    Ok(Figure::share("AU12 is higher when smiling", is_higher).at_least(95.0))
}

/// There is one picture of each person, so an average face stands in for the baseline. A face that is not found has no AU45.
fn blinks(lab: &mut Lab, data: &Data, read: Reader) -> anyhow::Result<Figure> {
    let mut intensities = |folder| {
        lab.map(&data.list(folder)?, |engine, path| {
            let against_average =
                |face: &Face| ActionUnits::between(&Face { shape: face.shape, ..Face::AVERAGE }, face);
            Ok(read(engine, path)?.face().and_then(against_average).map_or(0.0, |units| units.intensity(Au45)))
        })
    };
    let (shut, open) = (intensities("eyes/closed")?, intensities("eyes/presumed-open")?);
    let pairs = shut.iter().flat_map(|shut| open.iter().map(move |open| (shut, open)));
    let in_order: f64 = pairs.map(|(shut, open)| if shut == open { 0.5 } else { f64::from(shut > open) }).sum();
    let area = in_order / (shut.len() * open.len()) as f64;
    Ok(Figure::percent("AU45 tells shut eyes from open (AUC)", area, shut.len() + open.len()).at_least(95.0))
}

/// Through a tracker, which learns the resting shape by itself.
fn streams(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let units = |readings: Vec<Reading>| readings.last()?.expression?.action_units;
    let read = lab.map(&data.sitters, |engine, sitter| {
        let mut sitting = Sitting::new(engine, folds.unseen(sitter.person), 1);
        let mut show = |path, seconds| {
            let film = Film::new(data::photo(path)?, Webcam::new(sitter.person as u64));
            anyhow::Ok(units(sitting.show(&film, seconds)?))
        };
        Ok([show(&sitter.neutral, 10)?, show(&sitter.smiling, 2)?])
    })?;
    let shows = |which: usize, unit: ActionUnit| {
        read.iter().map(move |read| read[which].is_some_and(|units| units.is_present(unit)))
    };
    let any_at_rest =
        read.iter().map(|read| read[0].is_none_or(|units| ActionUnit::ALL.iter().any(|&unit| units.is_present(unit))));
    Ok(vec![
        Figure::share("A smile shows AU12, in a stream", shows(1, Au12)),
        Figure::share("A smile shows AU6, in a stream", shows(1, Au6)),
        Figure::share("A smile shows AU25, in a stream", shows(1, Au25)),
        Figure::share("A smile shows AU15, in a stream", shows(1, Au15)).lower_is_better(),
        Figure::share("A neutral face shows any unit, in a stream", any_at_rest).lower_is_better(),
    ])
}
