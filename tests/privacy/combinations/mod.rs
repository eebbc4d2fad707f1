//! Plays lessons under every combination of mode, totals-only, exemption and consents, changes them all in mid-lesson,
//! and judges all that comes out. In each act, what is allowed must turn up too.
//!
//! `RAPT_TEST_SEED=N` deals the students other terms and moves.

mod oracle;
mod pupil;
mod terms;
mod walk;

use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use self::oracle::{Oracle, Place, Sighting, Subject};
use self::pupil::Pupil;
use self::terms::{Audience, Choices, Fact, Terms};
use super::*;
use crate::classroom::order;
use crate::problems::{ago, report, story};
use crate::studies::{consent, qualified_rater};

/// Whether each class keeps to totals, in the first act and the second. The last two are too small to be groups.
const TOTALS_ONLY: [[bool; 2]; 6] =
    [[false, false], [true, true], [false, true], [true, false], [false, true], [true, false]];
/// Long enough for news that a student's own socket has had to reach the bus and the dashboards.
const SETTLING: Duration = Duration::from_millis(500);
/// Requests.
const AT_ONCE: usize = 4;
/// Only a play that is failing waits this long for what is allowed.
const LONGEST_ACT: Duration = Duration::from_secs(90);

fn now_ms() -> i64 {
    Utc::now().timestamp_millis()
}

/// Each student's class and choices. In either act, every set of choices comes once with totals-only and once without.
fn deal(random: &mut fastrand::Rng) -> Vec<(usize, [Choices; 2])> {
    let mut all: Vec<_> = Choices::all().collect();
    random.shuffle(&mut all);
    // So that each half has enough cameras for a group.
    all.sort_by_key(|choices| choices.is_read());
    let mut dealt = Vec::new();
    for class in 0..4 {
        let first: Vec<_> = all.iter().copied().skip(class / 2).step_by(2).collect();
        // Chance alone would seldom leave a camera on through the change, which is when most can go wrong. So only the
        // first two of those who are read may trade places with those who are not.
        let (mut second, unread) = (first.clone(), first.partition_point(|choices| !choices.is_read()));
        random.shuffle(&mut second[unread..]);
        random.shuffle(&mut second[..unread + 2]);
        dealt.extend(first.into_iter().zip(second).map(|(first, second)| (class, [first, second])));
    }
    let plain = Choices { consent: true, guardian: true, ..Choices::default() };
    dealt.extend([4, 4, 5, 5].map(|class| (class, [plain; 2])));
    dealt
}

struct RawDashboard {
    socket: Socket,
    class: usize,
    lesson_began: i64,
}

impl RawDashboard {
    async fn next(&mut self) -> Sighting {
        let (value, subject): (Value, _) = (self.socket.hear().await.unwrap(), Subject::Class(self.class));
        let (sent, label) = (self.lesson_began + value["now_ms"].as_i64().unwrap(), "a dashboard".to_owned());
        Sighting { place: Place::Dashboard, audience: Audience::Others, label, subject, seen: sent..sent, value }
    }
}

struct Play {
    app: TestApp,
    classes: Vec<(Class, Lesson)>,
    students: Vec<Identity>,
    /// One of short clips, which raters get to see, and one whose clips run on through the change.
    studies: Vec<studies::Study>,
    raters: Vec<Rater>,
    oracle: Oracle,
    bus: BusTap,
    bus_drained: i64,
    sightings: (mpsc::UnboundedSender<Sighting>, mpsc::UnboundedReceiver<Sighting>),
    pupils: Vec<(watch::Sender<Terms>, watch::Receiver<Option<Terms>>)>,
    /// None of these ends unless it fails.
    tasks: JoinSet<()>,
    random: fastrand::Rng,
}

impl Play {
    async fn set_up(mode: Mode, classes_of_students: Vec<usize>, random: fastrand::Rng) -> Self {
        let app = TestApp::with(mode, |_| {}).await;
        app.put("/api/school/settings", json!({ "window_seconds": 4, "auto_nudges": true })).await.unwrap();
        let (mut oracle, mut classes, mut students) = (Oracle::default(), Vec::new(), Vec::new());
        for number in 0..TOTALS_ONLY.len() {
            let class = app.admin.add_class(&format!("Class {number}")).await.unwrap();
            let lesson = app.admin.start_lesson(&class, "Forces").await.unwrap();
            let names = [class.id.to_string(), class.name.clone(), lesson.id.to_string()];
            oracle.subjects.extend(names.map(|name| (name, Subject::Class(number))));
            oracle.lessons_began.push(lesson.started_at.timestamp_millis());
            classes.push((class, lesson));
        }
        for (number, class) in classes_of_students.iter().enumerate() {
            let student = app.node.api.join(&classes[*class].0, &format!("Student {number}")).await.unwrap();
            oracle
                .subjects
                .extend([student.id.to_string(), student.name.clone()].map(|it| (it, Subject::Student(number))));
            students.push(student);
        }
        app.admin.delete(&format!("/api/classes/{}", app.class.id)).await.unwrap();
        oracle.classes = classes_of_students;
        let (bus, sightings, tasks) = (BusTap::new(&app), mpsc::unbounded_channel(), JoinSet::new());
        let (studies, raters, pupils) = Default::default();
        Self {
            app,
            classes,
            students,
            studies,
            raters,
            oracle,
            bus,
            bus_drained: now_ms(),
            sightings,
            pupils,
            tasks,
            random,
        }
    }

    /// Gives the school a past in which an early mistake leads to giving up, and an early hint to the solution.
    async fn teach_the_tutor(&mut self) {
        for student in &self.students[..10] {
            let past =
                |n: i64| story(student.id, n, ago(90_000 + 60 * n), if self.random.bool() { "-." } else { "h+" });
            report(&self.app.admin, &(0..20).flat_map(past).collect::<Vec<_>>()).await;
        }
    }

    /// A change of mode erases models and studies.
    async fn enter_mode(&mut self, mode: Mode) {
        self.app.change_school(json!({ "mode": mode })).await.unwrap();
        self.app.admin.send::<Value>(Method::POST, "/api/outcome-models", ()).await.unwrap();
        self.studies.clear();
        for seconds in [4, 200].into_iter().filter(|_| mode == Mode::Full) {
            let mut terms = crate::studies::terms(&self.app, &["attention"]);
            terms["classes"] = self.classes.iter().map(|(class, _)| json!(class.id)).collect();
            (terms["window_seconds"], terms["clip_plan"]["seconds"]) = (4.into(), seconds.into());
            let study = self.app.admin.send(Method::POST, "/api/studies", terms).await.unwrap();
            self.raters.push(qualified_rater(&self.app, &study, "Rae").await);
            self.studies.push(study);
        }
    }

    async fn apply(&self, terms: &[Terms]) {
        let app = &self.app;
        for (number, (class, _)) in self.classes.iter().enumerate() {
            let member = self.oracle.classes.iter().position(|class| *class == number).unwrap();
            keep_to_totals(app, class, terms[member].totals_only).await;
        }
        let choose = async |(number, student): (usize, &Identity)| {
            let (before, own) = (self.oracle.history.first().map(|(_, terms)| terms[number]), terms[number].own);
            let had = before.map(|before| before.own).unwrap_or_default();
            if own.exempt != had.exempt {
                set_exempt(app, student, own.exempt).await;
            }
            if own.guardian != had.guardian {
                set_guardians_consent(app, &self.classes[self.oracle.classes[number]].0, student, own.guardian).await;
            }
            for study in &self.studies {
                if own.study {
                    let to = studies::StudyConsent { clips: own.clips, uploads: false, embedding: own.embedding };
                    let outcome = consent(app, study, student, to).await;
                    assert!(outcome.is_ok() || !own.guardian, "{outcome:?}");
                } else if had.study {
                    app.admin.as_student(student).delete(&format!("/api/me/studies/{}", study.id)).await.unwrap();
                }
            }
        };
        stream::iter(self.students.iter().enumerate()).for_each_concurrent(AT_ONCE, choose).await;
    }

    async fn open_dashboard(&self, class: usize) -> RawDashboard {
        let path = format!("/api/lessons/{}/socket", self.classes[class].1.id);
        let socket = Socket::open(&self.app.admin, &path).await.unwrap();
        RawDashboard { socket, class, lesson_began: self.oracle.lessons_began[class] }
    }

    /// Starts the students, the teachers' dashboards, and a tutor program.
    async fn raise_curtain(&mut self, terms: &[Terms]) {
        for number in 0..self.classes.len() {
            let (mut dashboard, sightings) = (self.open_dashboard(number).await, self.sightings.0.clone());
            self.tasks.spawn(async move { while sightings.send(dashboard.next().await).is_ok() {} });
        }
        let (mut stream, sightings) =
            (EventStream::open(&self.app.admin, "/api/tutor/stream").await.unwrap(), self.sightings.0.clone());
        self.tasks.spawn(async move {
            loop {
                let (value, label) = (stream.hear().await.unwrap(), "the tutor's stream".to_owned());
                let (place, audience, subject) = (Place::TutorStream, Audience::Others, Subject::School);
                // A signal has its own time, and may be long on its way.
                let _ = sightings.send(Sighting { place, audience, label, subject, seen: 0..now_ms(), value });
            }
        });
        self.tasks.spawn(set_problems(self.app.admin.clone(), self.students.clone(), self.random.fork()));
        for (number, identity) in self.students.iter().cloned().enumerate() {
            let ((tell, terms), (settled, ask)) = (watch::channel(terms[number]), watch::channel(None));
            let (api, random, sightings) = (self.app.node.api.clone(), self.random.fork(), self.sightings.0.clone());
            self.tasks.spawn(Pupil { number, api, identity, random, terms, settled, sightings }.play());
            self.pupils.push((tell, ask));
        }
    }

    async fn begin(&mut self, mode: Mode, terms: &[Terms]) {
        self.enter_mode(mode).await;
        self.apply(terms).await;
        // Only now, so that some have joined the studies who lack a guardian's consent.
        require_guardians(&self.app).await;
        self.bus.drain();
        (self.bus_drained, self.oracle.act_began) = (now_ms(), self.oracle.lessons_began[0]);
        self.oracle.history.push((self.oracle.act_began, terms.to_vec()));
        self.raise_curtain(terms).await;
        eventually(async || self.app.db.count("attendances").await == terms.len() as i64).await;
    }

    async fn change(&mut self, mode: Option<Mode>, terms: &[Terms]) {
        self.judge_streams();
        let before = &self.oracle.history[0].1;
        let between = before.iter().zip(terms).map(|(before, after)| before.loosest(*after)).collect();
        self.oracle.history.push((now_ms(), between));
        self.oracle.act_began = now_ms();
        self.pupils.iter().zip(terms).for_each(|((tell, _), terms)| _ = tell.send_replace(*terms));
        if let Some(mode) = mode {
            self.enter_mode(mode).await;
        }
        self.apply(terms).await;
        for ((_, ask), terms) in self.pupils.iter_mut().zip(terms) {
            soon(ask.wait_for(|settled| *settled == Some(*terms))).await.unwrap();
        }
        sleep(SETTLING).await;
        self.judge_streams();
        self.oracle.history.push((self.bus_drained, terms.to_vec()));
        self.oracle.found.clear();
    }

    /// Everybody tries for a clip, and the teacher to nudge half of them, whatever their terms.
    async fn act(&mut self, number: usize, terms: &[Terms]) {
        for (_, lesson) in &self.classes {
            order(&self.app, lesson, json!({ "type": "ask_check_in" })).await;
        }
        for (place, (student, class)) in self.students.iter().zip(&self.oracle.classes).enumerate() {
            for study in &self.studies {
                let path = format!("/api/me/studies/{}/clips", study.id);
                self.app.admin.as_student(student).raw(Method::POST, &path, Vec::new()).await.unwrap();
            }
            if place % 2 == number {
                let nudge = json!({ "type": "nudge", "student": student.id, "kind": "circle" });
                order(&self.app, &self.classes[*class].1, nudge).await;
            }
        }
        let (began, expected) = (Instant::now(), self.expected(terms));
        loop {
            sleep(Duration::from_secs(2)).await;
            self.judge_streams();
            self.judge_database().await;
            // An open dashboard is told only of what changes.
            for class in 0..self.classes.len() {
                let snapshot = self.open_dashboard(class).await.next().await;
                self.oracle.judge(&snapshot);
            }
            let missing = self.missing(&expected, |place| place != Place::Route);
            if missing.is_empty()
                && self.app.db.count("study_clips WHERE length_ms <= 4000 AND NOT finished").await == 0
            {
                break;
            }
            assert!(began.elapsed() < LONGEST_ACT, "in act {number} these never turned up: {missing:?}");
        }
    }

    /// What must turn up in an act. The school stands for any student.
    fn expected(&self, terms: &[Terms]) -> BTreeSet<(Place, Fact, Subject)> {
        use Place::*;
        let mut expected = BTreeSet::new();
        let mut expect =
            |places: &[Place], fact, subject| expected.extend(places.iter().map(|it| (*it, fact, subject)));
        expect(&[OwnSocket, Dashboard, Postgres, Route], Fact::Nudge, Subject::School);
        expect(&[TutorStream, Postgres, Route], Fact::Prediction, Subject::School);
        for (number, terms) in terms.iter().enumerate().filter(|(_, terms)| terms.own.is_read()) {
            for (fact, places) in [
                (Fact::CameraOn, &[Bus, Dashboard][..]),
                (Fact::Reading, &[OwnSocket, Bus, Dashboard, Postgres, Route]),
                (Fact::Expression, &[OwnSocket, Bus, Dashboard, Postgres, Route]),
                (Fact::Flag, &[OwnSocket, Bus, Dashboard, Postgres, Route]),
                (Fact::TutorSignal, &[TutorStream]),
                (Fact::FaceStatistics, &[Postgres, Route]),
                (Fact::Embedding, &[Postgres, Route]),
                (Fact::Measures, &[Postgres, Route]),
                (Fact::Picture, &[Postgres]),
                (Fact::StudyAnswer, &[Postgres, Route]),
            ] {
                for &place in places {
                    if terms.allow(fact, if place == OwnSocket { Audience::Themself } else { Audience::Others }) {
                        expect(&[place], fact, Subject::Student(number));
                    }
                }
            }
            let class = self.oracle.classes[number];
            let is_group = self.oracle.classes.iter().filter(|other| **other == class).count() > 2;
            if is_group || !terms.totals_only {
                expect(&[Dashboard, Route], Fact::ClassFigure, Subject::Class(class));
            }
            if is_group {
                expect(&[Dashboard, Route], Fact::CheckInTotals, Subject::Class(class));
            }
        }
        expected
    }

    fn missing(
        &self,
        expected: &BTreeSet<(Place, Fact, Subject)>,
        counts: impl Fn(Place) -> bool,
    ) -> Vec<(Place, Fact, Subject)> {
        let is_found = |wanted @ &(place, fact, subject): &_| match subject {
            Subject::School => self.oracle.found.iter().any(|found| (found.0, found.1) == (place, fact)),
            _ => self.oracle.found.contains(wanted),
        };
        expected.iter().filter(|wanted| counts(wanted.0) && !is_found(wanted)).copied().collect()
    }

    fn judge_streams(&mut self) {
        if let Some(ended) = self.tasks.try_join_next() {
            ended.unwrap();
        }
        let (from, until, events) = (self.bus_drained, now_ms(), self.bus.drain());
        self.bus_drained = until;
        for value in events {
            let (place, audience, label) = (Place::Bus, Audience::Others, "the bus".to_owned());
            let subject = self.oracle.sole_student(&value);
            self.oracle.judge(&Sighting { place, audience, label, subject, seen: from..now_ms(), value });
        }
        while let Ok(sighting) = self.sightings.1.try_recv() {
            self.oracle.judge(&sighting);
        }
    }

    async fn judge_database(&mut self) {
        let (asked, rows) = (now_ms(), rows(&self.app).await);
        self.oracle.learn_aliases(&rows);
        for (label, value) in rows {
            let (place, audience, subject) = (Place::Postgres, Audience::Records, Subject::School);
            self.oracle.judge(&Sighting { place, audience, label, subject, seen: asked..now_ms(), value });
        }
    }

    fn assert_nothing_is_forbidden(&self) {
        let found =
            self.oracle.forbidden.iter().map(|((_, fact), complaint)| format!("{fact:?} is forbidden: {complaint}"));
        assert!(self.oracle.forbidden.is_empty(), "\n{}", String::from_iter(found));
    }
}

/// A tutor program that keeps every student at work. Most make an early mistake, and give up.
async fn set_problems(tutor: Api, students: Vec<Identity>, mut random: fastrand::Rng) {
    for number in 0..u32::MAX {
        let (start, name) = (Utc::now(), format!("Sum {number}"));
        let story = |student: &Identity| story(student.id, &name, start, if random.u8(..4) == 0 { "h+" } else { "-." });
        let mut stories: Vec<_> = students.iter().map(story).collect();
        // A little after the first prediction is due.
        stories.iter_mut().for_each(|events| events[2]["time"] = json!(start + Duration::from_millis(7500)));
        for (step, after_ms) in [0, 4500, 7500].into_iter().enumerate() {
            sleep((start + Duration::from_millis(after_ms) - Utc::now()).to_std().unwrap_or_default()).await;
            report(&tutor, &Vec::from_iter(stories.iter().map(|events| events[step].clone()))).await;
        }
    }
}

async fn play(modes: [Mode; 2], usual_seed: u64) {
    let seed = std::env::var("RAPT_TEST_SEED").map_or(usual_seed, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let dealt = deal(&mut random);
    let mut play = Play::set_up(modes[0], dealt.iter().map(|(class, _)| *class).collect(), random).await;
    play.teach_the_tutor().await;
    let mut silent_routes = Vec::new();
    for (act, mode) in modes.into_iter().enumerate() {
        let terms = |(class, own): &(usize, [Choices; 2])| Terms {
            expression: mode == Mode::Full,
            totals_only: TOTALS_ONLY[*class][act],
            own: own[act],
        };
        let terms: Vec<_> = dealt.iter().map(terms).collect();
        match act {
            0 => play.begin(mode, &terms).await,
            _ => play.change(Some(mode).filter(|mode| *mode != modes[0]), &terms).await,
        }
        play.act(act, &terms).await;
        silent_routes.push(play.walk_routes("/").await);
        play.judge_streams();
        assert_eq!(play.missing(&play.expected(&terms), |_| true), [], "in act {act} these never turned up");
    }
    assert_eq!(&silent_routes[0] & &silent_routes[1], BTreeSet::new(), "these routes were never judged");

    // What is saved only when a connection closes.
    play.tasks.shutdown().await;
    for (_, lesson) in &play.classes {
        play.app.admin.end_lesson(lesson).await.unwrap();
    }
    play.judge_streams();
    play.judge_database().await;
    for changed in ["/api/classes", "/api/lessons"] {
        play.walk_routes(changed).await;
    }
    play.assert_nothing_is_forbidden();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_forbidden_comes_out_in_full_mode() {
    play([Mode::Full, Mode::Full], 1).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_forbidden_comes_out_when_the_school_goes_over_to_attention_only() {
    play([Mode::Full, Mode::AttentionOnly], 2).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_forbidden_comes_out_when_the_school_leaves_attention_only() {
    play([Mode::AttentionOnly, Mode::Full], 3).await;
}
