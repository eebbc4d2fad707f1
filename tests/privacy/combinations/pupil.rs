//! One student of the play. They do as their terms say about consent, and otherwise try everything: one who has not
//! consented, or has no guardian's consent, sends frames all the same.

use tokio::sync::{mpsc, watch};

use super::oracle::{Place, Sighting, Subject};
use super::terms::{Audience, Terms};
use super::*;

pub struct Pupil {
    pub number: usize,
    pub api: Api,
    pub identity: Identity,
    pub random: fastrand::Rng,
    pub terms: watch::Receiver<Terms>,
    /// The terms that the server has last been found to go by, and that the student has acted on.
    pub settled: watch::Sender<Option<Terms>>,
    pub sightings: mpsc::UnboundedSender<Sighting>,
}

/// What the server has said on this connection.
#[derive(Default)]
struct Told {
    expression_and_totals: Option<(bool, bool)>,
    exempt_and_guardian: Option<(bool, bool)>,
    is_calibrated: bool,
}

impl Told {
    fn take_in(&mut self, message: &ToStudent) {
        match message {
            ToStudent::Welcome { settings, .. } | ToStudent::Settings { settings } => {
                self.expression_and_totals = Some((settings.mode == Mode::Full, settings.totals_only));
            }
            ToStudent::Standing { exempt, camera_allowed, .. } => {
                self.exempt_and_guardian = Some((*exempt, *camera_allowed));
            }
            // Whoever kept looking away now would have that taken for their screen, and never be flagged.
            ToStudent::BaselineLost => self.is_calibrated = false,
            _ => {}
        }
        self.is_calibrated |= matches!(message, ToStudent::Calibrated | ToStudent::Welcome { calibrated: true, .. });
    }

    fn agrees_with(&self, terms: Terms) -> bool {
        self.expression_and_totals == Some((terms.expression, terms.totals_only))
            && self.exempt_and_guardian == Some((terms.own.exempt, terms.own.guardian))
    }
}

impl Pupil {
    pub async fn play(mut self) {
        let (mut ticket, mut agreed) = (None, None);
        loop {
            let mut student = Student::connect(&self.api, &self.identity, ticket).await.unwrap();
            self.stay(&mut student, &mut agreed).await;
            // Consent is taken back by coming again without the ticket.
            ticket = student.ticket.filter(|_| agreed.is_some());
        }
    }

    /// Returns when the student should reconnect. `agreed` is what they last consented to.
    async fn stay(&mut self, student: &mut Student, agreed: &mut Option<Terms>) {
        let (mut told, mut acted_on, mut is_away, mut next_move) = (Told::default(), None, true, Instant::now());
        loop {
            let terms = *self.terms.borrow_and_update();
            if told.agrees_with(terms) && acted_on.replace(terms) != Some(terms) {
                let covers = |it: &mut Terms| it.expression >= terms.expression && it.totals_only <= terms.totals_only;
                if terms.own.consent {
                    let mode = if terms.expression { Mode::Full } else { Mode::AttentionOnly };
                    let consent = json!({ "type": "consent", "mode": mode, "totals_only": terms.totals_only });
                    student.socket.say(consent).await.unwrap();
                    *agreed = agreed.take_if(covers).or(Some(terms));
                } else if agreed.take_if(covers).is_some() {
                    return;
                }
                student.socket.say(json!({ "type": "camera", "on": true })).await.unwrap();
                self.settled.send_replace(Some(terms));
            }
            // Slower than the pace, to leave the cores to other tests.
            student.fps = if terms.own.is_read() { 1.25 } else { 0.5 };
            tokio::select! {
                message = student.hear() => {
                    let message = message.unwrap();
                    told.take_in(&message);
                    self.note(&message);
                }
                _ = self.terms.changed() => {}
                () = tokio::time::sleep_until(next_move), if acted_on.is_some() => {
                    if is_away && told.is_calibrated && self.random.u8(..6) == 0 {
                        return;
                    }
                    is_away = !is_away && told.is_calibrated;
                    next_move = Instant::now() + self.make_move(student, is_away).await;
                }
            }
        }
    }

    /// Returns how long to keep it up: long enough to raise a flag, or to clear one.
    async fn make_move(&mut self, student: &mut Student, is_away: bool) -> Duration {
        let feeling = self.random.choice(FEELINGS).unwrap();
        student.socket.say(json!({ "type": "check_in", "feeling": feeling })).await.unwrap();
        if self.random.u8(..4) == 0 {
            student.socket.say(json!({ "type": "help", "wanted": self.random.bool() })).await.unwrap();
        }
        act(student, if is_away { Act::LookingAway } else { Act::Watching }).await;
        Duration::from_millis(self.random.u64(if is_away { 4000..5000 } else { 2700..3500 }))
    }

    fn note(&self, message: &ToStudent) {
        let (now, label) = (now_ms(), format!("the socket of {}", self.identity.name));
        let (place, audience, subject) = (Place::OwnSocket, Audience::Themself, Subject::Student(self.number));
        let _ =
            self.sightings.send(Sighting { place, audience, label, subject, seen: now..now, value: json!(message) });
    }
}
