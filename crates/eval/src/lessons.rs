//! Whole stories, played for every person at 4 and at 1 frames a second: who is flagged, when, and who is not.

mod cast;
mod stories;

use rapt_camera::Covering;
use rapt_engagement::{Classifier, FlagChange, FlagKind};

use self::cast::{Cast, Shot};
use self::stories::{CHANGE, RETURN, STORIES, Story, Verdict};
use crate::data::Data;
use crate::examples::Folds;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sitting::Sitting;

struct Played {
    /// Each flag's kind, whether it was raised or cleared, and the second.
    changes: Vec<(FlagKind, bool, f64)>,
    scored_share: f64,
}

impl Played {
    fn of(sitting: &Sitting) -> Self {
        let changes = sitting.changes.iter().map(|change| match change {
            FlagChange::Raised(flag) => (flag.kind, true, flag.raised_at.as_secs_f64()),
            FlagChange::Cleared { flag, at } => (flag.kind, false, at.as_secs_f64()),
        });
        Self { changes: changes.collect(), scored_share: sitting.scored_share() }
    }

    /// Seconds until the one red flag came and until it went, if that is all that happened.
    fn delays(&self) -> Option<[f64; 2]> {
        let [(FlagKind::LowEngagement, true, raised), (_, false, cleared)] = self.changes[..] else { return None };
        Some([raised - f64::from(CHANGE), cleared - f64::from(RETURN)])
    }

    fn is_right(&self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::NoFlag => self.changes.is_empty() && self.scored_share >= 0.9,
            Verdict::RedThenClear => {
                self.delays().is_some_and(|delays| delays.iter().all(|delay| (0.0..=25.0).contains(delay)))
            }
            Verdict::NotInView => matches!(self.changes[..], [(FlagKind::NotInView, true, _)]),
        }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let close = |(a, b): (&(FlagKind, bool, f64), &(FlagKind, bool, f64))| {
            (a.0, a.1) == (b.0, b.1) && (a.2 - b.2).abs() <= 2.0
        };
        self.changes.len() == other.changes.len() && self.changes.iter().zip(&other.changes).all(close)
    }
}

pub fn stories(lab: &mut Lab, data: &Data, folds: &Folds) -> anyhow::Result<Vec<Figure>> {
    let places = Vec::from_iter(0..data.series.len() + data.sitters.len());
    let played = lab.map(&places, |engine, &place| {
        let cast = Cast::new(engine, data, place)?;
        let mut played = Vec::new();
        for story in STORIES.iter().filter(|story| cast.turns_head() || !story.needs_poses) {
            let mut play = |rate| {
                let mut sitting = Sitting::new(engine, folds.unseen(cast.person), rate);
                (story.play)(&mut sitting, &cast).map(|()| Played::of(&sitting))
            };
            let both = [play(4)?, play(1)?];
            if !both.iter().all(|played| played.is_right(story.verdict)) {
                eprintln!("Wrong for person {}: {}", cast.person, story.name);
            }
            played.push((story, both));
        }
        Ok(played)
    })?;
    let played: Vec<(&Story, [Played; 2])> = played.into_iter().flatten().collect();

    let mut figures = Vec::new();
    for (verdict, name) in [
        (Verdict::NoFlag, "Attentive stories raise no flag"),
        (Verdict::RedThenClear, "Turning away and falling asleep are flagged and cleared"),
        (Verdict::NotInView, "An empty chair and a covered camera raise only `not_in_view`"),
    ] {
        let own = played.iter().filter(|(story, _)| story.verdict == verdict).flat_map(|(_, both)| both);
        figures.push(Figure::share(name, own.map(|played| played.is_right(verdict))).at_least(100.0));
    }
    let red = played.iter().filter(|(story, _)| story.verdict == Verdict::RedThenClear);
    let delays: Vec<[f64; 2]> = red.flat_map(|(_, both)| both).filter_map(Played::delays).collect();
    for (which, name) in ["Longest wait for a red flag", "Longest wait for it to clear"].into_iter().enumerate() {
        figures.push(
            Figure::seconds(name, delays.iter().map(|delays| delays[which]).fold(f64::NAN, f64::max), delays.len())
                .at_most(25.0),
        );
    }
    let agreement = played.iter().map(|(_, [fast, slow])| fast.agrees_with(slow));
    figures.push(Figure::share("The same flags, within 2 s, at 1 and at 4 frames a second", agreement).at_least(100.0));
    Ok(figures)
}

/// A calm face that changes in some other way and stays so, for longer than a frown needs.
pub fn calm_brows(lab: &mut Lab, data: &Data) -> anyhow::Result<Vec<Figure>> {
    let poses = [(-15, 0), (-15, 15), (0, -15), (15, 0), (15, -15)].map(|(tilt, pan)| Shot::Turned(tilt, pan));
    let of_series = [&poses[..], &Covering::ALL.map(Shot::Wearing)].concat();
    let raised = lab.map(&Vec::from_iter(0..data.series.len() + data.sitters.len()), |engine, &place| {
        let cast = Cast::new(engine, data, place)?;
        let shots = if cast.turns_head() { &of_series[..] } else { &[Shot::Dim, Shot::SideLit, Shot::Smiling] };
        let play = |&shot: &Shot| {
            let mut sitting = Sitting::new(engine, Classifier::built_in(), 1);
            stories::act(&mut sitting, &cast, &[(Shot::Ahead, 10), (shot, 35)])?;
            Ok(Played::of(&sitting).changes.iter().any(|(kind, ..)| *kind == FlagKind::Expression))
        };
        shots.iter().map(play).collect::<anyhow::Result<Vec<_>>>()
    })?;
    Ok(vec![Figure::share("A calm face that changes is amber", raised.concat()).lower_is_better()])
}

pub fn hours(lab: &mut Lab, data: &Data, folds: &Folds, hours: usize) -> anyhow::Result<Vec<Figure>> {
    let long = lab.map(&Vec::from_iter(0..hours), |engine, &hour| {
        // Everyone's first series comes before anyone's second.
        let cast = Cast::new(engine, data, (2 * hour + 2 * hour / data.series.len() % 2) % data.series.len())?;
        let mut sitting = Sitting::new(engine, folds.unseen(cast.person), 4);
        stories::an_attentive_hour(&mut sitting, &cast, hour as u64).map(|()| Played::of(&sitting))
    })?;
    let raised = long.iter().flat_map(|played| &played.changes).filter(|(_, raised, _)| *raised).count();
    let least_scored = long.iter().map(|played| played.scored_share).fold(f64::NAN, f64::min);
    Ok(vec![
        Figure::per_hour("False flags a student-hour", raised, hours).at_most(0.09),
        Figure::percent("Least time scored in such an hour", least_scored, hours).at_least(90.0),
    ])
}
