//! Cross-validation in which no student is on both sides.

use crate::FitError;

const FOLDS: usize = 5;
/// With fewer, a bootstrap over students says little.
const LEAST_STUDENTS: usize = 8;
pub(crate) const LEAST_EXAMPLES: usize = 50;

pub(crate) struct Folds {
    /// Of each example, numbered from 0 without gaps.
    pub student_of: Vec<usize>,
    pub students: usize,
}

/// Indices of examples.
pub(crate) struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Folds {
    pub fn by_student(students: impl Iterator<Item = u32> + Clone) -> Result<Self, FitError> {
        let mut distinct: Vec<u32> = students.clone().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let student_of: Vec<usize> =
            students.map(|student| distinct.partition_point(|&other| other < student)).collect();
        if student_of.len() < LEAST_EXAMPLES {
            return Err(FitError::TooFewExamples { found: student_of.len(), needed: LEAST_EXAMPLES });
        }
        if distinct.len() < LEAST_STUDENTS {
            return Err(FitError::TooFewStudents { found: distinct.len(), needed: LEAST_STUDENTS });
        }
        Ok(Self { student_of, students: distinct.len() })
    }

    pub fn splits(&self) -> impl Iterator<Item = Split> {
        (0..FOLDS).map(|fold| {
            let (test, train) =
                (0..self.student_of.len()).partition(|&example| self.student_of[example] % FOLDS == fold);
            Split { train, test }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_tested_once_and_never_on_a_fit_that_saw_its_student() {
        let students: Vec<u32> = (0..200).map(|index| index * 7 % 13 * 5).collect();
        let mut tested = Vec::new();
        for Split { train, test } in Folds::by_student(students.iter().copied()).unwrap().splits() {
            assert!(!test.is_empty() && test.iter().all(|&a| train.iter().all(|&b| students[a] != students[b])));
            tested.extend(test);
        }
        tested.sort_unstable();
        assert_eq!(tested, Vec::from_iter(0..200));
    }
}
