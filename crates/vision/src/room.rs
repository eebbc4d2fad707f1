//! The whole picture, as a few hundred grey cells. It tells a moved camera from a student who moves, and a
//! face on the wall from one that has come in.

use glam::{Affine2, Vec2};
use rapt_engagement::Direction;

use crate::detector::Detection;
use crate::picture::Picture;
use crate::square::Square;
use crate::warp::Cutter;

const COLUMNS: usize = 32;
const ROWS: usize = 24;
/// In sides of the face and in degrees: a student who has moved less in the picture still faces their screen as before.
const IN_PLACE: f32 = 0.15;
const SAME_WAY: f32 = 15.0;
/// A cell that differs by more than this share of its brightness shows something else.
const CHANGED: f32 = 0.15;
/// Added to each cell, or noise in the shadows would count as change.
const BLACK: f32 = 30.0;
const SHARE_CHANGED: f32 = 0.3;
const LEAST_CELLS: usize = 60;

#[derive(Default)]
pub(crate) struct Room {
    usual: Option<Box<Glance>>,
    /// The last glance, if it was unlike the usual one.
    changed: Option<Box<Glance>>,
}

struct Glance {
    cells: [f32; COLUMNS * ROWS],
    to_camera: Affine2,
    student: Square,
    head: Direction,
}

impl Room {
    /// Takes a whole picture, and says whether the camera has been moved: the room has changed and then stayed so,
    /// which someone passing or a moving backdrop does not, and the student is seen from another side.
    pub fn glance(&mut self, picture: &Picture, student: Square, head: Direction) -> bool {
        let (now, last) = (Glance::of(picture, student, head), self.changed.take());
        let usual = self.usual.as_ref().filter(|usual| usual.differs(&now));
        if usual.is_some() && last.is_none_or(|last| last.differs(&now)) {
            self.changed = Some(now);
            return false;
        }
        let has_moved = usual
            .is_some_and(|usual| usual.student.distance_to(student) > IN_PLACE || usual.head.angle_to(head) > SAME_WAY);
        self.usual = Some(now);
        has_moved
    }

    /// Drops the faces that were there already, just so, beside the student. It takes a whole picture.
    pub fn ignore_fixtures(&self, picture: &Picture, found: &mut Vec<Detection>) {
        let Some(usual) = self.usual.as_ref().filter(|_| !found.is_empty()) else { return };
        let now = Glance::of(picture, usual.student, usual.head);
        found.retain(|&Detection { face, .. }| {
            let reach = (0.7 * face.side).max(1.5 * usual.to_camera.x_axis.x);
            let changes = usual.changes(&now, |place| place.distance(face.centre) < reach);
            let is_unchanged = changes.iter().sum::<f32>() < CHANGED * 2.0 / 3.0 * changes.len() as f32;
            !is_unchanged || usual.student.distance_to(face) <= 0.9
        });
    }
}

impl Glance {
    fn of(picture: &Picture, student: Square, head: Direction) -> Box<Self> {
        let step = picture.camera / Vec2::new(COLUMNS as f32, ROWS as f32);
        let (to_camera, mut cells) = (Affine2::from_scale_angle_translation(step, 0.0, step / 2.0), [0.0; _]);
        Cutter::default().average(picture, to_camera, COLUMNS, &mut cells);
        Box::new(Self { cells, to_camera, student, head })
    }

    /// Whether much of what is beside and above the student is not what it was.
    fn differs(&self, now: &Self) -> bool {
        let changes = self.changes(now, |_| true);
        let changed = changes.iter().filter(|&&change| change > CHANGED).count();
        changes.len() >= LEAST_CELLS && changed as f32 >= SHARE_CHANGED * changes.len() as f32
    }

    /// For the chosen cells that show the student neither then nor now.
    fn changes(&self, now: &Self, chosen: impl Fn(Vec2) -> bool) -> Vec<f32> {
        let place =
            |cell: usize| self.to_camera.transform_point2(Vec2::new((cell % COLUMNS) as f32, (cell / COLUMNS) as f32));
        let is_room = |&cell: &usize| !shows(self.student, place(cell)) && !shows(now.student, place(cell));
        let room = (0..COLUMNS * ROWS).filter(is_room);
        let growth = |cell: usize| ((now.cells[cell] + BLACK) / (self.cells[cell] + BLACK)).ln();
        // A lamp or the camera's exposure changes the whole picture alike.
        let mut growths: Vec<f32> = (0..COLUMNS * ROWS).map(growth).collect();
        let overall = *growths.select_nth_unstable_by(COLUMNS * ROWS / 2, f32::total_cmp).1;
        room.filter(|&cell| chosen(place(cell))).map(|cell| (growth(cell) - overall).abs()).collect()
    }
}

/// Head and shoulders, generously.
fn shows(student: Square, place: Vec2) -> bool {
    let from_face = Vec2::from_angle(-student.angle).rotate(place - student.centre) / student.side;
    from_face.y > -1.0 && from_face.x.abs() < if from_face.y > 0.4 { 1.7 } else { 0.9 }
}
