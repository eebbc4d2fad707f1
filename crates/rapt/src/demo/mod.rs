//! `rapt demo`

mod past;
mod problems;
mod school;
mod students;
mod studies;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use rapt_client::{Api, Method};
use rapt_engagement::Mode;
use rapt_live::InProcessBus;
use rapt_protocol::SettingsLevel;
use rapt_server::{Config, Server};
use rapt_store::Store;
use rapt_vision::Models;
use serde_json::json;
use tokio::task::JoinSet;

use crate::service;

/// Short, so that scores and flags show within seconds of the start.
const WINDOW_SECONDS: u32 = 8;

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
            let server = Server::start(listener, config, store.clone(), bus, &Models::load(None)?).await?;
            let students = self.fill(&server, &api, &store).await?;
            stop.await;
            drop(students);
            server.stop().await;
            Ok(())
        })
        .await
    }

    async fn fill(&self, server: &Server, api: &Api, store: &Store) -> Result<JoinSet<()>> {
        let mode = if self.attention_only { Mode::AttentionOnly } else { Mode::Full };
        let link = server.setup_link().context("the school is not new")?.as_str();
        // The spent set-up link is a password that nobody else can know.
        let teacher = api.set_up(link, mode, link).await?;
        let class = teacher.add_class("Year 9 Science").await?;
        let identities = students::enrol(api, &class, self.students).await?;
        let lesson = teacher.start_lesson(&class, "Forces and motion").await?;
        let settings = json!({ "window_seconds": WINDOW_SECONDS, "auto_nudges": true });
        teacher.send::<SettingsLevel>(Method::PUT, &format!("/api/lessons/{}/settings", lesson.id), settings).await?;

        let mut students = JoinSet::new();
        students::start(api, &identities, &mut students);
        past::add(store, &class, &identities).await?;
        school::fill(&teacher, &class, &identities, link).await?;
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
