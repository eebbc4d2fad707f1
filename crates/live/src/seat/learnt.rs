//! What a school has learnt in its own studies.

use std::sync::Arc;

use rapt_engagement::{Classifier, Reading};
use rapt_protocol::classroom::Feeling;

use super::Seat;

impl Seat {
    pub fn set_classifier(&mut self, classifier: Arc<Classifier>) {
        self.tracker.set_classifier(classifier);
    }

    pub fn set_affect(&mut self, affect: Option<Feeling>) {
        let affect = affect.filter(|_| self.may_show_affect(&self.tracker.reading()));
        if std::mem::replace(&mut self.tile.status.affect, affect) != affect {
            self.publish_tile();
        }
    }

    pub(super) fn may_show_affect(&self, reading: &Reading) -> bool {
        let is_read = reading.attention.is_scored() && reading.expression.is_some();
        is_read && self.camera_is_on() && !self.settings.totals_only && !self.student.exempt
    }
}
