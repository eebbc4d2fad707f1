//! Stories made of real video: 8 s of a clip's first `screen` stretch, and then 70 s of one labelled stretch.

use std::time::Duration;

use image::RgbImage;
use rapt_engagement::{Attention, Classifier, FlagChange, FlagKind, Reading, Settings};
use rapt_vision::Engine;

use crate::data::{Data, Label, Stretch};
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::{Film, RATES, Sitting, read_file};
use crate::stills::scores_low;

const LEAD: u32 = 8;
const LENGTH: u32 = 70;

struct Played {
    label: Label,
    /// Each flag that was raised, and how many seconds into the stretch.
    flags: Vec<(FlagKind, f64)>,
    /// Of the frames after the stretch's first two seconds.
    read: Vec<Attention>,
}

impl Played {
    fn raises(&self, kind: FlagKind, within: f64) -> bool {
        self.flags.iter().any(|&(raised, after)| raised == kind && (0.0..=within).contains(&after))
    }

    fn share(&self, attention: Attention) -> f64 {
        self.read.iter().filter(|&&read| read == attention).count() as f64 / self.read.len() as f64
    }
}

#[derive(Default)]
struct Clip {
    stories: [Vec<Played>; RATES.len()],
    /// For each second of `screen`, whether its frame scores low when it is read alone.
    low_stills: Vec<bool>,
}

pub fn figures(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let stretches = data.stretches()?;
    let clips = Vec::from_iter(stretches.chunk_by(|a, b| a.clip == b.clip));
    let clips = lab.map(&clips, |engine, stretches| play(engine, data, stretches))?;
    let mut figures = Vec::new();
    for (index, (_, column)) in RATES.into_iter().enumerate() {
        let stories = Vec::from_iter(clips.iter().flat_map(|clip| &clip.stories[index]));
        figures.extend(of_stories(&stories).map(|figure| figure.under(column)));
    }
    let stills = clips.iter().map(|clip| &clip.low_stills);
    let worst = stills.clone().filter(|stills| stills.len() >= 30);
    let share = |stills: &Vec<bool>| stills.iter().filter(|&&is_low| is_low).count() as f64 / stills.len() as f64;
    let (count, worst) =
        worst.map(|stills| (stills.len(), share(stills))).fold((0, f64::NAN), |a, b| if a.1 >= b.1 { a } else { b });
    figures.push(
        Figure::share("A `screen` frame, read alone, scores under 3", stills.flatten().copied()).lower_is_better(),
    );
    figures.push(Figure::percent("The same, in the worst clip of 30 s or more", worst, count).lower_is_better());
    Ok(figures)
}

fn of_stories(stories: &[&Played]) -> [Figure; 10] {
    let of = |label: Label| stories.iter().filter(move |story| story.label == label);
    let is_red = |story: &&Played| story.raises(FlagKind::LowEngagement, 30.0);
    let is_flagged = |story: &&Played| !story.flags.is_empty();
    let reads_screen = |label| of(label).flat_map(|story| &story.read).map(|&read| read == Attention::Screen);
    let least_shut = of(Label::EyesClosed).map(|story| story.share(Attention::EyesClosed)).fold(f64::NAN, f64::min);
    let nods = of(Label::NoddedOff).map(|story| FlagKind::ALL.iter().any(|&kind| story.raises(kind, 60.0)));
    let frowns = |kind, within| of(Label::Frowning).map(move |story| story.raises(kind, within));
    [
        Figure::share("`eyes_closed` is red within 30 s", of(Label::EyesClosed).map(is_red)).at_least(100.0),
        Figure::percent("Its frames read so, in the worst story", least_shut, of(Label::EyesClosed).count())
            .at_least(90.0),
        Figure::share("`wandering` is red within 30 s", of(Label::Wandering).map(is_red)).at_least(85.0),
        Figure::share("`nodded_off` has a flag within 60 s", nods).at_least(100.0),
        Figure::share("`frowning` is amber within 45 s", frowns(FlagKind::Expression, 45.0)).at_least(60.0),
        Figure::share("`frowning` is ever red", frowns(FlagKind::LowEngagement, LENGTH.into())).at_most(0.0),
        Figure::share("`frowning` frames read `screen`", reads_screen(Label::Frowning)),
        Figure::share("`screen` has any flag", of(Label::Screen).map(is_flagged)).at_most(0.0),
        Figure::share("`paper` has any flag", of(Label::Paper).map(is_flagged)).at_most(0.0),
        Figure::share("`screen` frames read `screen`", reads_screen(Label::Screen)).at_least(96.0),
    ]
}

fn play(engine: &mut Engine, data: &Data, stretches: &[Stretch]) -> anyhow::Result<Clip> {
    let mut clip = Clip::default();
    let Some(first) = stretches.iter().find(|stretch| stretch.label == Label::Screen) else { return Ok(clip) };
    let frames = data.video(&first.clip)?;
    let film = |stretch: &Stretch, start: u32| {
        let pictures = stretch.of(&frames).iter().map(|jpeg| Ok(image::load_from_memory(jpeg)?.into_rgb8()));
        anyhow::Ok(Film::back_and_forth(
            pictures.collect::<anyhow::Result<Vec<RgbImage>>>()?,
            Duration::from_secs(start.into()),
        ))
    };
    let lead = film(first, 0)?;
    for stretch in stretches {
        let film = film(stretch, LEAD)?;
        for (stories, (rate, _)) in clip.stories.iter_mut().zip(RATES) {
            let mut sitting = Sitting::new(engine, Classifier::built_in(), rate);
            sitting.show(&lead, LEAD)?;
            sitting.show(&film, 2)?;
            let read = sitting.show(&film, LENGTH - 2)?.iter().map(|reading| reading.attention).collect();
            let flags = sitting.changes.iter().filter_map(|change| match change {
                FlagChange::Raised(flag) => Some((flag.kind, flag.raised_at.as_secs_f64() - f64::from(LEAD))),
                FlagChange::Cleared { .. } => None,
            });
            stories.push(Played { label: stretch.label, flags: flags.collect(), read });
        }
        for jpeg in stretch.of(&frames).iter().step_by(4).filter(|_| stretch.label == Label::Screen) {
            let reading = Reading::of_still(&read_file(engine, jpeg)?, &Classifier::built_in(), &Settings::default());
            clip.low_stills.push(scores_low(&reading));
        }
    }
    Ok(clip)
}
