//! What the database last said of who may watch the running lessons. It stands in only while the database is away, so
//! that a teacher who reloads the page, on any server, keeps the lesson.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::Utc;
use parking_lot::Mutex;
use rapt_protocol::{Account, Lesson, LessonId, School};
use rapt_store::{Store, TokenHash, Watcher};

#[derive(Default)]
pub(crate) struct Standby(Mutex<Arc<Known>>);

#[derive(Default)]
struct Known {
    school: Option<School>,
    watchers: HashMap<Vec<u8>, Watcher>,
    lessons: HashMap<LessonId, Lesson>,
}

impl Known {
    fn watcher(&self, session: &TokenHash) -> Option<&Watcher> {
        self.watchers.get(&session[..]).filter(|watcher| watcher.expires_at > Utc::now())
    }
}

impl Standby {
    pub async fn refresh(&self, store: &Store) -> rapt_store::Result<()> {
        let before = self.0.lock().clone();
        let mut known = Known { school: store.school().await?, ..Known::default() };
        for watcher in store.watchers().await? {
            for &id in &watcher.lessons {
                let lesson = match known.lessons.get(&id).or(before.lessons.get(&id)) {
                    Some(lesson) => Some(lesson.clone()),
                    None => store.lesson(watcher.account.id, id).await?,
                };
                known.lessons.extend(lesson.map(|lesson| (id, lesson)));
            }
            known.watchers.insert(watcher.session.clone(), watcher);
        }
        *self.0.lock() = Arc::new(known);
        Ok(())
    }

    pub fn session(&self, session: &TokenHash) -> Option<(Account, School)> {
        let known = self.0.lock();
        Some((known.watcher(session)?.account.clone(), known.school.clone()?))
    }

    pub fn lesson(&self, session: &TokenHash, id: LessonId) -> Option<(Account, Lesson)> {
        let known = self.0.lock();
        let watcher = known.watcher(session).filter(|watcher| watcher.lessons.contains(&id))?;
        Some((watcher.account.clone(), known.lessons.get(&id)?.clone()))
    }
}
