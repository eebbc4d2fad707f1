//! Tells tutor programs of changes of attention that last.

use std::time::Duration;

use rapt_engagement::Attention;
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

    fn signal(&mut self, attention: Attention) {
        let (time, news) = (self.lesson.started_at + self.now, TutorNews::Attention { attention });
        let (class, lesson, student) =
            (self.lesson.class, self.lesson.id, TutorStudent { id: self.student.id, external_id: None });
        if attention != self.told_tutors.told
            && let Some(signal) = self.policy().signal(TutorSignal { time, class, lesson, student, news })
        {
            self.told_tutors.told = attention;
            self.emit(Output::Signal(signal));
        }
    }
}
