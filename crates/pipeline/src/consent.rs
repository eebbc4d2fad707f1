//! What the student has agreed to, and whether their camera may be on.

use rapt_engagement::{Activity, Mode};
use rapt_policy::Entry;
use rapt_protocol::{Presence, ResolvedSettings, Status, ToStudent};
use serde::{Deserialize, Serialize};

use crate::{Pipeline, millis};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Consent {
    #[serde(rename = "consent")]
    mode: Option<Mode>,
    totals_only: bool,
}

impl Consent {
    pub fn to(settings: &ResolvedSettings) -> Self {
        Self { mode: Some(settings.mode), totals_only: settings.totals_only }
    }

    /// Agreeing to attention alone is not agreeing to expression, nor totals to being shown by name.
    fn covers(self, settings: &ResolvedSettings) -> bool {
        (self.mode == Some(settings.mode) || self.mode == Some(Mode::Full))
            && (settings.totals_only || !self.totals_only)
    }
}

impl Pipeline {
    pub fn has_consented(&self) -> bool {
        self.consent.covers(&self.lesson.settings)
    }

    pub fn camera_is_on(&self) -> bool {
        self.tile.status.presence == Presence::CameraOn
    }

    /// It is a consent to the terms that the student saw, which may have changed while it was under way.
    pub(crate) fn take_consent(&mut self, version: Option<u16>, mode: Option<Mode>, totals_only: Option<bool>) {
        if self.has_consented() {
            return;
        }
        let settings = self.lesson.settings;
        let offered = std::mem::replace(&mut self.offered, Consent::to(&settings));
        let given = Consent { mode: mode.or(offered.mode), totals_only: totals_only.unwrap_or(offered.totals_only) };
        if given.covers(&settings) {
            self.consent = given;
            self.record_consent(version);
            self.renew_ticket();
        } else {
            self.say(ToStudent::Settings { settings });
            self.complain("the settings have changed, so consent is needed again");
        }
    }

    pub(crate) fn record_consent(&mut self, version: Option<u16>) {
        self.record(Entry::Consented { at: self.lesson.started_at + self.now, version });
    }

    /// Why the camera must be off, if it must.
    pub(crate) fn camera_bar(&self) -> Option<&'static str> {
        if !self.has_consented() {
            Some("the camera cannot go on before consent")
        } else if self.student.camera_barred {
            Some("the camera cannot go on without a guardian's consent")
        } else {
            (self.lesson.settings.activity == Activity::Break).then_some("the camera cannot go on in a break")
        }
    }

    pub(crate) fn switch_camera(&mut self, on: bool) {
        if on == self.camera_is_on() {
            return;
        }
        self.forget_track();
        self.tracker.set_paused(self.now, !on);
        self.pass_on_events();
        self.tile.status = match on {
            true => Status::seen(&self.tracker.reading(), self.tracker.flags(), millis(self.now)),
            false => Status::unseen(Presence::CameraOff, millis(self.now)),
        };
        self.publish_tile();
        self.say(ToStudent::Reading { frame: None, status: self.tile.status.clone() });
    }
}
