//! What teachers and students do in a lesson.
