//! Tells tutor programs of changes of attention that last, and of a head that stays down.

use std::time::Duration;

use rapt_engagement::{Attention, FlagChange, FlagKind};
use rapt_protocol::problems::{TutorNews, TutorSignal, TutorStudent};

use crate::{Output, Pipeline};

/// A glance is no change of attention.
const LASTING: Duration = Duration::from_secs(2);

pub(crate) struct ToldAttention {
    told: Attention,
    /// The latest reading, and since when it has held.
    latest: (Attention, Duration),
}

impl Default for ToldAttention {
    fn default() -> Self {
        Self { told: Attention::Unknown, latest: (Attention::Unknown, Duration::ZERO) }
    }
}

impl Pipeline {
    pub(crate) fn tell_tutors(&mut self, attention: Attention) {
        let (latest, since) = self.told_tutors.latest;
        if latest != attention {
            self.told_tutors.latest = (attention, self.now);
        } else if self.now >= since + LASTING {
            self.signal(attention);
        }
    }

    pub(crate) fn tell_tutors_of_leaving(&mut self) {
        self.signal(Attention::Unknown);
    }

    pub(crate) fn tell_tutors_of_flag(&mut self, change: FlagChange) {
        let (FlagChange::Raised(flag) | FlagChange::Cleared { flag, .. }) = change;
        if flag.kind == FlagKind::HeadDown {
            self.send_signal(TutorNews::HeadDown { down: matches!(change, FlagChange::Raised(_)) });
        }
    }

    fn signal(&mut self, attention: Attention) {
        if attention != self.told_tutors.told && self.send_signal(TutorNews::Attention { attention }) {
            self.told_tutors.told = attention;
        }
    }

    /// Whether the policy let it leave.
    fn send_signal(&mut self, news: TutorNews) -> bool {
        let (time, class, lesson) = (self.lesson.started_at + self.now, self.lesson.class, self.lesson.id);
        let student = TutorStudent { id: self.student.id, external_id: None };
        let signal = self.policy().signal(TutorSignal { time, class, lesson, student, news });
        signal.map(|signal| self.emit(Output::Signal(signal))).is_some()
    }
}
