//! Small stories from students' homes. Each picture's name says for how many seconds it is shown.

use anyhow::Context;
use rapt_camera::Webcam;
use rapt_engagement::{Attention, Classifier, FlagChange, FlagKind, Reading};

use crate::data::{self, Data};
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::{Film, RATES, Sitting};

/// The folder, what is right, the reading in which it must end, and the one flag that it may raise.
const STORIES: [(&str, &str, Attention, Option<FlagKind>); 3] = [
    ("leans-back", "Leans far back: `screen`, and no flag", Attention::Screen, None),
    ("laptop-moved", "Moves the laptop: `screen` again, and no flag", Attention::Screen, None),
    ("poster", "Leaves a poster behind: `absent`", Attention::Absent, Some(FlagKind::NotInView)),
];
/// Seconds at the end of a story.
const ENDING: usize = 40;

pub fn figures(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let cases = Vec::from_iter(RATES.iter().flat_map(|rate| STORIES.iter().map(move |story| (story, rate))));
    lab.map(&cases, |engine, &(&(folder, name, ending, allowed), &(rate, column))| {
        let (mut sitting, mut readings) = (Sitting::new(engine, Classifier::built_in(), rate), Vec::new());
        for path in data.list(format!("homes/{folder}"))? {
            let seconds = path.to_str().and_then(|path| path.strip_suffix("s.jpg")?.rsplit('-').next()?.parse().ok());
            let seconds = seconds.with_context(|| format!("{} is not named like 1-for-10s.jpg", path.display()))?;
            readings.extend(sitting.show(&Film::new(data::photo(&path)?, Webcam::new(0)), seconds)?);
        }
        let is_allowed = |change: &FlagChange| matches!(change, FlagChange::Raised(flag) if Some(flag.kind) == allowed);
        let is_right = |reading: &Reading| reading.attention == ending && sitting.changes.iter().all(is_allowed);
        Ok(Figure::share(name, readings.iter().rev().take(ENDING * rate as usize).map(is_right))
            .at_least(95.0)
            .under(column))
    })
}
