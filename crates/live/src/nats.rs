//! The bus between servers. A server hears of a lesson only while it has a student or a dashboard in it, so its
//! traffic follows its own load and not the district's.
//!
//! | Subject | Carries | Heard by servers with |
//! |---|---|---|
//! | `rapt.all` | Whatever is not below | anything |
//! | `rapt.lesson.ID.state` | What happens in it, and tiles that are news or due | a student or a dashboard |
//! | `rapt.lesson.ID.detail` | The other tiles | a dashboard |
//! | `rapt.notices` | Tutors' signals | a subscriber beside the node itself |

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, ServerAddr, Subscriber};
use futures_util::StreamExt;
use parking_lot::Mutex;
use rapt_policy::Released;
use rapt_protocol::{LessonId, StudentId, Tile};
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

use crate::{Bus, Event, Interest};

const ALL: &str = "rapt.all";
const NOTICES: &str = "rapt.notices";
const QUEUE: usize = 16_384;
/// A little under the time after which a pipeline repeats its tile.
const TILE_DUE: Duration = Duration::from_secs(4);
/// A link that went silent is noticed after three of these.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(500);
/// After an outage the others may come back a little later, and miss the first call.
const SECOND_CALL: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Event(Event),
    /// Asks for the last tile of each student in the lesson.
    RollCall(LessonId),
}

enum Order {
    Publish(Event),
    Answer(LessonId),
    CountSubscribers,
    Flush(oneshot::Sender<()>),
}

pub struct NatsBus {
    client: Client,
    here: Here,
    wanted: watch::Sender<HashMap<LessonId, Interest>>,
    _sender: AbortOnDropHandle<()>,
}

/// This server's end of the bus.
#[derive(Clone)]
struct Here {
    events: broadcast::Sender<Event>,
    /// When it is full an order is lost, as any event may be.
    orders: mpsc::Sender<Order>,
    tiles: Arc<Mutex<HashMap<LessonId, HashMap<StudentId, Sent>>>>,
}

/// The last tile that this server published for a student.
struct Sent {
    epoch: i64,
    tile: Released<Tile>,
    as_state_at: Instant,
}

impl NatsBus {
    /// `urls` are the servers of one cluster, with commas between. The first may hold a user and password, or a token.
    pub async fn connect(urls: &str) -> Result<Self, async_nats::Error> {
        let servers = urls.split(',').map(|url| url.trim().parse()).collect::<Result<Vec<ServerAddr>, _>>()?;
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (servers[0].username().map(decoded), servers[0].password().map(decoded)) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
            (Some(token), None) => ConnectOptions::with_token(token),
            (None, _) => ConnectOptions::new(),
        };
        let (link, link_is_up) = watch::channel(true);
        let options = options.name("rapt").no_echo().ignore_discovered_servers().subscription_capacity(QUEUE);
        let options =
            options.ping_interval(PING_INTERVAL).reconnect_delay_callback(|tries| RETRY * u32::from(tries > 1));
        let options = options.event_callback(move |event| {
            note(&link, event);
            std::future::ready(())
        });
        let client = options.connect(servers).await?;
        let (orders, queue) = mpsc::channel(QUEUE);
        let here = Here { events: broadcast::Sender::new(QUEUE), orders, tiles: Arc::default() };
        let all = here.listen(client.subscribe(ALL).await?);
        client.flush().await?;
        let (wanted, changes) = watch::channel(HashMap::new());
        let sender =
            Sender { client: client.clone(), here: here.clone(), following: HashMap::new(), notices: None, _all: all };
        let _sender = AbortOnDropHandle::new(tokio::spawn(sender.run(queue, changes, link_is_up)));
        Ok(Self { client, here, wanted, _sender })
    }

    /// Waits briefly for what was published to leave.
    pub async fn flush(&self) {
        let (done, flushed) = oneshot::channel();
        let _ = self.here.orders.try_send(Order::Flush(done));
        let _ = tokio::time::timeout(Duration::from_secs(1), flushed).await;
    }
}

fn note(link: &watch::Sender<bool>, event: async_nats::Event) {
    match event {
        async_nats::Event::Connected if !*link.borrow() => {
            tracing::info!("NATS is back");
            link.send_replace(true);
        }
        async_nats::Event::Disconnected => {
            tracing::warn!("NATS is away; dashboards miss the students of other servers");
            link.send_replace(false);
        }
        async_nats::Event::ServerError(error) => tracing::warn!(%error, "NATS complained"),
        _ => {}
    }
}

impl Bus for NatsBus {
    fn publish(&self, event: Event) {
        let _ = self.here.events.send(event.clone());
        let _ = self.here.orders.try_send(Order::Publish(event));
    }

    fn subscribe(&self) -> broadcast::Receiver<Event> {
        let events = self.here.events.subscribe();
        let _ = self.here.orders.try_send(Order::CountSubscribers);
        events
    }

    fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    fn follow(&self, lessons: HashMap<LessonId, Interest>) {
        let _ = self.here.orders.try_send(Order::CountSubscribers);
        self.wanted.send_if_modified(|wanted| std::mem::replace(wanted, lessons) != *wanted);
    }
}

impl Here {
    fn listen(&self, mut subscriber: Subscriber) -> AbortOnDropHandle<()> {
        let here = self.clone();
        AbortOnDropHandle::new(tokio::spawn(async move {
            while let Some(message) = subscriber.next().await {
                match serde_json::from_slice(&message.payload) {
                    Ok(Message::Event(event)) => {
                        here.forget_erased(&event);
                        let _ = here.events.send(event);
                    }
                    Ok(Message::RollCall(lesson)) => drop(here.orders.try_send(Order::Answer(lesson))),
                    // Another version's, in a rolling upgrade. The error is not logged, as it may quote a name.
                    Err(_) => tracing::debug!("a message from NATS was not understood"),
                }
            }
        }))
    }

    fn forget_erased(&self, event: &Event) {
        if let Event::Erased(students) = event {
            for tiles in self.tiles.lock().values_mut() {
                students.iter().for_each(|student| drop(tiles.remove(student)));
            }
        }
    }

    /// Remembers the tile, and says whether servers with no dashboard need it too.
    fn is_state(&self, lesson: LessonId, epoch: i64, tile: &Released<Tile>) -> bool {
        let mut lessons = self.tiles.lock();
        let tiles = lessons.entry(lesson).or_default();
        let is_alike = |sent: &&Sent| {
            let (before, now) = (&sent.tile.status, &tile.status);
            (sent.epoch, before.presence, &before.flags) == (epoch, now.presence, &now.flags)
        };
        let recent = tiles.get(&tile.id).filter(is_alike).map(|sent| sent.as_state_at);
        let recent = recent.filter(|at| at.elapsed() < TILE_DUE);
        tiles.insert(tile.id, Sent { epoch, tile: tile.clone(), as_state_at: recent.unwrap_or_else(Instant::now) });
        recent.is_none()
    }
}

/// Everything leaves through this one task, so a repeated tile cannot overtake a newer one.
struct Sender {
    client: Client,
    here: Here,
    following: HashMap<LessonId, (Interest, AbortOnDropHandle<()>)>,
    notices: Option<AbortOnDropHandle<()>>,
    _all: AbortOnDropHandle<()>,
}

fn subject(lesson: LessonId, part: &str) -> String {
    format!("rapt.lesson.{lesson}.{part}")
}

impl Sender {
    async fn run(
        mut self,
        mut orders: mpsc::Receiver<Order>,
        mut wanted: watch::Receiver<HashMap<LessonId, Interest>>,
        mut link_is_up: watch::Receiver<bool>,
    ) {
        let mut second_call = None;
        loop {
            let again = tokio::time::sleep_until(second_call.unwrap_or_else(tokio::time::Instant::now));
            tokio::select! {
                Some(order) = orders.recv() => self.obey(order).await,
                Ok(()) = wanted.changed() => {
                    let lessons = wanted.borrow_and_update().clone();
                    self.follow(lessons).await;
                }
                Ok(()) = link_is_up.changed() => {
                    second_call = Some(tokio::time::Instant::now() + SECOND_CALL);
                    self.catch_up().await;
                }
                () = again, if second_call.is_some() => {
                    second_call = None;
                    self.catch_up().await;
                }
            }
        }
    }

    async fn obey(&mut self, order: Order) {
        match order {
            Order::Publish(event) => {
                self.here.forget_erased(&event);
                let subject = match &event {
                    Event::Tile { lesson, epoch, tile, .. } => {
                        subject(*lesson, if self.here.is_state(*lesson, *epoch, tile) { "state" } else { "detail" })
                    }
                    Event::Share { lesson, .. }
                    | Event::Action { lesson, .. }
                    | Event::WrongFlag { lesson, .. }
                    | Event::Changed { lesson, .. } => subject(*lesson, "state"),
                    Event::Signals(_) => NOTICES.to_owned(),
                    _ => ALL.to_owned(),
                };
                self.send(subject, Message::Event(event)).await;
            }
            Order::Answer(lesson) => self.repeat_tiles(lesson, "detail").await,
            Order::CountSubscribers if self.here.events.receiver_count() < 2 => self.notices = None,
            Order::CountSubscribers if self.notices.is_some() => {}
            Order::CountSubscribers => {
                self.notices = self.client.subscribe(NOTICES).await.ok().map(|subscriber| self.here.listen(subscriber));
            }
            Order::Flush(done) => {
                let _ = self.client.flush().await;
                let _ = done.send(());
            }
        }
    }

    async fn follow(&mut self, lessons: HashMap<LessonId, Interest>) {
        self.here.tiles.lock().retain(|lesson, _| lessons.contains_key(lesson));
        self.following.retain(|lesson, (interest, _)| lessons.get(lesson) == Some(interest));
        for (lesson, interest) in lessons {
            let part = match interest {
                _ if self.following.contains_key(&lesson) => continue,
                Interest::None => continue,
                Interest::Attended => "state",
                Interest::Watched => "*",
            };
            let Ok(subscriber) = self.client.subscribe(subject(lesson, part)).await else { continue };
            self.following.insert(lesson, (interest, self.here.listen(subscriber)));
            if interest == Interest::Watched {
                let _ = self.here.events.send(Event::Missed(lesson));
                self.send(ALL.to_owned(), Message::RollCall(lesson)).await;
            }
        }
    }

    /// Says again what the others missed, and asks for what this server missed.
    async fn catch_up(&self) {
        for (&lesson, (interest, _)) in &self.following {
            self.repeat_tiles(lesson, "state").await;
            self.send(subject(lesson, "detail"), Message::Event(Event::Missed(lesson))).await;
            if *interest == Interest::Watched {
                let _ = self.here.events.send(Event::Missed(lesson));
                self.send(ALL.to_owned(), Message::RollCall(lesson)).await;
            }
        }
    }

    async fn repeat_tiles(&self, lesson: LessonId, part: &str) {
        let event = |sent: &Sent| Event::Tile { lesson, epoch: sent.epoch, tile: sent.tile.clone() };
        let events: Vec<_> =
            self.here.tiles.lock().get(&lesson).into_iter().flat_map(HashMap::values).map(event).collect();
        for event in events {
            self.send(subject(lesson, part), Message::Event(event)).await;
        }
    }

    /// Nothing is kept for later, when it would be stale.
    async fn send(&self, subject: String, message: Message) {
        if self.client.connection_state() == State::Connected {
            let payload = serde_json::to_vec(&message).expect("it has no map keys that could fail");
            if let Err(error) = self.client.publish(subject, payload.into()).await {
                tracing::warn!(%error, "an event could not be published");
            }
        }
    }
}
