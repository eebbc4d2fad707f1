//! A refused row, a database error, a lagging bus or a slow reply costs no more than it must.

use std::sync::Arc;

use rapt_live::InProcessBus;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::*;
use crate::classroom::{order, seated};
use crate::problems::{report, story, tutor};
use crate::studies::{EVERYTHING, consent, open_study};

/// Postgres says that its disk is full, for some writes only.
struct FullDisk<'a>(&'a Database);

impl<'a> FullDisk<'a> {
    /// Each of `writes` is such as `INSERT ON nudges`.
    async fn at(db: &'a Database, writes: &[&str]) -> Self {
        // A sequence keeps its value when the transaction fails.
        let refusal = "CREATE SEQUENCE first_refused MINVALUE -1;
             CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 PERFORM setval('first_refused', coalesce((to_jsonb(NEW) ->> 'at_ms')::bigint, 0))
                 FROM first_refused WHERE NOT is_called;
                 RAISE disk_full;
             END $$";
        db.execute(refusal).await;
        for write in writes {
            db.execute(&format!("CREATE TRIGGER refuse BEFORE {write} FOR EACH ROW EXECUTE FUNCTION refuse()")).await;
        }
        Self(db)
    }

    async fn refuses_a_write(&self) {
        eventually(async || self.0.count("first_refused WHERE is_called").await == 1).await;
    }

    async fn clear(self) {
        self.0
            .execute("CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'")
            .await;
    }
}

async fn saving_becomes(dashboard: &mut Dashboard, saving: Saving) {
    shown(dashboard, |shown| shown.health.saving == saving).await;
}

#[tokio::test]
async fn a_row_that_is_refused_costs_that_row_alone_and_the_teacher_is_told() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, mut students) = (app.watch(&lesson).await, Vec::new());
    for name in ["Ada", "Bo", "Cy"] {
        students.push(seated(&app, name).await);
    }
    app.db.execute(&format!("ALTER TABLE nudges ADD CHECK (student_id <> '{}')", students[1].0.id)).await;
    // So that the three wait, and are then written together.
    let disk = FullDisk::at(&app.db, &["INSERT ON nudges"]).await;
    for (identity, student) in &mut students {
        assert_eq!(
            order(&app, &lesson, json!({ "type": "nudge", "student": identity.id, "kind": "circle" })).await,
            204
        );
        hear(student, |message| matches!(message, ToStudent::Nudge { .. }).then_some(())).await;
    }
    saving_becomes(&mut dashboard, Saving::Delayed).await;
    disk.clear().await;

    shown(&mut dashboard, |shown| shown.health.saving != Saving::Delayed).await;
    assert_eq!(dashboard.shown.health.saving, Saving::Losing, "{} nudges are saved", app.db.count("nudges").await);
    seated(&app, "Di").await;
    eventually(async || app.db.count("attendances").await == 4).await;
    assert_eq!(app.db.count("nudges").await, 2);
}

/// Ada, who has agreed to everything that a study asks, streams frames.
struct Studied {
    app: TestApp,
    study: studies::Study,
    ada: Identity,
    dashboard: Dashboard,
    _stream: AbortOnDropHandle<()>,
}

impl Studied {
    async fn new() -> Self {
        let app = TestApp::new().await;
        let (study, ada) = (open_study(&app, &["attention"]).await, app.join("Ada").await);
        consent(&app, &study, &ada, EVERYTHING).await.unwrap();
        let dashboard = app.watch(&app.start_lesson().await).await;
        let _stream = keep_streaming(settle_in(&app.node.api, &ada).await);
        Self { app, study, ada, dashboard, _stream }
    }
}

/// A problem that takes 4.5 s, reported as it happens.
async fn solve_a_problem(app: &TestApp, student: &Identity) {
    let (tutor, events) = (tutor(app).await, story(student.id, "p", Utc::now(), "+"));
    report(&tutor, &events[..1]).await;
    sleep(Duration::from_millis(4500)).await;
    report(&tutor, &events).await;
}

#[tokio::test]
async fn a_clips_pictures_wait_through_an_error() {
    let Studied { app, study, ada, _stream, .. } = Studied::new().await;
    let disk = FullDisk::at(&app.db, &["INSERT ON study_media"]).await;
    start_clip(&app, &study, &ada).await;
    disk.refuses_a_write().await;
    disk.clear().await;
    eventually(async || app.db.count("study_clips WHERE NOT finished").await == 0).await;
    assert_eq!(app.db.count("study_media JOIN first_refused ON at_ms = last_value").await, 1);
}

#[tokio::test]
async fn a_clip_and_its_measures_wait_through_an_error_that_outlasts_it() {
    let Studied { app, study, ada, mut dashboard, _stream } = Studied::new().await;
    let disk = FullDisk::at(&app.db, &["INSERT ON study_media", "UPDATE OF measures ON study_items"]).await;
    start_clip(&app, &study, &ada).await;
    // Long enough for a clip without pictures to be taken for an empty one.
    eventually(async || app.db.count("study_clips WHERE ends_at > now() - interval '6 seconds'").await == 0).await;
    assert_eq!(app.db.count("study_clips").await, 1, "the clip was dropped");
    saving_becomes(&mut dashboard, Saving::Delayed).await;
    disk.clear().await;

    saving_becomes(&mut dashboard, Saving::Ok).await;
    eventually(async || app.db.count("study_clips WHERE NOT finished").await == 0).await;
    assert_eq!(app.db.count("watchable_clips WHERE length_ms = 4000").await, 1);
    eventually(async || app.db.count("study_items WHERE measures IS NOT NULL").await == 2).await;
}

#[tokio::test]
async fn a_problems_face_statistics_wait_through_an_error() {
    let Studied { app, ada, mut dashboard, _stream, .. } = Studied::new().await;
    let disk = FullDisk::at(&app.db, &["INSERT ON problem_faces"]).await;
    solve_a_problem(&app, &ada).await;
    disk.refuses_a_write().await;
    saving_becomes(&mut dashboard, Saving::Delayed).await;
    disk.clear().await;
    eventually(async || app.db.count("problem_faces WHERE whole <> '{}'").await == 1).await;
    saving_becomes(&mut dashboard, Saving::Ok).await;
}

#[tokio::test]
async fn a_withdrawal_reaches_what_waits_and_is_no_loss() {
    let Studied { app, study, ada, mut dashboard, _stream } = Studied::new().await;
    let disk = FullDisk::at(&app.db, &["INSERT ON study_media", "INSERT ON problem_faces"]).await;
    start_clip(&app, &study, &ada).await;
    solve_a_problem(&app, &ada).await;
    saving_becomes(&mut dashboard, Saving::Delayed).await;
    app.admin.as_student(&ada).delete(&format!("/api/me/studies/{}", study.id)).await.unwrap();
    disk.clear().await;

    shown(&mut dashboard, |shown| shown.health.saving != Saving::Delayed).await;
    assert_eq!(dashboard.shown.health.saving, Saving::Ok);
    eventually(async || app.db.count("problem_faces").await == 1).await;
    assert_eq!(app.db.count("study_media").await + app.db.count("problem_faces WHERE embedding <> '{}'").await, 0);
}

#[tokio::test]
async fn a_server_that_falls_behind_the_bus_mends_its_line() {
    let (app, far_bus) = (TestApp::new().await, Arc::<InProcessBus>::default());
    let far = TestNode::start(&app.db, far_bus.clone(), |_| {}).await;
    let mut events = app.bus.subscribe();
    // All reaches the far server, but the first summary of much of a period is at once buried under repeats of the
    // event before it. The server shares this thread, so it cannot read meanwhile.
    let relay = tokio::spawn(async move {
        let (mut before, mut is_buried) = (None, false);
        while let Ok(event) = events.recv().await {
            far_bus.publish(event.clone());
            match find(&json!(event), "screen_ms").and_then(Value::as_u64) {
                None => before = Some(event),
                Some(2501..) if !is_buried => {
                    let mut reader = far_bus.subscribe();
                    before.iter().cycle().take(20_000).for_each(|event| far_bus.publish(event.clone()));
                    is_buried = matches!(reader.try_recv(), Err(TryRecvError::Lagged(_)));
                    assert!(is_buried, "the bus has room for it all");
                }
                Some(_) => {}
            }
        }
    });
    let lesson = app.start_lesson().await;
    let mut near_dashboard = app.watch(&lesson).await;
    let mut far_dashboard = Dashboard::open(&far.reached_by(&app.admin), lesson.id).await.unwrap();
    let _stream = keep_streaming(app.attend("Ada").await.1);

    shown(&mut near_dashboard, |shown| shown.line.len() > 1).await;
    shown(&mut far_dashboard, |shown| shown.line.starts_with(&near_dashboard.shown.line)).await;
    assert!(!relay.is_finished());
}

/// A link to Postgres that can hold back the replies in which a name comes.
struct SlowLink {
    holds: watch::Sender<bool>,
    /// How many such replies have reached it.
    replies: watch::Sender<u32>,
}

impl SlowLink {
    /// Servers that are added from now on use it.
    async fn put_before(db: &mut Database, name: &'static str) -> Arc<Self> {
        let link = Arc::new(Self { holds: watch::Sender::new(false), replies: watch::Sender::new(0) });
        let (listener, port) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), db.through_link.get_port());
        db.through_link = db.through_link.clone().port(listener.local_addr().unwrap().port());
        let own = link.clone();
        tokio::spawn(async move {
            while let Ok((server, _)) = listener.accept().await {
                tokio::spawn(own.clone().carry(server, port, name));
            }
        });
        link
    }

    async fn carry(self: Arc<Self>, server: TcpStream, port: u16, name: &str) -> std::io::Result<()> {
        let postgres = TcpStream::connect(("127.0.0.1", port)).await?;
        server.set_nodelay(true).and(postgres.set_nodelay(true))?;
        let ((mut requests, mut to_server), (mut replies, mut to_postgres)) =
            (server.into_split(), postgres.into_split());
        tokio::spawn(async move { tokio::io::copy(&mut requests, &mut to_postgres).await });
        let mut reply = Vec::with_capacity(1 << 16);
        while replies.read_buf(&mut reply).await? > 0 {
            if String::from_utf8_lossy(&reply).contains(name) {
                self.replies.send_modify(|count| *count += 1);
                let _ = self.holds.subscribe().wait_for(|holds| !holds).await;
            }
            to_server.write_all(&reply).await?;
            reply.clear();
        }
        Ok(())
    }

    async fn next_reply(&self) {
        soon(self.replies.subscribe().changed()).await.unwrap();
    }
}

#[tokio::test]
async fn a_reply_from_before_an_exemption_or_a_guardians_withdrawal_does_not_undo_it() {
    let mut app = TestApp::new().await;
    let link = SlowLink::put_before(&mut app.db, "Lovelace").await;
    let (slow, ada) = (app.add_node().await, app.join("Ada Lovelace").await);
    require_guardians(&app).await;
    set_guardians_consent(&app, &app.class, &ada, true).await;
    app.start_lesson().await;
    let mut student = Student::connect(&slow.api, &ada, None).await.unwrap();
    student.take_seat().await.unwrap();
    let standing = |message| match message {
        ToStudent::Standing { exempt, camera_allowed, .. } => Some((exempt, camera_allowed)),
        _ => None,
    };

    link.holds.send_replace(true);
    during(&mut student, link.next_reply()).await;
    set_exempt(&app, &ada, true).await;
    set_guardians_consent(&app, &app.class, &ada, false).await;
    hear(&mut student, |message| standing(message).filter(|now| *now == (true, false))).await;
    link.holds.send_replace(false);
    // The server asks again only after it has dealt with the last reply.
    tokio::select! {
        biased;
        undone = hear(&mut student, |message| standing(message).filter(|now| *now != (true, false))) => {
            panic!("exempt and camera_allowed went back to {undone:?}")
        }
        () = link.next_reply() => {}
    }
}
