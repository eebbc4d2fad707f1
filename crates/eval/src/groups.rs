//! Whether single pictures are read alike in every group and at every age.

use std::collections::BTreeMap;
use std::path::Path;

use rapt_engagement::{Classifier, Reading, Settings};

use crate::data::Data;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::read_file;
use crate::stills::{AS_FILES, DIM_FILES, DIM_UPLOADED, UPLOADED, is_closed, read_all, scores_low};

/// Eyes count as open where the peer's blink is under this.
const OPEN: f32 = 0.35;

/// The faces that were kept out of the eye network's training.
pub fn held_out(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let faces = data.held_out_faces()?;
    let readings = lab.map(&faces, |engine, (_, jpeg)| {
        Ok(Reading::of_still(&read_file(engine, jpeg)?, &Classifier::built_in(), &Settings::default()))
    })?;
    let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ((face, _), reading) in faces.iter().zip(&readings) {
        let youngest = face.age.split('-').next().and_then(|age| age.parse().ok()).unwrap_or(u8::MAX - 1);
        for row in [(youngest, format!("Aged {}", face.age)), (u8::MAX, face.group.clone())] {
            rows.entry(row).or_default().push((face.peer_blink.is_some_and(|blink| blink < OPEN), reading));
        }
    }
    let figures = rows.iter().flat_map(|((_, name), faces)| {
        let found = faces.iter().map(|(_, reading)| reading.attention.is_scored());
        let closed = faces.iter().filter(|(is_open, _)| *is_open).map(|(_, reading)| is_closed(reading));
        [
            Figure::share(name, found).at_least(98.0).under("Face found"),
            Figure::share(name, closed).at_most(1.0).under("Open eyes read shut"),
        ]
    });
    Ok(figures.collect())
}

/// A small sample that is balanced over the groups, in good light and in dim.
pub fn balanced(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (way, read) in [AS_FILES, UPLOADED, DIM_FILES, DIM_UPLOADED] {
        let (mut found, mut closed, mut low) = (Vec::new(), Vec::new(), Vec::new());
        for folder in data.list("fairface")? {
            let group = folder.file_name().unwrap_or_default();
            let readings = read_all(lab, &data.list(Path::new("fairface").join(group))?, read)?;
            found.push(Vec::from_iter(readings.iter().map(|reading| reading.attention.is_scored())));
            let scored = || readings.iter().filter(|reading| reading.attention.is_scored());
            closed.push(Vec::from_iter(scored().map(is_closed)));
            low.push(Vec::from_iter(scored().map(scores_low)));
        }
        let worst = found.into_iter().max_by_key(|group| group.iter().filter(|&&is_found| !is_found).count());
        figures
            .push(Figure::share("Face found, in the worst group", worst.unwrap_or_default()).at_least(95.0).under(way));
        for (what, groups) in [("Reads `eyes_closed`", closed), ("Scores under 3", low)] {
            figures.push(Figure::share(what, groups.concat()).lower_is_better().under(way));
            figures.push(Figure::p_value(format!("{what} alike in all groups (p-value)"), &groups).under(way));
        }
    }
    Ok(figures)
}
