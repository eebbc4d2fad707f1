//! Rooms, light, and other people in the picture.

use super::*;

#[test]
fn dim_light_and_a_window_behind_are_evened_out_or_unknown_but_never_flagged() {
    let lit = |sitter, face: f32, window: bool| {
        let mut photo = photo(sitter, Act::Watching);
        for (x, _, pixel) in photo.enumerate_pixels_mut() {
            pixel.0 = pixel
                .0
                .map(|level| if window && !(130..350).contains(&x) { 250 } else { (f32::from(level) * face) as u8 });
        }
        photo
    };
    for sitter in SITTERS {
        for window in [false, true] {
            assert_eq!(Student::new().hold(&lit(sitter, 0.18, window), 3.0), Screen, "{sitter} {window}");
            let mut student = Student::new();
            student.film(&photo(sitter, Act::Watching), 2.5);
            for face in [0.12, 0.08, 0.05] {
                assert!(
                    student
                        .film(&lit(sitter, face, window), 3.0)
                        .iter()
                        .all(|read| read.is_on_task() || *read == Unknown),
                    "{sitter} {window} {face}"
                );
            }
            student.film(&lit(sitter, 0.02, window), 1.0);
            assert_eq!(
                student.tracker.reading().unusable,
                Some(if window { Unusable::Backlit } else { Unusable::TooDark })
            );
        }
    }
}

#[test]
fn the_readings_stay_with_the_student_when_a_sibling_walks_past_or_sits_behind() {
    let head = imageops::crop_imm(&photo(1, Act::LookingAway), 140, 40, 200, 250).to_image();
    let with_sibling = |act, size: u32, x| {
        let mut picture = photo(0, act);
        imageops::overlay(&mut picture, &imageops::resize(&head, size * 4 / 5, size, FilterType::Triangle), x, 40);
        picture
    };
    let mut student = Student::new();
    student.film(&photo(0, Act::Watching), 2.5);
    for x in (-160..480).step_by(40) {
        student.film(&with_sibling(Act::Watching, 240, x), 0.25);
    }
    assert_eq!(student.hold(&with_sibling(Act::Watching, 170, 340), 0.5), Screen);
    assert!(student.film(&with_sibling(Act::Watching, 170, 340), 5.0).iter().all(|read| *read == Screen));
    assert_eq!(student.sights.last().unwrap().faces, 2);
    assert_eq!(student.film(&with_sibling(Act::Gone, 170, 340), 25.0), [Absent; 100]);
    assert_eq!(student.hold(&with_sibling(Act::Watching, 170, 340), 0.5), Screen);
}

#[test]
fn an_adult_who_leans_in_close_does_not_take_the_students_place() {
    let (mut alone, mut student) =
        (imageops::resize(&photo(0, Act::Gone), 800, 400, FilterType::Triangle), Student::new());
    imageops::overlay(&mut alone, &photo(0, Act::Watching), 0, 40);
    let (mut helped, adult) =
        (alone.clone(), imageops::crop_imm(&photo(1, Act::LookingAway), 140, 40, 200, 220).to_image());
    imageops::overlay(&mut helped, &imageops::resize(&adult, 360, 400, FilterType::Triangle), 420, 0);
    student.film(&alone, 2.5);
    assert_eq!(student.film(&helped, 14.0), [Screen; 56]);
    assert_eq!(student.sights.last().unwrap().faces, 2);
}

#[test]
fn a_student_who_moves_the_laptop_is_found_again() {
    let placed = |x| {
        let mut room = imageops::resize(&photo(0, Act::Gone), 720, 400, FilterType::Triangle);
        imageops::overlay(&mut room, &*imageops::crop_imm(&photo(0, Act::Watching), 120, 0, 240, 360), x, 40);
        room
    };
    let mut student = Student::new();
    assert_eq!(student.hold(&placed(60), 3.0), Screen);
    assert_eq!(student.hold(&placed(400), 5.0), Screen);
}

/// The sitter's head and shoulders at this height, with the face's middle at `x`, before a wall.
fn seated(wall: &RgbImage, act: Act, height: u32, x: i64) -> RgbImage {
    let (mut room, portrait) = (wall.clone(), imageops::crop_imm(&photo(0, act), 140, 0, 200, 360).to_image());
    let portrait = imageops::resize(&portrait, height * 5 / 9, height, FilterType::Triangle);
    imageops::overlay(&mut room, &portrait, x - i64::from(portrait.width() / 2), i64::from((360 - height) * 2 / 5));
    room
}

fn plain_wall() -> RgbImage {
    RgbImage::from_pixel(640, 360, Rgb([170; 3]))
}

/// Seen by a camera that is turned by so many pixels.
fn shelves(turned: u32) -> RgbImage {
    RgbImage::from_fn(640, 360, |x, y| Rgb([60 + 50 * (((x + turned) / 70 + y / 90) % 4) as u8; 3]))
}

#[test]
fn a_student_who_leans_far_back_before_a_plain_wall_is_still_scored() {
    let mut student = Student::new();
    student.film(&seated(&plain_wall(), Act::Watching, 360, 320), 3.0);
    let far = seated(&plain_wall(), Act::Watching, 100, 320);
    assert!(!student.film(&far, 8.0).contains(&Unknown));
    assert_eq!(student.film(&far, 10.0), [Screen; 40]);
}

#[test]
fn a_small_face_is_large_enough_to_measure_in_the_pictures_that_count_heads() {
    let (mut student, far) = (Student::new(), seated(&plain_wall(), Act::Watching, 170, 320));
    assert_eq!(student.hold(&far, 12.0), Screen);
    let whole = student.sights.iter().map(|sight| sight.next_view).filter(|view| view.region.is_none());
    assert!(whole.map(|view| view.longest_side).min() >= Some(288));
}

#[test]
fn someone_behind_the_empty_chair_is_never_off_task_before_they_face_the_screen() {
    let (mut student, far) = (Student::new(), |act| seated(&plain_wall(), act, 170, 330));
    student.film(&seated(&plain_wall(), Act::Watching, 360, 320), 3.0);
    student.film(&plain_wall(), 4.0);
    let read = student.film(&far(Act::LookingAway), 20.0);
    assert!(student.sights.last().unwrap().observation.face().is_some() && !read.contains(&Wandering), "{read:?}");
    student.film(&far(Act::Watching), 3.0);
    assert_eq!(student.hold(&far(Act::LookingAway), 4.0), Wandering);
}

#[test]
fn a_poster_does_not_take_the_seat_of_a_student_who_has_left() {
    let (mut student, wall) = (Student::new(), seated(&plain_wall(), Act::Watching, 110, 470));
    student.film(&seated(&wall, Act::Watching, 360, 300), 5.0);
    assert_eq!(student.film(&wall, 45.0), [Absent; 180]);
}

#[test]
fn a_scene_that_shifts_loses_the_baseline_and_a_student_who_shifts_or_a_lamp_does_not() {
    let dimmed = |mut picture: RgbImage| {
        picture.iter_mut().for_each(|level| *level = (f32::from(*level) * 0.7) as u8);
        picture
    };
    for (after, is_lost) in [
        (seated(&shelves(90), Act::Watching, 360, 230), true),
        (seated(&shelves(0), Act::Watching, 360, 230), false),
        (dimmed(seated(&shelves(0), Act::Watching, 360, 280)), false),
    ] {
        let mut student = Student::new();
        student.film(&seated(&shelves(0), Act::Watching, 360, 320), 5.0);
        student.film(&after, 12.0);
        assert_eq!(student.tracker.baseline().is_none(), is_lost);
    }
}

#[test]
fn a_change_of_resolution_loses_no_time() {
    let large = imageops::resize(&photo(0, Act::Watching), 960, 720, FilterType::Triangle);
    let mut student = Student::new();
    student.film(&large, 3.0);
    for picture in [photo(0, Act::Watching), large] {
        assert_eq!(student.film(&picture, 5.0), [Screen; 20]);
    }
}

#[test]
fn a_dropped_head_of_dark_hair_in_a_bright_room_is_not_backlit() {
    let (mut student, mut picture) =
        (Student::new(), seated(&RgbImage::from_pixel(640, 360, Rgb([235; 3])), Act::Watching, 360, 320));
    student.film(&picture, 3.0);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        if (x as f32 - 320.0).hypot(y as f32 - 170.0) < 125.0 {
            *pixel = Rgb([20; 3]);
        }
    }
    assert_eq!(student.film(&picture, 4.0)[2..], [Absent; 14]);
}
