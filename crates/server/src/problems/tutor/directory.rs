//! Finds the student whom a tutor or a log means.

use std::collections::{HashMap, HashSet};

use rapt_protocol::{ClassId, StudentId};
use rapt_store::problems::Pupil;

use super::Checked;

type Found = (StudentId, ClassId);

pub(super) struct Directory {
    /// An external id as it is written; everything else in lower case.
    by_key: HashMap<String, HashSet<Found>>,
    in_lesson: HashSet<ClassId>,
}

fn found(pupil: &Pupil) -> Found {
    (pupil.merged_into.map_or(pupil.id, StudentId), pupil.class_id)
}

impl Directory {
    /// Of a student's classes, one that is `in_lesson` is preferred.
    pub fn new(pupils: &[Pupil], in_lesson: HashSet<ClassId>) -> Self {
        let mut by_key = HashMap::<_, HashSet<_>>::new();
        for pupil in pupils {
            for key in
                [Some(pupil.id.to_string()), pupil.external_id.clone(), pupil.email.clone()].into_iter().flatten()
            {
                by_key.entry(key).or_default().insert(found(pupil));
            }
        }
        Self { by_key, in_lesson }
    }

    /// For a teacher's own file. A name never displaces an id, and one that a student typed identifies nobody.
    pub fn with_names(pupils: &[Pupil]) -> Self {
        let (mut directory, mut by_name) = (Self::new(pupils, HashSet::new()), HashMap::<_, HashSet<_>>::new());
        for pupil in pupils.iter().filter(|pupil| pupil.on_roster) {
            by_name.entry(pupil.name.to_lowercase()).or_default().insert(found(pupil));
        }
        by_name.extend(directory.by_key);
        directory.by_key = by_name;
        directory
    }

    fn matches(&self, key: &str) -> Option<&HashSet<Found>> {
        self.by_key.get(key.trim()).or_else(|| self.by_key.get(&key.trim().to_lowercase()))
    }

    pub fn knows(&self, key: &str) -> bool {
        self.matches(key).is_some()
    }

    pub fn find(&self, key: &str) -> Checked<Found> {
        let shown = || key.chars().take(80).collect::<String>();
        let all = self.matches(key).ok_or_else(|| format!("student {:?} is unknown", shown()))?;
        let mut likely = all.iter().filter(|(_, class)| all.len() == 1 || self.in_lesson.contains(class));
        match (likely.next(), likely.next()) {
            (Some(&only), None) => Ok(only),
            _ => Err(format!("student {:?} fits {} students; give their id, or the class", shown(), all.len())),
        }
    }
}
