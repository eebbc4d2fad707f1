//! Gives frames to the inference threads: one slot for each student, the newest frame wins, and students take turns.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::pace::Work;

const IDLE: Duration = Duration::from_secs(5);
/// A frame that took longer was held up by something else, such as a model being loaded.
const COSTLIEST_FRAME: Duration = Duration::from_millis(40);

/// What each inference thread runs.
pub(crate) trait Analyser: Send + 'static {
    type Frame: Send;
    /// What is remembered of a student between frames.
    type Track: Default + Send;
    type Output: Send;

    fn analyse(&mut self, track: &mut Self::Track, frame: &Self::Frame, waited: Duration) -> Self::Output;
    /// Called once when there has been nothing to do for a while.
    fn rest(&mut self) {}
}

struct Waiting<A: Analyser> {
    frame: A::Frame,
    since: Instant,
    _budget: OwnedSemaphorePermit,
}

/// A place in the queue. It names a slot and not a frame, so a newer frame can take the place.
struct Turn<A: Analyser> {
    slot: Arc<Mutex<Option<Waiting<A>>>>,
    track: Box<A::Track>,
    reply: oneshot::Sender<Done<A>>,
}

struct Done<A: Analyser> {
    track: Box<A::Track>,
    analysed: Option<Analysed<A>>,
}

pub(crate) struct Analysed<A: Analyser> {
    pub frame: A::Frame,
    /// None if the analyser panicked.
    pub output: Option<A::Output>,
}

struct Queue<A: Analyser> {
    /// Never more than one turn for each lane.
    turns: VecDeque<Turn<A>>,
    work: Work,
    stopped: bool,
}

pub(crate) struct Scheduler<A: Analyser> {
    queue: Mutex<Queue<A>>,
    wake: Condvar,
    /// Bytes that waiting frames may hold. A frame that finds none left is dropped.
    budget: Arc<Semaphore>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl<A: Analyser> Scheduler<A> {
    /// Starts a thread for each analyser. They run until `stop`.
    pub fn start(analysers: Vec<A>, budget_bytes: usize) -> Arc<Self> {
        let queue = Mutex::new(Queue { turns: VecDeque::new(), work: Work::default(), stopped: false });
        let budget = Arc::new(Semaphore::new(budget_bytes));
        let scheduler = Arc::new(Self { queue, wake: Condvar::new(), budget, threads: Mutex::default() });
        let threads = analysers.into_iter().map(|analyser| {
            let scheduler = scheduler.clone();
            let thread = std::thread::Builder::new().name("inference".into());
            thread.spawn(move || scheduler.serve(analyser)).expect("the system allows a thread for each core")
        });
        scheduler.threads.lock().extend(threads);
        scheduler
    }

    /// Waits for the threads, since a model must not run while the process exits and unloads its runtime.
    pub fn stop(&self) {
        self.queue.lock().stopped = true;
        self.wake.notify_all();
        for thread in self.threads.lock().drain(..) {
            let _ = thread.join();
        }
    }

    pub fn take_work(&self) -> Work {
        std::mem::take(&mut self.queue.lock().work)
    }

    pub fn lane(self: &Arc<Self>) -> Lane<A> {
        Lane {
            scheduler: self.clone(),
            slot: Arc::default(),
            track: Some(Box::default()),
            track_is_stale: false,
            turn: None,
        }
    }

    fn serve(&self, mut analyser: A) {
        while let Some(Turn { slot, mut track, reply }) = self.next_turn(&mut analyser) {
            let waiting = slot.lock().take();
            let analysed = waiting.map(|Waiting { frame, since, _budget }| {
                let (start, waited) = (Instant::now(), since.elapsed());
                let output = catch_unwind(AssertUnwindSafe(|| analyser.analyse(&mut track, &frame, waited))).ok();
                if output.is_none() {
                    *track = A::Track::default();
                }
                let work = &mut self.queue.lock().work;
                work.frames += 1;
                work.busy += start.elapsed().min(COSTLIEST_FRAME);
                work.waited += waited;
                Analysed { frame, output }
            });
            let _ = reply.send(Done { track, analysed });
        }
    }

    fn next_turn(&self, analyser: &mut A) -> Option<Turn<A>> {
        let (mut queue, mut has_rested) = (self.queue.lock(), false);
        while queue.turns.is_empty() && !queue.stopped {
            if self.wake.wait_for(&mut queue, IDLE).timed_out() && !has_rested {
                has_rested = true;
                parking_lot::MutexGuard::unlocked(&mut queue, || analyser.rest());
            }
        }
        queue.turns.pop_front()
    }
}

/// One student's way to the threads: at most one frame being analysed, and one waiting.
pub(crate) struct Lane<A: Analyser> {
    scheduler: Arc<Scheduler<A>>,
    slot: Arc<Mutex<Option<Waiting<A>>>>,
    /// Away with the turn, while there is one.
    track: Option<Box<A::Track>>,
    track_is_stale: bool,
    turn: Option<oneshot::Receiver<Done<A>>>,
}

impl<A: Analyser> Lane<A> {
    /// Returns the frames that will not be analysed: the one that was waiting, and this one if the budget is spent.
    pub fn submit(&mut self, frame: A::Frame, bytes: u32) -> impl Iterator<Item = A::Frame> + use<A> {
        let mut slot = self.slot.lock();
        let overtaken = slot.take().map(|waiting| waiting.frame);
        let unaffordable = match self.scheduler.budget.clone().try_acquire_many_owned(bytes) {
            Ok(_budget) => {
                *slot = Some(Waiting { frame, since: Instant::now(), _budget });
                None
            }
            Err(_) => Some(frame),
        };
        drop(slot);
        self.queue_up();
        overtaken.into_iter().chain(unaffordable)
    }

    /// The next frame starts from a new track. The old one goes as soon as no thread has it.
    pub fn forget_track(&mut self) {
        match &mut self.track {
            Some(track) => **track = A::Track::default(),
            None => self.track_is_stale = true,
        }
    }

    pub fn withdraw(&mut self) -> Option<A::Frame> {
        self.slot.lock().take().map(|waiting| waiting.frame)
    }

    /// Waits for ever while there is no frame. Safe to cancel.
    pub async fn next(&mut self) -> Analysed<A> {
        loop {
            let Some(turn) = &mut self.turn else { return std::future::pending().await };
            let done = turn.await.unwrap_or_else(|_| Done { track: Box::default(), analysed: None });
            (self.turn, self.track) = (None, Some(done.track));
            if std::mem::take(&mut self.track_is_stale) {
                self.forget_track();
            }
            self.queue_up();
            if let Some(analysed) = done.analysed {
                return analysed;
            }
        }
    }

    fn queue_up(&mut self) {
        if let Some(track) = self.track.take_if(|_| self.slot.lock().is_some()) {
            let (reply, turn) = oneshot::channel();
            self.turn = Some(turn);
            self.scheduler.queue.lock().turns.push_back(Turn { slot: self.slot.clone(), track, reply });
            self.scheduler.wake.notify_one();
        }
    }
}

impl<A: Analyser> Drop for Lane<A> {
    fn drop(&mut self) {
        self.withdraw();
    }
}

#[cfg(test)]
mod tests;
