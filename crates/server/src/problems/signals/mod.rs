//! Tells tutor programs when to step in. The server that notices something calls the webhooks, so each is called once,
//! and tells the others, for the streams that they hold.

pub(super) mod stream;
pub(super) mod webhooks;

mod delivery;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use rapt_engagement::Attention;
use rapt_live::{Event, Seen};
use rapt_protocol::problems::{TutorNews, TutorSignal, TutorStudent};
use rapt_protocol::{LessonId, StudentId};

use crate::problems::Problems;
use crate::shared::live::Live;

const SUBJECT: &str = "tutor";
const INTERVAL: Duration = Duration::from_millis(250);
/// A glance is no change of attention.
const HOLD: Duration = Duration::from_secs(2);
/// With no frame for this long, the camera is off or the student has gone.
const SILENCE: Duration = Duration::from_secs(5);
/// Past this, signals are dropped. They are of use only at once.
const CAPACITY: usize = 10_000;
/// Signals in one bus message or one call.
const BATCH: usize = 500;

struct Waiting {
    time: DateTime<Utc>,
    lesson: LessonId,
    student: StudentId,
    news: TutorNews,
}

struct Gaze {
    lesson: LessonId,
    told: Attention,
    /// The latest reading, and since when it has held.
    now: (Attention, Duration),
    heard: Instant,
}

#[derive(Default)]
pub(super) struct Signals {
    waiting: Mutex<Vec<Waiting>>,
    gazes: Mutex<HashMap<StudentId, Gaze>>,
    webhook_queues: Mutex<delivery::WebhookQueues>,
}

impl Signals {
    pub fn send(&self, lesson: LessonId, student: StudentId, news: TutorNews) {
        let mut waiting = self.waiting.lock();
        if waiting.len() < CAPACITY {
            waiting.push(Waiting { time: Utc::now(), lesson, student, news });
        }
    }

    pub fn note_attention(&self, student: StudentId, seen: &Seen) {
        let (attention, heard, mut gazes) = (seen.reading.attention, Instant::now(), self.gazes.lock());
        let fresh = || Gaze { lesson: seen.lesson, told: Attention::Unknown, now: (attention, seen.at), heard };
        let gaze = gazes.entry(student).or_insert_with(fresh);
        if gaze.lesson != seen.lesson {
            *gaze = fresh();
        }
        gaze.heard = heard;
        if gaze.now.0 != attention {
            gaze.now = (attention, seen.at);
        } else if gaze.told != attention && seen.at >= gaze.now.1 + HOLD {
            gaze.told = attention;
            self.send(seen.lesson, student, TutorNews::Attention { attention });
        }
    }

    fn note_silences(&self, live: &Live) {
        let silent: Vec<_> = self.gazes.lock().extract_if(|_, gaze| gaze.heard.elapsed() > SILENCE).collect();
        for (student, gaze) in silent.into_iter().filter(|(_, gaze)| gaze.told != Attention::Unknown) {
            // They may only have moved to another server, which then speaks for them.
            let tile = live.lesson(gaze.lesson).and_then(|lesson| lesson.tile(student));
            if tile.is_some_and(|tile| tile.status.attention == Attention::Unknown) {
                self.send(gaze.lesson, student, TutorNews::Attention { attention: Attention::Unknown });
            }
        }
    }
}

pub(super) fn start(area: &Problems) {
    area.jobs.repeat(area, "telling tutors", INTERVAL, |area| async move { dispatch(&area).await });
}

/// Whether a student is erased or exempt, and a lesson in totals-only mode, is checked last thing.
async fn dispatch(area: &Problems) -> rapt_store::Result<()> {
    let signals = &area.signals;
    signals.note_silences(&area.live);
    let waiting = std::mem::take(&mut *signals.waiting.lock());
    if waiting.is_empty() {
        return Ok(());
    }
    let pupils = area.store.pupils_by_id(&waiting.iter().map(|it| it.student).collect::<Vec<_>>()).await?;
    let pupils: HashMap<_, _> = pupils.into_iter().filter(|it| !it.exempt).map(|it| (it.id, it)).collect();
    let targets = area.store.webhook_targets().await?;
    let address = |Waiting { time, lesson, student, news }| {
        let pupil = pupils.get(&student)?;
        area.live.lesson(lesson).filter(|lesson| !lesson.state().settings.totals_only)?;
        let student = TutorStudent { id: student, external_id: pupil.external_id.clone() };
        Some(TutorSignal { time, class: pupil.class_id, lesson, student, news })
    };
    let ready: Vec<_> = waiting.into_iter().filter_map(address).collect();
    for batch in ready.chunks(BATCH) {
        area.live.publish(Event::Notice { subject: SUBJECT.into(), body: serde_json::json!(batch) });
    }
    signals.webhook_queues.lock().enqueue(area, targets, &ready);
    Ok(())
}
