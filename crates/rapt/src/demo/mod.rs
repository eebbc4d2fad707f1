//! `rapt demo`

mod problems;
mod studies;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use rapt_camera::{Act, Actor};
use rapt_client::{Api, Error, Film, Student};
use rapt_engagement::Mode;
use rapt_live::InProcessBus;
use rapt_protocol::{CloseReason, Identity};
use rapt_server::{Config, Server};
use rapt_vision::Models;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::service;

/// What a student does, for how many seconds, over and over. None is the camera off.
type Habit = &'static [(Option<Act>, u64)];

const WATCH: Option<Act> = Some(Act::Watching);
const AWAY: Option<Act> = Some(Act::LookingAway);
const WRITE: Option<Act> = Some(Act::Writing);
const HABITS: [Habit; 12] = [
    &[(WATCH, 60)],
    &[(WATCH, 20), (WRITE, 25)],
    &[(WATCH, 4), (AWAY, 70), (WATCH, 60)],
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

#[derive(Args)]
pub struct Demo {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = service::address)]
    listen: SocketAddr,
    /// How many simulated students there are
    #[arg(long, value_name = "N", default_value_t = 24)]
    students: usize,
    /// Reads nothing from facial expression
    #[arg(long)]
    attention_only: bool,
    #[command(flatten)]
    config: Config,
}

impl Demo {
    pub async fn run(self) -> Result<()> {
        let (listener, stop) = (service::listen(self.listen, "--listen")?, service::stop_signal()?);
        let api = Api::new(&format!("http://{}", listener.local_addr()?));
        service::with_throwaway_database(async |_, store| {
            let (config, bus) = (Config { demo: true, ..self.config.clone() }, Arc::new(InProcessBus::default()));
            let server = Server::start(listener, config, store, bus, &Models::load(None)?).await?;
            let students = self.fill(&server, &api).await?;
            stop.await;
            drop(students);
            server.stop().await;
            Ok(())
        })
        .await
    }

    async fn fill(&self, server: &Server, api: &Api) -> Result<JoinSet<()>> {
        let mode = if self.attention_only { Mode::AttentionOnly } else { Mode::Full };
        let link = server.setup_link().context("the school is not new")?.as_str();
        // The spent set-up link is a password that nobody else can know.
        let teacher = api.set_up(link, mode, link).await?;
        let class = teacher.add_class("Year 9 Science").await?;
        let lesson = teacher.start_lesson(&class, "Forces and motion").await?;

        let (mut students, mut films, mut identities) = (JoinSet::new(), HashMap::new(), Vec::new());
        let names = GIVEN_NAMES.split(' ').cycle().zip(FAMILY_NAMES.split(' ').cycle());
        for (number, (given, family)) in names.take(self.students).enumerate() {
            let (round, habit) = (number / HABITS.len(), HABITS[number % HABITS.len()]);
            let seed = (number + round) as u64 % ACTORS;
            let mut film =
                |act| films.entry((seed, act)).or_insert_with(|| Film::of_actor(Actor::new(seed), act)).clone();
            let mut scenes: Vec<_> =
                habit.iter().map(|&(act, seconds)| (act.map(&mut film), Duration::from_secs(seconds))).collect();
            // Those who share a habit do not act in step.
            scenes[0].1 += Duration::from_secs(round as u64 * 37 % 120);
            let identity = api.join(&class, &format!("{given} {family}")).await?;
            identities.push(identity.clone());
            students.spawn(attend(api.clone(), identity, scenes));
        }

        let tutor_token = problems::start(&teacher, &class, &lesson, &identities, &mut students).await?;

        if mode == Mode::Full {
            students.spawn(studies::start(&teacher, &class, &identities).await?);
        }

        let token = teacher.session_token().context("set-up signed nobody in")?;
        println!("Dashboard: {}lessons/{}#signin={token}", server.url(), lesson.id);
        println!("Join with your own camera: {}", class.join_url);
        println!("Token for a tutor program: {tutor_token}");
        Ok(students)
    }
}

/// Comes to every lesson of the class, until erased.
async fn attend(api: Api, identity: Identity, scenes: Vec<(Option<Arc<Film>>, Duration)>) {
    loop {
        sleep(Duration::from_millis(fastrand::u64(..1000))).await;
        let lesson = async {
            let mut student = Student::connect(&api, &identity, None).await?;
            student.offset = Duration::from_millis(fastrand::u64(..12_000));
            student.take_seat().await?;
            for (film, length) in scenes.iter().cycle() {
                student.show(film.clone()).await?;
                student.run_until(Instant::now() + *length).await?;
                student.tally = Default::default();
            }
            Ok(())
        };
        if let Err(Error::Closed(CloseReason::UnknownStudent, _)) = lesson.await {
            return;
        }
    }
}
