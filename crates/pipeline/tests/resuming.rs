//! A student's link is lost, and they carry on with their last ticket.

use std::time::Duration;

use rapt_engagement::{Direction, Face, Observation, Settings};
use rapt_pipeline::{Output, Pipeline, Resume};
use rapt_policy::{LessonState, StudentProfile};
use rapt_protocol::{FromStudent, View};
use rapt_vision::{Frame, Sight};

/// Faces each yaw for so many seconds. Returns the last ticket, and whether a flag stands at the end.
fn connect(mut ticket: Resume, from_second: u64, looks: &[(f32, usize)]) -> (Resume, bool) {
    let ((id, class, started_at), settings) = (Default::default(), Settings::default().into());
    let lesson = LessonState { id, class, started_at, ended: false, locked: false, revision: 0, settings };
    let mut pipeline = Pipeline::new(lesson, StudentProfile::default(), ticket, Duration::from_secs(from_second), 1.0);
    pipeline.hear(FromStudent::Consent { version: None, mode: None, totals_only: None });
    pipeline.hear(FromStudent::Camera { on: true });
    let yaws = looks.iter().flat_map(|&(yaw, seconds)| std::iter::repeat_n(yaw, seconds));
    for (at, yaw) in (from_second..).map(Duration::from_secs).zip(yaws) {
        pipeline.set_time(at);
        let observation = Observation::Face(Face { head: Direction { yaw, pitch: 0.0 }, ..Face::AVERAGE });
        let (embedding, change, timings) = Default::default();
        let sight = Sight { observation, faces: 1, embedding, change, next_view: View::WHOLE, timings };
        pipeline.read(0, Frame { bytes: &[], at, placement: None }, pipeline.instructions(at).unwrap(), &sight);
        pipeline.tick(at, 1.0);
    }
    let is_flagged = !pipeline.tile().into_inner().status.flags.is_empty();
    pipeline.close(None);
    for output in pipeline.drain() {
        if let Output::Ticket(renewed) = output {
            ticket = renewed.1;
        }
    }
    (ticket, is_flagged)
}

#[test]
fn a_laptop_that_was_moved_while_the_link_was_down_raises_no_flag() {
    // The move itself may begin like a look away.
    let (ticket, _) = connect(Resume::default(), 0, &[(-25.0, 10), (35.0, 4)]);
    for back_at in [15, 30, 300] {
        assert!(!connect(ticket, back_at, &[(35.0, 60)]).1, "{back_at}");
    }
}

#[test]
fn a_flag_for_looking_away_comes_back_after_a_short_gap_only() {
    let (ticket, is_flagged) = connect(Resume::default(), 0, &[(-25.0, 10), (35.0, 30)]);
    assert!(is_flagged);
    assert_eq!([45, 300].map(|back_at| connect(ticket, back_at, &[(35.0, 60)]).1), [true, false]);
}

#[test]
fn it_comes_back_after_a_second_gap_but_not_once_the_student_has_looked_back() {
    let (flagged, _) = connect(Resume::default(), 0, &[(-25.0, 10), (35.0, 30)]);
    let flags_again = |yaw| connect(connect(flagged, 42, &[(yaw, 3)]).0, 48, &[(35.0, 60)]).1;
    assert_eq!([35.0, -25.0].map(flags_again), [true, false]);
}
