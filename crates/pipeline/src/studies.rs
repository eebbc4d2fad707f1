//! What studies take from a student who has joined them, and what the school has learnt in them.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rapt_engagement::{Classifier, FaceSample, Measures, Reading, Trail};
use rapt_learn::LabelModel;
use rapt_policy::{Entry, Stretch, StudyPlan};
use rapt_protocol::Region;
use rapt_protocol::classroom::Feeling;
use rapt_protocol::studies::{ClipId, MEASURABLE_FOR};
use rapt_vision::{Frame, Sight};

use crate::{Pipeline, millis};

/// A page's crops are about 4 KiB. A frame over this is left out of a clip.
const LARGEST_PICTURE: usize = 128 << 10;
/// While the database is away, nobody can withdraw and a reloaded page shows no sign. So recording stops after this.
const PLAN_TRUSTED_FOR: Duration = Duration::from_secs(5);
/// By this long after a window, its last frames have been read.
const SETTLING: Duration = Duration::from_secs(1);
const PREDICT_EVERY: Duration = Duration::from_secs(2);
/// In the order of the scheme's labels.
const FEELINGS: [Feeling; 3] = [Feeling::Satisfied, Feeling::Confused, Feeling::Bored];

/// The models that a school has adopted from its studies, or else the built-in ones.
#[derive(Default)]
pub struct SchoolModels {
    pub classifier: Option<Arc<Classifier>>,
    pub affect: Option<AffectModel>,
    /// Of these and of the networks, to be kept with what they measure.
    pub versions: String,
}

pub struct AffectModel {
    pub model: LabelModel,
    pub window: Duration,
}

impl AffectModel {
    /// Only a feeling that is likelier than not.
    fn predict(&self, trail: &Trail, now: Duration) -> Option<Feeling> {
        let features = trail.statistics(millis(now.checked_sub(self.window)?)..millis(now)).features()?;
        let probabilities = self.model.predict(&features)?;
        FEELINGS.into_iter().zip(probabilities).find(|(_, probability)| *probability > 0.5).map(|(feeling, _)| feeling)
    }
}

#[derive(Default)]
pub(crate) struct Studies {
    pub plan: StudyPlan,
    planned_at: Duration,
    models: Arc<SchoolModels>,
    trail: Trail,
    pub affect: Option<Feeling>,
    predicted_at: Duration,
}

impl Studies {
    /// How long a study or the affect model has use for a reading.
    fn memory(&self) -> Option<Duration> {
        let for_studies = self.plan.window_seconds.map(|seconds| Duration::from_secs(seconds.into()) + MEASURABLE_FOR);
        for_studies.max(self.models.affect.as_ref().map(|affect| affect.window))
    }

    pub fn add(&mut self, at: Duration, reading: &Reading, sample: Option<FaceSample>) {
        if self.memory().is_some() {
            self.trail.add(at, reading, sample);
        }
        if at >= self.predicted_at + PREDICT_EVERY {
            self.affect = self.models.affect.as_ref().and_then(|model| model.predict(&self.trail, at));
            self.predicted_at = at;
        }
    }

    pub fn measure(&self, window_ms: Range<u32>) -> Option<Measures> {
        Some(Measures { models: self.models.versions.clone(), ..self.trail.measure(window_ms)? })
    }

    pub fn forget_readings(&mut self) {
        (self.trail, self.affect) = (Trail::default(), None);
    }
}

impl Pipeline {
    pub fn set_models(&mut self, models: &Arc<SchoolModels>) {
        self.tracker.set_classifier(models.classifier.clone().unwrap_or_else(Classifier::built_in));
        self.studies.models = models.clone();
    }

    /// It is due every second or so, whether or not it has changed.
    pub fn follow_studies(&mut self, mut plan: StudyPlan) {
        plan.clips.retain(|clip| clip.lesson == self.lesson.id);
        plan.windows.retain(|window| window.lesson == self.lesson.id);
        // A quick change of mind takes the first answer's time, which must not be from before they joined.
        self.checked_in_ms.take_if(|_| plan.window_seconds != self.studies.plan.window_seconds);
        (self.studies.plan, self.studies.planned_at) = (plan, self.now);
        self.measure_windows(millis(self.now.saturating_sub(SETTLING)));
    }

    pub(crate) fn age_studies(&mut self) {
        match self.studies.memory() {
            Some(memory) => self.studies.trail.forget_before(self.now.saturating_sub(memory + SETTLING)),
            None => self.studies.forget_readings(),
        }
    }

    pub(crate) fn measure_windows(&mut self, ended_by_ms: u32) {
        let over: Vec<_> = self.studies.plan.windows.extract_if(.., |window| window.ms.end <= ended_by_ms).collect();
        for window in over {
            if let Some(measures) = self.studies.measure(window.ms) {
                self.record(Entry::Measures(window.id, Box::new(measures)));
            }
        }
    }

    pub(crate) fn clips_at(&self, at: Duration) -> impl Iterator<Item = &Stretch<ClipId>> {
        let is_allowed = self.now < self.studies.planned_at + PLAN_TRUSTED_FOR && self.policy().gives_to_studies();
        self.studies.plan.clips.iter().filter(move |clip| is_allowed && clip.ms.contains(&millis(at)))
    }

    pub(crate) fn add_to_clips(&mut self, frame: Frame, sight: &Sight) {
        if is_close_up(&frame, sight) && frame.bytes.len() <= LARGEST_PICTURE {
            let clips: Vec<_> = self.clips_at(frame.at).map(|clip| (clip.id, clip.ms.start)).collect();
            for (clip, start_ms) in clips {
                self.record(Entry::Picture { clip, at_ms: millis(frame.at) - start_ms, image: frame.bytes.to_vec() });
            }
        }
    }
}

/// A whole frame shows the room, and a crop may show whoever else is in it.
fn is_close_up(frame: &Frame, sight: &Sight) -> bool {
    let is_crop = frame.placement.is_some_and(|(region, camera)| region != Region::whole(camera));
    is_crop && sight.observation.face().is_some() && sight.faces == 1
}

#[cfg(test)]
mod tests {
    use rapt_engagement::{Face, Observation};
    use rapt_protocol::{Size, View};

    use super::*;

    #[test]
    fn a_close_up_is_a_crop_of_a_face_that_is_alone() {
        let camera = Size { width: 640, height: 480 };
        let is_kept = |region, observation, faces| {
            let sight = Sight {
                observation,
                faces,
                embedding: None,
                change: None,
                next_view: View::WHOLE,
                timings: Default::default(),
            };
            is_close_up(&Frame { bytes: &[], at: Duration::ZERO, placement: Some((region, camera)) }, &sight)
        };
        let (crop, face) = (Region { x: 200, y: 100, width: 240, height: 240 }, Observation::Face(Face::AVERAGE));
        assert!(is_kept(crop, face, 1));
        assert!(!is_kept(Region::whole(camera), face, 1));
        assert!(!is_kept(crop, face, 2));
        assert!(!is_kept(crop, Observation::NoFace, 1));
    }
}
