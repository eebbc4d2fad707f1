//! What passes between a student and their teachers: help, check-ins, snoozing and nudges.

use std::time::Duration;

use rapt_engagement::{Attention, NUDGE_GAP, Nudge};
use rapt_protocol::classroom::{Action, Feeling, Topic};
use rapt_protocol::{CloseReason, Entry, ToStudent};

use super::{Output, Seat};
use crate::{Entrant, Event, millis};

/// Whatever misled the camera is probably still there.
const QUIET_AFTER_WRONG_FLAG: Duration = Duration::from_secs(600);
/// A student who changes their mind quicker than this replaces their answer.
const CHECK_IN_STEP_MS: u32 = 5000;

/// What reaches a seat from the rest of the server.
#[derive(Clone)]
pub(crate) enum Letter {
    Student(Entrant),
    Action(Action),
    WrongFlag,
    Changed(Topic),
}

impl Seat {
    pub(super) fn open(&mut self, letter: Letter) {
        let now = self.lesson.now();
        match letter {
            Letter::Student(student) => return self.update_student(student),
            Letter::Changed(topic) => return self.say(ToStudent::Changed { topic }),
            Letter::Action(Action::AskCheckIn) => return self.say(ToStudent::CheckInAsked),
            Letter::Action(Action::Acknowledge { .. }) => {
                (self.tile.care.acknowledged_ms, self.tile.care.help_since_ms) = (Some(millis(now)), None);
            }
            Letter::Action(Action::Snooze { minutes, .. }) => {
                self.tile.care.snoozed_until_ms = Some(millis(now) + u32::from(minutes) * 60_000);
            }
            Letter::Action(Action::Nudge { kind, text, .. }) => {
                if self.student.exempt || self.was_just_nudged(now) {
                    return;
                }
                self.nudger.make_way(now);
                self.nudge(Nudge { at: now, kind: Some(kind), automatic: false, came_back: None }, text);
            }
            Letter::WrongFlag => {
                let until = Some(millis(now + QUIET_AFTER_WRONG_FLAG));
                self.tile.care.snoozed_until_ms = self.tile.care.snoozed_until_ms.max(until);
                self.say(ToStudent::CheckBaseline);
            }
        }
        self.tell_care();
    }

    /// Takes in what the database now says of the student.
    fn update_student(&mut self, student: Entrant) {
        if student == self.student {
            return;
        }
        (self.tile.name, self.tile.care.exempt) = (student.name.clone(), student.exempt);
        self.tile.care.removed = student.removed_from == Some(self.lesson.id());
        if self.tile.care.removed {
            self.outputs.push(Output::Close(CloseReason::Removed));
        }
        self.student = student;
        self.obey_camera_rules();
        self.tell_care();
    }

    pub(super) fn want_help(&mut self, wanted: bool) {
        let since = &mut self.tile.care.help_since_ms;
        *since = wanted.then(|| since.unwrap_or(millis(self.lesson.now())));
        self.tell_care();
    }

    pub(super) fn check_in(&mut self, feeling: Feeling) {
        let now = millis(self.lesson.now());
        let at_ms = self.checked_in_ms.filter(|last| now < last + CHECK_IN_STEP_MS).unwrap_or(now);
        self.checked_in_ms = Some(at_ms);
        self.record(Entry::CheckIn { at_ms, feeling });
        self.node.bus.publish(Event::CheckIn { lesson: self.lesson.id(), student: self.tile.id, feeling });
    }

    /// Once a tick.
    pub(super) fn tend(&mut self, attention: Attention) {
        let now = self.lesson.now();
        if self.tile.care.snoozed_until_ms.is_some_and(|until| until <= millis(now)) {
            self.tell_care();
        }
        if let Some(result) = self.nudger.follow(now, attention).filter(|_| !self.settings.totals_only) {
            self.record(Entry::Nudge(result));
        }
        if self.settings.auto_nudges
            && !self.was_just_nudged(now)
            && let Some(nudge) = self.nudger.draw(now, attention, self.tracker.flags(), |arms| fastrand::usize(..arms))
        {
            self.nudge(nudge, None);
            self.tell_care();
        }
    }

    /// Brings the tracker, the tile, the ticket and the student up to date.
    pub(super) fn tell_care(&mut self) {
        let (now, care) = (millis(self.lesson.now()), &mut self.tile.care);
        care.snoozed_until_ms.take_if(|until| *until <= now);
        let help_wanted = care.help_since_ms.is_some();
        self.tracker.set_muted(care.exempt || care.snoozed_until_ms.is_some() || self.settings.totals_only);
        self.report(None, &self.tracker.reading());
        self.publish_tile();
        self.renew_ticket();
        let Entrant { name, exempt, camera_barred, .. } = self.student.clone();
        self.say(ToStudent::Standing { name, help_wanted, exempt, camera_allowed: !camera_barred });
    }

    fn was_just_nudged(&self, now: Duration) -> bool {
        self.tile.care.nudged_ms.is_some_and(|last| millis(now) < last + millis(NUDGE_GAP))
    }

    fn nudge(&mut self, nudge: Nudge, text: Option<String>) {
        self.record(Entry::Nudge(nudge));
        if let Some(kind) = nudge.kind {
            self.tile.care.nudged_ms = Some(millis(nudge.at));
            self.say(ToStudent::Nudge { kind, text });
        }
    }
}
