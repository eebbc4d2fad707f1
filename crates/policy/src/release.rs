//! What leaves a student's pipeline.

use rapt_engagement::{FlagChange, Mode};
use rapt_protocol::problems::TutorSignal;
use rapt_protocol::{Presence, Status, Tile};

use crate::{Clip, Entry, Policy, Record, Released, Share};

impl Policy {
    pub fn tile(&self, mut tile: Tile) -> Released<Tile> {
        let Status { presence, since_ms, .. } = tile.status;
        // The time goes too, as it moves with each change of attention.
        let presence_alone = || Status::unseen(presence, if presence == Presence::CameraOn { 0 } else { since_ms });
        tile.status = self.show(tile.status.into(), 1).unwrap_or_else(presence_alone);
        tile.status.flags.retain(|_| self.singles_out());
        tile.status.affect.take_if(|_| !self.measures_face());
        Released(tile)
    }

    pub fn record(&self, mut record: Record) -> Option<Released<Record>> {
        let is_allowed = match &mut record.entry {
            Entry::Joined | Entry::Consented { .. } | Entry::Pooled { .. } | Entry::CheckIn(_) => true,
            &mut Entry::Summary(summary) => {
                if !self.shows_individuals() {
                    record.entry = Entry::Pooled { summary, part: fastrand::i64(..) };
                }
                true
            }
            Entry::Flag(FlagChange::Raised(_)) => self.singles_out(),
            // The change of settings that forbids a standing flag must be able to close it.
            Entry::Flag(FlagChange::Cleared { .. }) => true,
            Entry::Nudge(nudge) if nudge.automatic => self.singles_out(),
            Entry::Nudge(_) => self.allows_nudges(),
            Entry::Face { trace, .. } => {
                trace.embedding.retain(|_| self.keeps_embedding());
                self.measures_face()
            }
            Entry::StudyCheckIn { .. } => self.in_a_study,
            Entry::Picture { .. } | Entry::Measures(..) => self.gives_to_studies(),
        };
        self.redact(record).filter(|_| is_allowed).map(Released)
    }

    pub fn signal(&self, signal: TutorSignal) -> Option<Released<TutorSignal>> {
        self.singles_out().then_some(Released(signal))
    }

    pub fn clip(&self, clip: Clip) -> Option<Released<Clip>> {
        self.gives_to_studies().then_some(Released(clip))
    }
}

impl Released<Record> {
    /// The bus is told nothing that the store is not.
    pub fn share(&self) -> Option<Released<Share>> {
        Some(Released(match self.entry {
            Entry::Summary(summary) => Share::Named(self.student, summary),
            Entry::Pooled { summary, .. } => Share::Pooled(summary),
            Entry::CheckIn(answer) => Share::CheckIn(answer),
            _ => return None,
        }))
    }

    /// A change of mode reaches back to what is waiting to be saved.
    pub fn under(self, mode: Mode) -> Option<Self> {
        Policy::for_own_data(mode).redact(self.0).map(Self)
    }
}
