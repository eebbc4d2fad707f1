//! Sets of questions, those asked in lessons, and students' answers.

use chrono::Utc;
use rapt_problems::{Moment, Step};
use rapt_protocol::problems::{Question, QuestionId, QuestionSet, QuestionSetDraft, QuestionSetId};
use rapt_protocol::{AccountId, LessonId, StudentId};
use sqlx::types::Json;
use sqlx::{PgExecutor, PgTransaction};

use super::events::{Reported, lock_students, merge};
use crate::{Result, Store};

pub struct AskedRow {
    pub id: QuestionId,
    pub number: i32,
    pub problem: String,
    pub question: Json<Question>,
    pub closed: bool,
    /// One for each student who answered.
    pub first_answers: Vec<String>,
}

/// An open question, and how far one student is with it.
pub struct OwnQuestionRow {
    pub id: QuestionId,
    pub lesson: LessonId,
    pub question: Json<Question>,
    pub tried: Vec<String>,
    pub hints: i32,
    pub solved: bool,
    pub done: bool,
    /// Their last event on it. None until they have seen it.
    pub last_ms: Option<i64>,
    problem: String,
}

async fn own_questions(executor: impl PgExecutor<'_>, student: StudentId) -> Result<Vec<OwnQuestionRow>> {
    let rows = sqlx::query_as!(
        OwnQuestionRow,
        r#"SELECT q.id, l.id AS lesson, question AS "question: Json<Question>", coalesce(tried, '{}') AS "tried!",
               coalesce(hints, 0) AS "hints!", coalesce(solved, false) AS "solved!", closed_ms IS NOT NULL AS "done!",
               at_ms[cardinality(at_ms)] AS last_ms, q.problem
           FROM students s JOIN lessons l USING (class_id) JOIN asked_questions q ON q.lesson_id = l.id
               LEFT JOIN question_answers a ON (a.question_id, a.student_id) = (q.id, s.id)
               LEFT JOIN LATERAL (
                   SELECT * FROM problems WHERE (student_id, problem) = (s.id, q.problem) ORDER BY began_ms LIMIT 1
               ) p ON true
           WHERE s.id = $1 AND ended_at IS NULL AND NOT closed ORDER BY number"#,
        student.0,
    );
    Ok(rows.fetch_all(executor).await?)
}

/// Ends them for those who are still on them. Returns whether the lesson is running.
async fn close(transaction: &mut PgTransaction<'_>, lesson: LessonId) -> Result<bool> {
    // The row lock keeps two teachers' questions from being open together.
    let running = sqlx::query!("SELECT id FROM lessons WHERE id = $1 AND ended_at IS NULL FOR NO KEY UPDATE", lesson.0);
    if running.fetch_optional(&mut **transaction).await?.is_none() {
        return Ok(false);
    }
    let closed = sqlx::query_scalar!(
        "UPDATE asked_questions SET closed = true WHERE lesson_id = $1 AND NOT closed RETURNING problem",
        lesson.0
    );
    let closed = closed.fetch_all(&mut **transaction).await?;
    let unfinished = sqlx::query!(
        r#"SELECT student_id, problem, at_ms[cardinality(at_ms)] AS "last_ms!"
           FROM lessons l JOIN students s USING (class_id) JOIN problems ON student_id = s.id
           WHERE l.id = $1 AND problem = ANY ($2) AND closed_ms IS NULL"#,
        lesson.0,
        &closed,
    );
    let ends = unfinished.fetch_all(&mut **transaction).await?.into_iter().map(|row| Reported {
        student: row.student_id.into(),
        problem: row.problem,
        skill: None,
        moment: now_after(Some(row.last_ms), Step::Ended),
        statement: None,
    });
    merge(transaction, &ends.collect::<Vec<_>>()).await?;
    Ok(true)
}

/// Servers' clocks differ a little, and that must not reorder a student's events.
fn now_after(last_ms: Option<i64>, step: Step) -> Moment {
    Moment { at_ms: Utc::now().timestamp_millis().max(last_ms.map_or(0, |last| last + 1)), step }
}

impl Store {
    pub async fn question_sets(&self, owner: AccountId) -> Result<Vec<QuestionSet>> {
        let rows = sqlx::query!(
            r#"SELECT id, title, questions AS "questions: Json<Vec<Question>>" FROM question_sets
               WHERE account_id = $1 ORDER BY title, id"#,
            owner.0
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        Ok(rows.map(|row| QuestionSet { id: row.id.into(), title: row.title, questions: row.questions.0 }).collect())
    }

    pub async fn add_question_set(&self, owner: AccountId, set: &QuestionSetDraft) -> Result<QuestionSetId> {
        let insert = sqlx::query_scalar!(
            "INSERT INTO question_sets (account_id, title, questions) VALUES ($1, $2, $3) RETURNING id",
            owner.0,
            set.title,
            Json(&set.questions) as _,
        );
        Ok(insert.fetch_one(&self.pool).await?.into())
    }

    /// False unless it is this owner's.
    pub async fn replace_question_set(
        &self,
        owner: AccountId,
        id: QuestionSetId,
        set: &QuestionSetDraft,
    ) -> Result<bool> {
        let update = sqlx::query!(
            "UPDATE question_sets SET title = $3, questions = $4 WHERE (account_id, id) = ($1, $2)",
            owner.0,
            id.0,
            set.title,
            Json(&set.questions) as _,
        );
        Ok(update.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// False unless it is this owner's.
    pub async fn delete_question_set(&self, owner: AccountId, id: QuestionSetId) -> Result<bool> {
        let delete = sqlx::query!("DELETE FROM question_sets WHERE (account_id, id) = ($1, $2)", owner.0, id.0);
        Ok(delete.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Closes those that are open, and opens these. False, with nothing changed, once the lesson has ended.
    pub async fn ask_questions(&self, lesson: LessonId, questions: &[Question]) -> Result<bool> {
        let mut transaction = self.begin_beside_erasure().await?;
        if !close(&mut transaction, lesson).await? {
            return Ok(false);
        }
        let insert = sqlx::query!(
            "INSERT INTO asked_questions (lesson_id, number, question)
             SELECT $1, place + (SELECT coalesce(max(number), 0) FROM asked_questions WHERE lesson_id = $1), question
             FROM jsonb_array_elements($2) WITH ORDINALITY new (question, place)",
            lesson.0,
            Json(questions) as _,
        );
        insert.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn asked_questions(&self, lesson: LessonId) -> Result<Vec<AskedRow>> {
        let rows = sqlx::query_as!(
            AskedRow,
            r#"SELECT id, number, problem, question AS "question: Json<Question>", closed,
                   ARRAY(SELECT tried[1] FROM question_answers WHERE question_id = id ORDER BY 1) AS "first_answers!"
               FROM asked_questions WHERE lesson_id = $1 ORDER BY number"#,
            lesson.0
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn own_questions(&self, student: StudentId) -> Result<Vec<OwnQuestionRow>> {
        own_questions(&self.pool, student).await
    }

    /// Records the step that `decide` makes of where the student stands, with the answer that they gave, if any.
    /// Only their first unfinished question takes one. Returns their open questions afterwards.
    pub async fn act_on_question(
        &self,
        student: StudentId,
        id: QuestionId,
        decide: impl FnOnce(&OwnQuestionRow) -> Option<(Step, Option<String>)>,
    ) -> Result<Vec<OwnQuestionRow>> {
        let mut transaction = self.begin_beside_erasure().await?;
        // Closing it waits for this, and so misses nobody who is just starting.
        sqlx::query!("SELECT FROM asked_questions WHERE id = $1 FOR SHARE", id.0).execute(&mut *transaction).await?;
        lock_students(&mut transaction, &[student.0]).await?;
        let open = own_questions(&mut *transaction, student).await?;
        let next = open.iter().find(|row| !row.done).filter(|row| row.id == id);
        let Some((row, (step, answer))) = next.and_then(|row| Some((row, decide(row)?))) else {
            return Ok(open);
        };
        let (problem, skill, moment) = (row.problem.clone(), row.question.skill.clone(), now_after(row.last_ms, step));
        merge(&mut transaction, &[Reported { student, problem, skill, moment, statement: None }]).await?;
        if let Some(answer) = answer {
            let insert = sqlx::query!(
                "INSERT INTO question_answers AS a VALUES ($1, $2, ARRAY[$3])
                 ON CONFLICT (question_id, student_id) DO UPDATE SET tried = a.tried || excluded.tried",
                id.0,
                student.0,
                answer,
            );
            insert.execute(&mut *transaction).await?;
        }
        let open = own_questions(&mut *transaction, student).await?;
        transaction.commit().await?;
        Ok(open)
    }
}
