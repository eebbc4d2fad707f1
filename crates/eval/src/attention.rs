//! Attention in a stream, after the baseline: head poses, and eyes that move while the head stays.

use anyhow::Context;
use rapt_camera::Webcam;
use rapt_engagement::Attention::{self, EyesClosed, Paper, Screen, Wandering};
use rapt_engagement::Classifier;
use rapt_vision::Engine;

use crate::data::{self, Data, Series};
use crate::examples::{Folds, NOTES_BESIDE, SCREEN_ANGLES, TILTS, WANDERING_PANS};
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::{Film, Sitting, marks};

/// The frames of `clips/gaze-left`, counted from 0, in which the eyes are aside and ahead.
const EYES_ASIDE: std::ops::Range<usize> = 24..40;
const EYES_AHEAD: std::ops::Range<usize> = 0..22;

struct Held {
    tilt: i32,
    pan: i32,
    /// Of each frame for which the pose was held.
    read: Vec<Attention>,
}

pub fn figures(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let held: Vec<Held> =
        lab.map(&data.series, |engine, series| poses(engine, series, folds))?.into_iter().flatten().collect();
    let share = |name: &str, class: fn(&Held) -> bool, is_right: fn(Attention) -> bool| {
        Figure::share(name, held.iter().filter(|held| class(held)).map(|held| is_right(held.read[held.read.len() - 1])))
    };
    let is_down = |held: &Held| held.pan.abs() <= 15 && held.tilt <= -30;
    let ever_closed = held.iter().filter(|held| is_down(held)).map(|held| held.read.contains(&EyesClosed));
    let mut figures = vec![
        share(
            "Pan and tilt within 15° read `screen`",
            |held| held.pan.abs().max(held.tilt.abs()) <= 15,
            |read| read == Screen,
        )
        .at_least(95.0),
        share("Tilt −30° to −60° reads on task", is_down, Attention::is_on_task).at_least(95.0),
        Figure::share("Tilt −30° to −60° ever reads `eyes_closed`", ever_closed).at_most(0.0),
        share("Tilt −30° to −60° at pan 30° reads on task", |held| held.pan.abs() == 30, Attention::is_on_task),
        share("Tilt −60° reads `paper`", |held| held.pan.abs() <= 15 && held.tilt == -60, |read| read == Paper)
            .at_least(90.0),
        share("Pan 45° to 60°, at any tilt, reads `wandering`", |held| held.pan.abs() >= 45, |read| read == Wandering)
            .at_least(95.0),
    ];

    let retouched = lab.map(&data.sitters, |engine, sitter| {
        let photo = data::photo(&sitter.neutral)?;
        let (marks, webcam) = (marks(engine, &photo)?, Webcam::new(sitter.person as u64));
        let mut sitting = Sitting::new(engine, folds.unseen(sitter.person), 1);
        let [aside, down] = [marks.move_irises(&photo, 0.32), marks.lower_lids(&photo, 0.5)];
        let mut hold = |photo, seconds| {
            anyhow::Ok(sitting.show(&Film::new(photo, webcam), seconds)?[seconds as usize - 1].attention)
        };
        hold(photo, 3)?;
        Ok([hold(aside, 1)?, hold(down, 4)?])
    })?;
    figures.push(Figure::share(
        "Eyes retouched far aside, head still, read `wandering`",
        retouched.iter().map(|read| read[0] == Wandering),
    ));
    figures.push(Figure::share(
        "Lids retouched half down, head still, read on task",
        retouched.iter().map(|read| read[1].is_on_task()),
    ));
    figures.extend(lab.map(&[data], |engine, data| gaze_clip(engine, data))?.concat());
    Ok(figures)
}

fn poses(engine: &mut Engine, series: &Series, folds: &Folds) -> anyhow::Result<Vec<Held>> {
    let webcam = Webcam::new(series.person as u64);
    let ahead = Film::new(series.photo(0, 0)?, webcam);
    let mut sitting = Sitting::new(engine, folds.unseen(series.person), 4);
    sitting.show(&ahead, 3)?;
    let near = SCREEN_ANGLES.iter().flat_map(|&pan| [-60, -30, -15, 0, 15].map(|tilt| (tilt, pan)));
    let aside = WANDERING_PANS.iter().flat_map(|&pan| TILTS.map(|tilt| (tilt, pan)));
    let hold = |(tilt, pan): (i32, i32)| {
        sitting.show(&ahead, 1)?;
        // Longer than a blink wherever the lids could be taken for shut.
        let read = sitting
            .show(&Film::new(series.photo(tilt, pan)?, webcam), if pan.abs() <= 15 && tilt < 0 { 3 } else { 1 })?;
        Ok(Held { tilt, pan, read: read.iter().map(|reading| reading.attention).collect() })
    };
    near.chain(NOTES_BESIDE).chain(aside).map(hold).collect()
}

fn gaze_clip(engine: &mut Engine, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let mut sitting = Sitting::new(engine, Classifier::built_in(), 4);
    let (mut gaze, mut on_screen) = (Vec::new(), Vec::new());
    for path in data.list("clips/gaze-left")? {
        let (observation, reading) = sitting.show_picture(&data::photo(&path)?)?;
        gaze.push(f64::from(observation.face().context("the face in gaze-left was lost")?.gaze().yaw));
        on_screen.push(reading.attention == Screen);
    }
    let mean = |frames: std::ops::Range<usize>| {
        anyhow::Ok(
            gaze.get(frames.clone()).context("gaze-left is too short")?.iter().sum::<f64>() / frames.len() as f64,
        )
    };
    Ok(vec![
        Figure::degrees(
            "`gaze-left`: gaze follows eyes that move about 13°",
            mean(EYES_ASIDE)? - mean(EYES_AHEAD)?,
            EYES_ASIDE.len(),
        )
        .at_least(8.0),
        Figure::share("`gaze-left` reads `screen`", on_screen).at_least(95.0),
    ])
}
