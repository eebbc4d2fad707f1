//! Settings by school, class and lesson: their history, and how they resolve.

use rapt_engagement::{Activity, Overrides, Settings};
use rapt_policy::LessonState;
use rapt_protocol::{ClassId, LessonId, ResolvedSettings, School, SettingName, SettingsLevel};
use sqlx::types::Json;
use sqlx::{PgConnection, PgTransaction};
use uuid::Uuid;

use crate::{Lock, Result, Store, lessons, school};

#[derive(Debug, Clone, Copy)]
pub enum Scope {
    School,
    Class(ClassId),
    Lesson(ClassId, LessonId),
}

impl Scope {
    fn id(self) -> Uuid {
        match self {
            Self::School => Uuid::nil(),
            Self::Class(class) => class.0,
            Self::Lesson(_, lesson) => lesson.0,
        }
    }

    /// From the school down to this level.
    fn path(self) -> Vec<Uuid> {
        match self {
            Self::School => vec![self.id()],
            Self::Class(_) => vec![Uuid::nil(), self.id()],
            Self::Lesson(class, _) => vec![Uuid::nil(), class.0, self.id()],
        }
    }
}

const LESSON_DEPTH: usize = 2;

/// `levels` starts with the school's own, which no lock binds. The activity's preset lies between class and lesson.
fn resolve(school: &School, levels: &[Overrides], activity: Activity) -> SettingsLevel {
    let mut effective = Settings { mode: school.mode, ..Settings::default() };
    let (mut inherited, mut own) = (effective, Overrides::default());
    for (depth, level) in levels.iter().enumerate() {
        let locked: &[SettingName] = if depth == 0 { &[] } else { &school.locked };
        let unlocked = |level| locked.iter().fold(level, |overrides, name| name.without(overrides));
        own = unlocked(*level);
        inherited =
            if depth == LESSON_DEPTH { effective.with(&unlocked(activity.preset(&effective))) } else { effective };
        effective = inherited.with(&own);
    }
    let [inherited, effective] =
        [inherited, effective].map(|settings| ResolvedSettings { activity, ..settings.into() });
    SettingsLevel { own, inherited, effective, locked: school.locked.clone() }
}

async fn read_school(connection: &mut PgConnection) -> Result<School> {
    Ok(school::read(connection).await?.ok_or(sqlx::Error::RowNotFound)?)
}

/// Records the new settings of each running lesson within `scope` whose settings now differ, and returns those.
pub(crate) async fn apply_to_running(transaction: &mut PgTransaction<'_>, scope: Scope) -> Result<Vec<LessonState>> {
    let school = read_school(transaction).await?;
    let running = sqlx::query!(
        r#"SELECT id, to_jsonb(activity) AS "activity!: Json<Activity>", (SELECT jsonb_agg(coalesce(
                          (SELECT overrides FROM overrides WHERE scope = level ORDER BY revision DESC LIMIT 1), '{}'
                      ) ORDER BY depth) FROM unnest(ARRAY[$2, class_id, id]) WITH ORDINALITY path (level, depth)
                  ) AS "levels!: Json<Vec<Overrides>>",
                  (SELECT settings FROM lesson_settings WHERE lesson_id = id ORDER BY revision DESC LIMIT 1)
                      AS "current: Json<ResolvedSettings>"
           FROM lessons WHERE ended_at IS NULL AND $1 IN ($2, class_id, id)"#,
        scope.id(),
        Scope::School.id(),
    );
    let (mut ids, mut settings) = (Vec::new(), Vec::new());
    for lesson in running.fetch_all(&mut **transaction).await? {
        let effective = resolve(&school, &lesson.levels, lesson.activity.0).effective;
        if lesson.current.is_none_or(|current| current.0 != effective) {
            ids.push(lesson.id);
            settings.push(Json(effective));
        }
    }
    let insert = sqlx::query!(
        "INSERT INTO lesson_settings (lesson_id, settings) SELECT * FROM unnest($1::uuid[], $2::jsonb[])",
        &ids,
        &settings as _,
    );
    insert.execute(&mut **transaction).await?;
    lessons::states(&mut **transaction, &ids, false).await
}

impl Store {
    /// For a lesson that has ended, `effective` is what it last ran with.
    pub async fn settings(&self, scope: Scope) -> Result<SettingsLevel> {
        let mut connection = self.pool.acquire().await?;
        let school = read_school(&mut connection).await?;
        let levels = sqlx::query_scalar!(
            r#"SELECT coalesce((SELECT overrides FROM overrides WHERE scope = level ORDER BY revision DESC LIMIT 1), '{}')
                   AS "overrides!: Json<Overrides>"
               FROM unnest($1::uuid[]) WITH ORDINALITY path (level, depth) ORDER BY depth"#,
            &scope.path()
        );
        let levels: Vec<_> = levels.fetch_all(&mut *connection).await?.into_iter().map(|level| level.0).collect();
        let lesson = lessons::states(&mut *connection, &[scope.id()], false).await?.pop();
        let mut level = resolve(&school, &levels, lesson.map(|lesson| lesson.settings.activity).unwrap_or_default());
        if let Some(lesson) = lesson {
            level.effective = lesson.settings;
        }
        Ok(level)
    }

    /// Returns the running lessons whose settings changed with it.
    pub async fn set_overrides(&self, scope: Scope, overrides: &Overrides) -> Result<Vec<LessonState>> {
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let insert = sqlx::query!(
            "INSERT INTO overrides (scope, overrides)
             SELECT $1, CASE mode WHEN 'full' THEN $2 ELSE $2::jsonb - 'weights' END FROM school",
            scope.id(),
            Json(overrides) as _,
        );
        insert.execute(&mut *transaction).await?;
        let changed = apply_to_running(&mut transaction, scope).await?;
        transaction.commit().await?;
        Ok(changed)
    }
}
