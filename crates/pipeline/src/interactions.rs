//! What passes between a student and their teachers: help, check-ins, snoozing and nudges.

use std::time::Duration;

use rapt_engagement::Attention;
use rapt_policy::{CHANGE_OF_MIND_MS, CheckIn, Entry, Nudge, StudentProfile};
use rapt_protocol::ToStudent;
use rapt_protocol::classroom::{Action, Feeling};

use crate::{Pipeline, millis};

/// Whatever misled the camera is probably still there.
const QUIET_AFTER_WRONG_FLAG: Duration = Duration::from_secs(600);

impl Pipeline {
    /// Takes a teacher's action that is meant for this student.
    pub fn act(&mut self, action: &Action) {
        let (now_ms, interactions) = (millis(self.now), &mut self.tile.interactions);
        match action {
            Action::AskCheckIn => {
                self.checked_in_ms = None;
                return self.say(ToStudent::CheckInAsked);
            }
            Action::Acknowledge { .. } => {
                (interactions.acknowledged_ms, interactions.help_since_ms) = (Some(now_ms), None)
            }
            Action::Snooze { minutes, .. } => {
                interactions.snoozed_until_ms = Some(now_ms + u32::from(*minutes) * 60_000)
            }
            Action::Nudge { kind, text, .. } => {
                if interactions.was_just_nudged(self.now) || !self.policy().allows_nudges() {
                    return;
                }
                self.nudger.make_way(self.now);
                self.nudge(Nudge { at: self.now, kind: Some(*kind), automatic: false, came_back: None }, text.clone());
            }
        }
        self.tell_standing();
    }

    /// A teacher has marked a standing flag as wrong.
    pub fn doubt_baseline(&mut self) {
        let until = &mut self.tile.interactions.snoozed_until_ms;
        *until = Some(millis(self.now + QUIET_AFTER_WRONG_FLAG)).max(*until);
        self.say(ToStudent::CheckBaseline);
        self.tell_standing();
    }

    pub(crate) fn want_help(&mut self, wanted: bool) {
        let since = &mut self.tile.interactions.help_since_ms;
        *since = wanted.then(|| since.unwrap_or(millis(self.now)));
        self.tell_standing();
    }

    pub(crate) fn check_in(&mut self, feeling: Feeling) {
        let now_ms = millis(self.now);
        let at_ms = self.checked_in_ms.filter(|last| now_ms < last + CHANGE_OF_MIND_MS).unwrap_or(now_ms);
        self.checked_in_ms = Some(at_ms);
        self.record(Entry::CheckIn(CheckIn::new(at_ms, self.voter, feeling)));
        self.record(Entry::StudyCheckIn { at_ms, feeling });
    }

    /// Ends a snooze that has run out, and draws and follows automatic nudges.
    pub(crate) fn follow_nudges(&mut self, attention: Attention) {
        if self.tile.interactions.snoozed_until_ms.is_some_and(|until| until <= millis(self.now)) {
            self.tell_standing();
        }
        if let Some(result) = self.nudger.follow(self.now, attention) {
            self.record(Entry::Nudge(result));
        }
        if self.lesson.settings.auto_nudges
            && !self.tile.interactions.was_just_nudged(self.now)
            && let Some(nudge) =
                self.nudger.draw(self.now, attention, self.tracker.flags(), |arms| fastrand::usize(..arms))
        {
            self.nudge(nudge, None);
            self.tell_standing();
        }
    }

    /// Brings the tracker, the tile, the ticket and the student up to date.
    pub(crate) fn tell_standing(&mut self) {
        let interactions = &mut self.tile.interactions;
        interactions.snoozed_until_ms.take_if(|until| *until <= millis(self.now));
        let (help_wanted, is_snoozed) = (interactions.help_since_ms.is_some(), interactions.snoozed_until_ms.is_some());
        self.tracker.set_muted(is_snoozed || !self.policy().singles_out());
        self.report(None, &self.tracker.reading());
        self.publish_tile();
        self.renew_ticket();
        let StudentProfile { name, exempt, camera_barred, .. } = self.student.clone();
        self.say(ToStudent::Standing { name, help_wanted, exempt, camera_allowed: !camera_barred });
    }

    fn nudge(&mut self, nudge: Nudge, text: Option<String>) {
        self.record(Entry::Nudge(nudge));
        if let Some(kind) = nudge.kind {
            self.tile.interactions.nudged_ms = Some(millis(nudge.at));
            self.say(ToStudent::Nudge { kind, text });
        }
    }
}
