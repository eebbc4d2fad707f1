//! `one_lesson SET-UP-LINK` sets up a new server, runs a short lesson on it, and fails unless all of it works.

use std::time::Duration;

use rapt_camera::{Act, Actor};
use rapt_client::{Api, Dashboard, Film, Method, PASSWORD, Student};
use rapt_engagement::{Attention, Mode};
use rapt_protocol::Report;
use tokio::time::{Instant, timeout};

const STUDENTS: usize = 4;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let link = std::env::args().nth(1).ok_or("give the set-up link")?;
    let api = Api::new(link.split("/setup").next().unwrap_or_default());
    for page in ["/", "/join", "/check"] {
        assert!(api.raw(Method::GET, page, Vec::new()).await?.body.starts_with(b"<!doctype html>"), "{page}");
    }
    let teacher = api.set_up(&link, Mode::Full, PASSWORD).await?;
    let class = teacher.add_class("Physics").await?;
    let (lesson, film) = (teacher.start_lesson(&class, "Forces").await?, Film::of_actor(Actor::new(0), Act::Watching));
    let mut students = Vec::new();
    for _ in 0..STUDENTS {
        students.push(Student::connect(&api, &api.join(&class, "Student").await?, None).await?);
    }
    for mut student in students {
        student.take_seat().await?;
        student.show(Some(film.clone())).await?;
        tokio::spawn(async move { student.run_until(Instant::now() + Duration::from_secs(3600)).await });
    }

    let mut dashboard = Dashboard::open(&teacher, lesson.id).await?;
    let report = timeout(Duration::from_secs(90), async {
        let mut watching = 0;
        while watching < STUDENTS || !dashboard.shown.line.iter().any(|point| point.covered as usize == STUDENTS) {
            dashboard.update().await?;
            watching = dashboard.shown.tiles.iter().filter(|tile| tile.status.attention == Attention::Screen).count();
        }
        teacher.end_lesson(&lesson).await?;
        teacher.get::<Report>(&format!("/api/lessons/{}/report", lesson.id)).await
    });
    let read = report.await??.students.iter().filter(|student| student.figures.screen_seconds > 0.0).count();
    assert_eq!(read, STUDENTS);
    println!("a lesson ran, and its {read} students were on the dashboard and in the report");
    Ok(())
}
