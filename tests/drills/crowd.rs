//! A class and its teacher, who reconnect as the pages do, and keep their own account of what happened.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::site::Site;
use super::{class_size, is_full_size, until};
use crate::support::*;

/// One student in this many looks away for the whole lesson. The others watch.
const DREAMERS: usize = 3;
/// By how much the two ends of a connection may differ on how long the camera was on.
const SLACK_SECONDS: f64 = 2.0;

#[derive(Default)]
struct Diary {
    connections: usize,
    /// Connections on which the server had lost their consent, baseline or lesson.
    fresh_starts: usize,
    is_calibrated: bool,
    readings: usize,
    last_reading: Option<Instant>,
    longest_gap: Duration,
    errors: usize,
    camera_on: Duration,
}

pub struct Crowd {
    diaries: Vec<(Identity, Arc<Mutex<Diary>>)>,
    shown: watch::Receiver<Option<Snapshot>>,
    tasks: JoinSet<()>,
}

impl Crowd {
    /// Returns once everyone is live, and the dreamers are flagged.
    pub async fn gather(site: &Site) -> Self {
        let (showing, shown) = watch::channel(None);
        let mut crowd = Self { diaries: Vec::new(), shown, tasks: JoinSet::new() };
        crowd.tasks.spawn(teach(site.admin.clone(), site.lesson.id, showing));
        for number in 0..class_size() {
            let identity = site.admin.join(&site.class, &format!("Student {number}")).await.unwrap();
            let (diary, habit) =
                (Arc::default(), if number % DREAMERS == 0 { Act::LookingAway } else { Act::Watching });
            crowd.diaries.push((identity.clone(), Arc::clone(&diary)));
            crowd.tasks.spawn(attend(Api::new(&site.admin.origin), identity, site.lesson.id, habit, diary));
        }
        crowd.all_shown().await;
        crowd
    }

    pub fn len(&self) -> usize {
        self.diaries.len()
    }

    pub fn dreamers(&self) -> usize {
        self.len().div_ceil(DREAMERS)
    }

    pub fn identity(&self, number: usize) -> &Identity {
        &self.diaries[number].0
    }

    pub fn connections(&self) -> usize {
        self.total(|diary| diary.connections)
    }

    pub fn errors(&self) -> usize {
        self.total(|diary| diary.errors)
    }

    pub fn readings(&self) -> usize {
        self.total(|diary| diary.readings)
    }

    /// The longest that anyone has waited between two readings since this was last asked.
    pub fn longest_gap(&self) -> Duration {
        self.diaries.iter().map(|(_, diary)| std::mem::take(&mut diary.lock().unwrap().longest_gap)).max().unwrap()
    }

    fn total(&self, part: impl Fn(&Diary) -> usize) -> usize {
        self.diaries.iter().map(|(_, diary)| part(&diary.lock().unwrap())).sum()
    }

    /// Waits until everyone has had two more frames read.
    pub async fn all_live(&self) {
        for _ in 0..2 {
            let now = Some(Instant::now());
            until("everyone is read", async || self.total(|diary| (diary.last_reading > now).into()) == self.len())
                .await;
        }
    }

    pub async fn dashboard(&self, what: &str, wanted: impl Fn(&Snapshot) -> bool) -> Duration {
        until(what, async || self.shown.borrow().as_ref().is_some_and(&wanted)).await
    }

    /// Waits until the dashboard has one tile for each student, as that student now is.
    pub async fn all_shown(&self) -> Duration {
        self.dashboard("the dashboard shows everyone", |shown| self.is_whole(shown)).await
    }

    pub fn is_whole(&self, shown: &Snapshot) -> bool {
        let count = |wanted: &dyn Fn(&Status) -> bool| shown.tiles.iter().filter(|tile| wanted(&tile.status)).count();
        let found = (shown.tiles.len(), count(&has_flag(FlagKind::LowEngagement)), count(&is_engaged));
        found == (self.len(), self.dreamers(), self.len() - self.dreamers())
    }

    /// Waits until the live class line, up to now, is the saved one.
    pub async fn line_is_as_saved(&self, site: &Site) {
        let count = self.shown.borrow().as_ref().unwrap().now_ms as usize / 5000;
        let points = |line: &[ClassPoint]| -> Vec<_> {
            let past = line.iter().filter(|point| (point.at_ms as usize) < count * 5000);
            past.map(|point| (point.at_ms, point.covered, point.on_task_share)).collect()
        };
        until("the dashboard's line is the report's", async || {
            let saved = points(&site.report().await.unwrap().line);
            !saved.is_empty() && self.shown.borrow().as_ref().is_some_and(|shown| points(&shown.line) == saved)
        })
        .await;
    }

    /// Ends the lesson, and checks the report against the students' own accounts. Returns the most that one lost.
    pub async fn conclude(mut self, site: &Site, may_lose_seconds: f64) -> f64 {
        site.admin.end_lesson(&site.lesson).await.unwrap();
        while let Some(outcome) = soon(self.tasks.join_next()).await {
            outcome.unwrap();
        }
        let mut most_lost = 0.0;
        until("all that was seen is saved, and every flag closed", async || {
            let report = site.report().await.unwrap();
            most_lost = 0.0;
            let mut is_saved = true;
            for (number, (identity, diary)) in self.diaries.iter().enumerate() {
                let (saved, diary) =
                    (report.students.iter().find(|it| it.id == identity.id).unwrap(), diary.lock().unwrap());
                let it = saved.figures;
                let unscored = it.absent_seconds + it.unknown_seconds;
                let seconds =
                    it.screen_seconds + it.paper_seconds + it.wandering_seconds + it.eyes_closed_seconds + unscored;
                let (lost, slack) = (diary.camera_on.as_secs_f64() - seconds, SLACK_SECONDS * diary.connections as f64);
                assert!(lost > -slack, "student {number} has {:.1} s too many", -lost);
                assert_eq!(diary.fresh_starts, 0, "student {number} had to start afresh");
                assert_eq!(saved.flags.is_empty(), number % DREAMERS != 0, "student {number}: {:?}", saved.flags);
                assert!(saved.flags.len() <= diary.connections, "student {number}: {:?}", saved.flags);
                is_saved &=
                    lost < may_lose_seconds.max(slack) && saved.flags.iter().all(|flag| flag.cleared_ms.is_some());
                most_lost = lost.max(most_lost);
            }
            is_saved
        })
        .await;
        site.db.assert_totals_are_exact().await;
        most_lost
    }
}

/// As the pages wait: half a second, doubling to five, and spread at random.
async fn back_off(failures: &mut u32, connected_at: Instant) {
    let longest = Duration::from_secs(5);
    if connected_at.elapsed() > longest {
        *failures = 0;
    }
    sleep((Duration::from_millis(500) * 2_u32.pow(*failures)).min(longest).mul_f64((1.0 + fastrand::f64()) / 2.0))
        .await;
    *failures = (*failures + 1).min(4);
}

async fn teach(api: Api, lesson: LessonId, showing: watch::Sender<Option<Snapshot>>) {
    let mut failures = 0;
    loop {
        let connected_at = Instant::now();
        match Dashboard::open(&api, lesson).await {
            Ok(mut dashboard) => loop {
                showing.send_replace(Some(dashboard.shown.clone()));
                match dashboard.update().await {
                    Ok(true) => {}
                    Ok(false) => return,
                    Err(_) => break,
                }
            },
            Err(error @ Error::Refused { status: ..500, .. }) => panic!("{error}"),
            Err(_) => {}
        }
        showing.send_replace(None);
        back_off(&mut failures, connected_at).await;
    }
}

async fn attend(api: Api, identity: Identity, lesson: LessonId, habit: Act, diary: Arc<Mutex<Diary>>) {
    sleep(Duration::from_millis(fastrand::u64(..if is_full_size() { 3000 } else { 100 }))).await;
    let (mut ticket, mut failures) = (None, 0);
    loop {
        let connected_at = Instant::now();
        if let Ok(mut student) = Student::connect(&api, &identity, ticket.clone()).await {
            let mut camera_since = None;
            let ending = take_part(&mut student, lesson, habit, &diary, &mut camera_since).await;
            diary.lock().unwrap().camera_on += camera_since.map_or(Duration::ZERO, |since| since.elapsed());
            ticket = student.ticket;
            match ending {
                Err(Error::Closed(CloseReason::LessonEnded, _)) => return,
                Err(Error::Closed(reason, _)) => assert_eq!(reason, CloseReason::TryAgain, "is this machine busy?"),
                _ => {}
            }
        }
        back_off(&mut failures, connected_at).await;
    }
}

async fn take_part(
    student: &mut Student,
    lesson: LessonId,
    habit: Act,
    diary: &Mutex<Diary>,
    camera_since: &mut Option<Instant>,
) -> rapt_client::Result<()> {
    student.offset = Duration::from_millis(fastrand::u64(..12_000));
    loop {
        let message = student.hear().await?;
        student.fps = if is_full_size() { 1.0 } else { 2.0 };
        match message {
            ToStudent::Welcome { lesson: found, consented, calibrated, .. } => {
                if !consented {
                    student.socket.say(FromStudent::Consent { version: None, mode: None, totals_only: None }).await?;
                }
                student.show(Some(film(if calibrated { habit } else { Act::Watching }))).await?;
                *camera_since = Some(Instant::now());
                let mut diary = diary.lock().unwrap();
                diary.connections += 1;
                diary.fresh_starts += usize::from(diary.is_calibrated && !(consented && calibrated && found == lesson));
            }
            ToStudent::Calibrated => {
                diary.lock().unwrap().is_calibrated = true;
                student.show(Some(film(habit))).await?;
            }
            ToStudent::Reading { frame: Some(_), .. } => {
                let mut diary = diary.lock().unwrap();
                let gap = diary.last_reading.replace(Instant::now()).map(|last| last.elapsed());
                (diary.readings, diary.longest_gap) =
                    (diary.readings + 1, diary.longest_gap.max(gap.unwrap_or_default()));
            }
            ToStudent::Error { .. } => diary.lock().unwrap().errors += 1,
            _ => {}
        }
    }
}
