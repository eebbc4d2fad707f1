//! Tells tutor programs when to step in. The server that notices something calls the webhooks, so each is called once,
//! and tells the others, for the streams that they hold.

pub(super) mod stream;
pub(super) mod webhooks;

mod delivery;

use std::collections::HashMap;
use std::time::Duration;

use rapt_live::Event;
use rapt_policy::{Policy, Released};
use rapt_protocol::problems::TutorSignal;

pub(super) use self::delivery::WebhookQueues;
use crate::problems::Problems;

const INTERVAL: Duration = Duration::from_millis(250);
/// Signals in one bus message or one call.
const BATCH: usize = 500;

pub(super) fn start(area: &Problems) {
    area.jobs.repeat(area, "telling tutors", INTERVAL, |area| async move { dispatch(&area).await });
}

/// Adds the roster's ids. The student may have been erased or exempted meanwhile, so the policy is asked again.
async fn dispatch(area: &Problems) -> rapt_store::Result<()> {
    let waiting = area.live.signals.take();
    if waiting.is_empty() {
        return Ok(());
    }
    let pupils = area.store.pupils_by_id(&waiting.iter().map(|it| it.student.id).collect::<Vec<_>>()).await?;
    let pupils: HashMap<_, _> = pupils.into_iter().map(|it| (it.id, it)).collect();
    let targets = area.store.webhook_targets().await?;
    let address = |mut signal: TutorSignal| {
        let (pupil, lesson) = (pupils.get(&signal.student.id)?, area.live.lesson(signal.lesson)?);
        signal.student.external_id.clone_from(&pupil.external_id);
        Policy::for_student(&lesson.state().settings, pupil.exempt).signal(signal)
    };
    let ready: Vec<_> = waiting.into_iter().map(Released::into_inner).filter_map(address).collect();
    ready.chunks(BATCH).for_each(|batch| area.live.publish(Event::Signals(batch.to_vec())));
    area.webhook_queues.lock().enqueue(area, targets, &ready);
    Ok(())
}
