use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};

use super::*;

/// Says which frame it took, and holds it until it is let go.
struct Held {
    took: SyncSender<&'static str>,
    go: Receiver<()>,
}

impl Analyser for Held {
    type Frame = &'static str;
    type Track = u32;
    type Output = u32;

    fn analyse(&mut self, seen: &mut u32, frame: &&'static str, _: Duration) -> u32 {
        self.took.send(frame).unwrap();
        self.go.recv().unwrap();
        assert_ne!(*frame, "poison");
        *seen += 1;
        *seen
    }
}

fn one_thread(budget: usize) -> (Arc<Scheduler<Held>>, Receiver<&'static str>, impl Fn()) {
    let ((took, taken), (let_go, go)) = (sync_channel(9), sync_channel(9));
    (Scheduler::start(vec![Held { took, go }], budget), taken, move || let_go.send(()).unwrap())
}

#[tokio::test]
async fn the_newest_frame_wins_and_students_take_turns() {
    let (scheduler, taken, let_go) = one_thread(100);
    let (mut ada, mut bo) = (scheduler.lane(), scheduler.lane());
    assert_eq!(ada.submit("ada 1", 1).count(), 0);
    assert_eq!(taken.recv(), Ok("ada 1"));
    assert_eq!(ada.submit("ada 2", 1).count(), 0);
    assert!(ada.submit("ada 3", 1).eq(["ada 2"]));
    assert_eq!(bo.submit("bo 1", 1).count(), 0);
    assert!(bo.submit("bo 2", 1).eq(["bo 1"]));

    (0..3).for_each(|_| let_go());
    assert_eq!(ada.next().await.frame, "ada 1");
    assert_eq!(ada.next().await.output, Some(2));
    assert!(taken.try_iter().eq(["bo 2", "ada 3"]));
}

#[test]
fn no_analyser_outlives_a_stop() {
    let (scheduler, taken, _let_go) = one_thread(100);
    scheduler.stop();
    assert_eq!(taken.try_recv(), Err(TryRecvError::Disconnected));
}

#[tokio::test]
async fn frames_share_one_budget() {
    let (scheduler, _taken, let_go) = one_thread(10);
    let (mut ada, mut bo) = (scheduler.lane(), scheduler.lane());
    assert_eq!(ada.submit("ada", 8).count(), 0);
    assert!(bo.submit("too much", 3).eq(["too much"]));
    let_go();
    ada.next().await;
    assert_eq!(bo.submit("fits now", 10).count(), 0);
    let_go();
    assert_eq!(bo.next().await.frame, "fits now");
}

#[tokio::test]
async fn a_panic_costs_one_frame() {
    let (scheduler, _taken, let_go) = one_thread(1);
    let mut ada = scheduler.lane();
    for (frame, expected) in [("poison", None), ("sound", Some(1))] {
        assert_eq!(ada.submit(frame, 1).count(), 0);
        let_go();
        assert_eq!(ada.next().await.output, expected);
    }
}
