use rapt_engagement::{FlagKind, ScoreSum, Settings, Totals};
use rapt_engagement::{Mode, Summary};
use rapt_policy::{Entry, Record};
use rapt_protocol::{RaisedFlag, Saving};
use uuid::Uuid;

use super::*;

pub const HEALTH: Health = Health { saving: Saving::Ok, fps: 4.0, stale: false };

pub fn tile(student: u128, mes: f32) -> Tile {
    let status = Status { mes: Some(mes), ..Status::unseen(Presence::CameraOn, 0) };
    Tile {
        id: StudentId(Uuid::from_u128(student)),
        name: format!("Student {student}"),
        simulated: true,
        status,
        interactions: Default::default(),
    }
}

fn summary(period: u32) -> Summary {
    let expression = Some(ScoreSum { ms: 2000, sum: 8000.0 });
    Summary { period, totals: Totals { screen_ms: 2000, expression, ..Totals::default() } }
}

pub fn released(tile: Tile) -> Released<Tile> {
    Policy::for_student(&Settings::default().into(), false).tile(tile)
}

fn add_summary(board: &mut Board, student: StudentId, summary: Summary) {
    let record = Record { lesson: Default::default(), student, epoch: 1, entry: Entry::Summary(summary) };
    let record = Policy::for_student(&Settings::default().into(), false).record(record).unwrap();
    board.add_share(record.share().unwrap());
}

fn board() -> Board {
    Board::new(Settings::default().into())
}

fn snapshot(board: &Board, seconds: u64) -> Snapshot {
    let ToTeacher::Snapshot(snapshot) = board.snapshot(Duration::from_secs(seconds), HEALTH) else { unreachable!() };
    snapshot
}

#[test]
fn the_highest_epoch_wins_in_either_order() {
    let mut board = board();
    for (epoch, mes) in [(1, 1.0), (3, 3.0), (2, 2.0)] {
        board.set_tile(Duration::ZERO, epoch, released(tile(1, mes)));
    }
    assert_eq!(snapshot(&board, 0).tiles, [tile(1, 3.0)]);
}

#[test]
fn a_student_who_reconnects_is_covered_once() {
    let mut board = board();
    board.set_tile(Duration::ZERO, 1, released(tile(1, 4.0)));
    (0..2).for_each(|_| add_summary(&mut board, tile(1, 0.0).id, summary(0)));
    assert_eq!(
        snapshot(&board, 9).line,
        [ClassPoint { at_ms: 0, covered: 1, on_task_share: Some(1.0), mes: Some(4.0) }]
    );
}

#[test]
fn an_erased_students_share_of_the_line_gives_way_to_what_is_saved() {
    let (mut board, seconds) = (board(), Duration::from_secs);
    for student in [tile(1, 4.0), tile(2, 4.0)] {
        board.set_tile(Duration::ZERO, 1, released(student.clone()));
        add_summary(&mut board, student.id, summary(0));
    }
    board.remove(seconds(6), tile(1, 4.0).id);
    add_summary(&mut board, tile(2, 4.0).id, summary(2));
    assert_eq!([7, 16].map(|now| board.outdated_periods(seconds(now))), [None, Some(2)]);

    let mut saved = ClassLine::default();
    saved.add_named(&summary(0), false);
    board.take_saved_line(saved, 2);
    assert!(snapshot(&board, 20).line.iter().map(|point| (point.at_ms, point.covered)).eq([(0, 1), (10_000, 1)]));
    assert_eq!(board.outdated_periods(seconds(20)), None);
}

#[test]
fn a_line_that_is_doubted_again_and_again_is_still_repaired() {
    let (mut board, seconds) = (board(), Duration::from_secs);
    [1, 6, 11].into_iter().for_each(|at| board.doubt_line(seconds(at)));
    assert_eq!(board.outdated_periods(seconds(12)), Some(1));
    board.take_saved_line(ClassLine::default(), 1);
    assert_eq!([12, 21].map(|now| board.outdated_periods(seconds(now))), [None, Some(3)]);
}

#[test]
fn the_tile_of_a_silent_server_goes_grey() {
    let mut board = board();
    board.set_tile(Duration::from_secs(1), 1, released(tile(1, 4.0)));
    board.take_update(Duration::from_secs(22), HEALTH);
    assert_eq!(snapshot(&board, 22).tiles[0].status, Status::unseen(Presence::Disconnected, 1000));
}

#[test]
fn attention_only_mode_clears_the_past_and_what_comes_late() {
    let (mut board, mut frowning) = (board(), tile(1, 2.0));
    frowning.status.flags.push(RaisedFlag { kind: FlagKind::Expression, cause: None, raised_ms: 0 });
    let hear = |board: &mut Board, period| {
        board.set_tile(Duration::ZERO, 1, released(frowning.clone()));
        add_summary(board, frowning.id, summary(period));
        board.take_update(SUMMARY_PERIOD * (period + 1), HEALTH);
    };
    hear(&mut board, 0);
    board.set_settings(Duration::ZERO, Settings { mode: Mode::AttentionOnly, ..Settings::default() }.into());
    hear(&mut board, 1);
    let shown = snapshot(&board, 19);
    assert_eq!(shown.tiles[0].status, Status::unseen(Presence::CameraOn, 0));
    assert_eq!(shown.trends[0].values, [None]);
    assert!(shown.line.iter().map(|point| point.mes).eq([None, None]));
}

#[test]
fn deltas_folded_over_a_snapshot_give_the_next_snapshot() {
    let (mut board, mut random) = (board(), fastrand::Rng::with_seed(3));
    let mut folded = snapshot(&board, 0);
    for second in 1..400 {
        let now = Duration::from_secs(second);
        let student = tile(random.u128(..12), f32::from(random.u8(..3)));
        match random.u8(..12) {
            0 => board.remove(now, student.id),
            1..5 => add_summary(&mut board, student.id, summary(period_at(now).saturating_sub(random.u32(..3)))),
            _ => board.set_tile(now, random.i64(0..3), released(student)),
        }
        if let Some(ToTeacher::Delta(delta)) = board.take_update(now, HEALTH) {
            folded.apply(delta);
        }
        let fresh = snapshot(&board, second);
        assert_eq!((&folded.tiles, &folded.trends, &folded.line), (&fresh.tiles, &fresh.trends, &fresh.line));
    }
}
