//! The simulated students: their names, their habits, and how they answer the teacher.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rapt_camera::{Act, Actor};
use rapt_client::{Api, Error, Film, Student};
use rapt_engagement::Activity;
use rapt_protocol::classroom::Feeling;
use rapt_protocol::{Class, CloseReason, FromStudent, Identity, ToStudent};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout_at};

/// What a student does, for how many seconds, over and over. None is the camera off.
type Habit = &'static [(Option<Act>, u64)];

const WATCH: Option<Act> = Some(Act::Watching);
const AWAY: Option<Act> = Some(Act::LookingAway);
const WRITE: Option<Act> = Some(Act::Writing);
const HABITS: [Habit; 12] = [
    &[(WATCH, 60)],
    &[(WATCH, 20), (WRITE, 25)],
    &[(WATCH, 3), (AWAY, 70), (WATCH, 60)],
    &[(WATCH, 35), (AWAY, 3)],
    &[(WATCH, 50), (WRITE, 12)],
    &[(WATCH, 12), (Some(Act::Asleep), 60), (WATCH, 120)],
    &[(WATCH, 60)],
    &[(None, 100), (WATCH, 140)],
    &[(WATCH, 8), (WRITE, 90), (WATCH, 30)],
    &[(WATCH, 6), (Some(Act::Gone), 80), (WATCH, 150)],
    &[(WATCH, 90), (AWAY, 40), (WATCH, 60)],
    &[(WATCH, 120), (Some(Act::Covered), 20)],
];
const ACTORS: u64 = 2;

const GIVEN_NAMES: &str = "Amara Ben Chloé Dev Elif Farid Grace Hiro Imani Jonas Kaia Luis Mei Noah Olga Priya Quinn \
                           Rosa Sami Tariq Uma Viktor Wen Ximena Yusuf Zoë";
const FAMILY_NAMES: &str = "Okafor Lindqvist Martin Patel Yılmaz Haddad Mensah Tanaka Brooks Weber Nowak García Chen \
                            Murphy Costa Nguyen Adeyemi";

const ASKS_FOR_HELP: usize = 4;

type Scenes = Vec<(Option<Arc<Film>>, Duration)>;

pub(super) async fn enrol(api: &Api, class: &Class, count: usize) -> Result<Vec<Identity>> {
    let mut identities = Vec::new();
    for (given, family) in GIVEN_NAMES.split(' ').cycle().zip(FAMILY_NAMES.split(' ').cycle()).take(count) {
        identities.push(api.join(class, &format!("{given} {family}")).await?);
    }
    Ok(identities)
}

pub(super) fn start(api: &Api, identities: &[Identity], tasks: &mut JoinSet<()>) {
    let mut films = HashMap::new();
    for (number, identity) in identities.iter().enumerate() {
        let (round, habit) = (number / HABITS.len(), HABITS[number % HABITS.len()]);
        let seed = (number + round) as u64 % ACTORS;
        let mut film = |act| films.entry((seed, act)).or_insert_with(|| Film::of_actor(Actor::new(seed), act)).clone();
        let mut scenes: Scenes =
            habit.iter().map(|&(act, seconds)| (act.map(&mut film), Duration::from_secs(seconds))).collect();
        // Those who share a habit do not act in step.
        scenes[0].1 += Duration::from_secs(round as u64 * 37 % 120);
        tasks.spawn(attend(api.clone(), identity.clone(), scenes, number == ASKS_FOR_HELP));
    }
}

pub(super) fn any_feeling(random: &mut fastrand::Rng) -> Feeling {
    match random.u8(..10) {
        0..6 => Feeling::Satisfied,
        6..9 => Feeling::Confused,
        _ => Feeling::Bored,
    }
}

/// Comes to every lesson of the class, until erased.
async fn attend(api: Api, identity: Identity, scenes: Scenes, wants_help: bool) {
    loop {
        sleep(Duration::from_millis(fastrand::u64(..300))).await;
        if let Err(Error::Closed(CloseReason::UnknownStudent, _)) = sit(&api, &identity, &scenes, wants_help).await {
            return;
        }
    }
}

async fn sit(api: &Api, identity: &Identity, scenes: &Scenes, wants_help: bool) -> rapt_client::Result<()> {
    let (mut student, mut random) = (Student::connect(api, identity, None).await?, fastrand::Rng::new());
    student.offset = Duration::from_millis(random.u64(..12_000));
    student.take_seat().await?;
    student.socket.say(FromStudent::Help { wanted: wants_help }).await?;
    if random.bool() {
        student.socket.say(FromStudent::CheckIn { feeling: any_feeling(&mut random) }).await?;
    }
    let mut on_break = false;
    for (film, length) in scenes.iter().cycle() {
        let end = Instant::now() + *length;
        student.show(film.clone().filter(|_| !on_break)).await?;
        while let Ok(heard) = timeout_at(end, student.hear()).await {
            match heard? {
                ToStudent::CheckInAsked => {
                    student.socket.say(FromStudent::CheckIn { feeling: any_feeling(&mut random) }).await?;
                }
                ToStudent::Settings { settings } => {
                    on_break = settings.activity == Activity::Break;
                    student.show(None).await?;
                    student.socket.say(FromStudent::Consent { version: None, mode: None, totals_only: None }).await?;
                    student.show(film.clone().filter(|_| !on_break)).await?;
                }
                ToStudent::Nudge { .. } if random.bool() => break,
                _ => {}
            }
        }
        student.tally = Default::default();
    }
    Ok(())
}
