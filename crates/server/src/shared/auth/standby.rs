//! What the database last said of who may watch the running lessons. It stands in only while the database is away, so
//! that a teacher who reloads the page, on any server, keeps the lesson.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::Utc;
use parking_lot::Mutex;
use rapt_protocol::{Account, Lesson, LessonId, School};
use rapt_store::{Store, TeacherSession, TokenHash};

#[derive(Default)]
pub(crate) struct Standby(Mutex<Arc<Snapshot>>);

#[derive(Default)]
struct Snapshot {
    school: Option<School>,
    teacher_sessions: HashMap<Vec<u8>, TeacherSession>,
    lessons: HashMap<LessonId, Lesson>,
}

impl Snapshot {
    fn teacher(&self, session: &TokenHash) -> Option<&TeacherSession> {
        self.teacher_sessions.get(&session[..]).filter(|teacher| teacher.expires_at > Utc::now())
    }
}

impl Standby {
    pub async fn refresh(&self, store: &Store) -> rapt_store::Result<()> {
        let before = self.0.lock().clone();
        let mut known = Snapshot { school: store.school().await?, ..Snapshot::default() };
        for teacher in store.teacher_sessions().await? {
            for &id in &teacher.lessons {
                let lesson = match known.lessons.get(&id).or(before.lessons.get(&id)) {
                    Some(lesson) => Some(lesson.clone()),
                    None => store.lesson(teacher.account.id, id).await?,
                };
                // A dashboard needs no figures, and what may be shown of them could change.
                known.lessons.extend(lesson.map(|lesson| (id, Lesson { figures: Default::default(), ..lesson })));
            }
            known.teacher_sessions.insert(teacher.session.clone(), teacher);
        }
        *self.0.lock() = Arc::new(known);
        Ok(())
    }

    pub fn session(&self, session: &TokenHash) -> Option<(Account, School)> {
        let known = self.0.lock();
        Some((known.teacher(session)?.account.clone(), known.school.clone()?))
    }

    pub fn lesson(&self, session: &TokenHash, id: LessonId) -> Option<(Account, Lesson)> {
        let known = self.0.lock();
        let teacher = known.teacher(session).filter(|teacher| teacher.lessons.contains(&id))?;
        Some((teacher.account.clone(), known.lessons.get(&id)?.clone()))
    }
}
