//! A student's page: it sends frames at the server's pace and crop, and keeps the ticket.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rapt_protocol::{FrameHeader, FromStudent, Identity, Status, ToStudent, View};
use tokio::time::{Instant, sleep_until};

use crate::{Api, Error, Film, Result, Socket};

#[derive(Debug, Default, Clone)]
pub struct Tally {
    pub bytes_sent: usize,
    /// From sending a frame to its reading, for each frame analysed.
    pub latencies: Vec<Duration>,
    pub dropped: usize,
    pub errors: usize,
}

pub struct Student {
    pub socket: Socket,
    pub ticket: Option<String>,
    pub status: Option<Status>,
    pub tally: Tally,
    pub fps: f32,
    /// How far into the film this student starts, and how far their clock is from the others'.
    pub offset: Duration,
    view: View,
    /// None while the camera is off.
    film: Option<Arc<Film>>,
    opened: Instant,
    next_frame: Instant,
    frames: u32,
    last_picture: Option<usize>,
    unanswered: HashMap<u32, Instant>,
}

impl Student {
    /// Opens the socket and says hello.
    pub async fn connect(api: &Api, identity: &Identity, ticket: Option<String>) -> Result<Self> {
        let mut socket = Socket::open(api, "/api/student/socket").await?;
        socket.say(FromStudent::Hello { secret: identity.secret.clone(), ticket: ticket.clone() }).await?;
        Ok(Self {
            socket,
            ticket,
            status: None,
            tally: Tally::default(),
            fps: 1.0,
            offset: Duration::ZERO,
            view: View::WHOLE,
            film: None,
            opened: Instant::now(),
            next_frame: Instant::now(),
            frames: 0,
            last_picture: None,
            unanswered: HashMap::new(),
        })
    }

    /// Waits for a lesson, and consents.
    pub async fn take_seat(&mut self) -> Result<()> {
        while !matches!(self.hear().await?, ToStudent::Pace { .. }) {}
        self.socket.say(FromStudent::Consent { version: None, mode: None, totals_only: None }).await
    }

    /// Puts a film before the camera, or with None turns the camera off.
    pub async fn show(&mut self, film: Option<Arc<Film>>) -> Result<()> {
        if film.is_some() != self.film.is_some() {
            self.socket.say(FromStudent::Camera { on: film.is_some() }).await?;
            self.next_frame = Instant::now();
        }
        self.film = film;
        Ok(())
    }

    /// Sends frames until `deadline`.
    pub async fn run_until(&mut self, deadline: Instant) -> Result<()> {
        while let Ok(heard) = tokio::time::timeout_at(deadline, self.hear()).await {
            heard?;
        }
        Ok(())
    }

    /// Sends frames until the server says something. Its `closed` is an error. Safe to cancel.
    pub async fn hear(&mut self) -> Result<ToStudent> {
        let message = loop {
            tokio::select! {
                biased;
                message = self.socket.hear() => break message?,
                () = sleep_until(self.next_frame), if self.film.is_some() => self.send_frame().await?,
            }
        };
        let mut answered = |frame: Option<u32>| self.unanswered.remove(&frame?);
        match &message {
            ToStudent::Ticket { ticket } => self.ticket = Some(ticket.clone()),
            ToStudent::Pace { fps, view } => (self.fps, self.view) = (*fps, *view),
            ToStudent::Reading { frame, status } => {
                self.tally.latencies.extend(answered(*frame).map(|sent| sent.elapsed()));
                self.status = Some(status.clone());
            }
            ToStudent::Dropped { frame } => self.tally.dropped += answered(Some(*frame)).iter().count(),
            ToStudent::Error { frame, .. } => {
                answered(*frame);
                self.tally.errors += 1;
            }
            ToStudent::Closed { reason, message } => return Err(Error::Closed(*reason, message.clone())),
            _ => {}
        }
        Ok(message)
    }

    async fn send_frame(&mut self) -> Result<()> {
        let Some(film) = &self.film else { return Ok(()) };
        let (clock, period) = (self.offset + self.opened.elapsed(), Duration::from_secs_f32(self.fps.recip()));
        // A frame that is late is not made up for with a burst.
        self.next_frame = (self.next_frame + period).max(Instant::now() + period / 2);
        let picture = *self.last_picture.insert(film.index_at(clock, self.last_picture));
        let (region, camera, image) = &*film.frame(picture, self.view);
        self.frames += 1;
        let captured_ms = clock.as_secs_f64() * 1000.0;
        let message = FrameHeader { number: self.frames, captured_ms, region: *region, camera: *camera }.encode(image);
        self.tally.bytes_sent += message.len();
        self.unanswered.insert(self.frames, Instant::now());
        self.socket.send_bytes(message).await
    }
}
