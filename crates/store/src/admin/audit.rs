//! The audit log.

use chrono::{DateTime, Utc};
use rapt_protocol::AccountId;
use rapt_protocol::admin::{AuditActor, AuditEntry, AuditFilter, AuditPage};
use serde::Serialize;
use sqlx::types::Json;
use uuid::Uuid;

use crate::{Lock, Result, Store, word};

const PAGE: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AuditRecord {
    pub at: DateTime<Utc>,
    pub actor: AuditActor,
    pub actor_id: Option<AccountId>,
    pub actor_name: Option<String>,
    pub token_name: Option<String>,
    pub method: String,
    pub route: String,
    pub status: u16,
    pub detail: Option<String>,
    pub times: u32,
    /// Whatever the request named. Each is kept only if it is a class, a lesson or a student that still exists.
    pub ids: Vec<Uuid>,
    /// Kept as it is, unless it turns out to be a student's.
    pub other_id: Option<Uuid>,
}

impl AuditRecord {
    /// For what no request stands behind.
    pub fn of_system(what: &str, detail: Option<String>) -> Self {
        Self {
            at: Utc::now(),
            actor: AuditActor::System,
            actor_id: None,
            actor_name: None,
            token_name: None,
            method: "RUN".into(),
            route: what.into(),
            status: 200,
            detail,
            times: 1,
            ids: Vec::new(),
            other_id: None,
        }
    }
}

impl Store {
    /// What pages and programs repeat all day is counted into its entry of the last ten minutes.
    pub async fn write_audit(&self, records: &[AuditRecord]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        sqlx::raw_sql("SET LOCAL lock_timeout = '5s'").execute(&mut *transaction).await?;
        Lock::Erasure.share(&mut transaction).await?;
        let write = sqlx::query!(
            "WITH new AS (
                 SELECT min(at) AS at, actor, actor_id, actor_name, token_name, method, route, status, detail,
                     sum(times) AS times, coalesce(c.id, l.class_id, s.class_id) AS class_id, l.id AS lesson_id,
                     s.id AS student_id, CASE WHEN other_id IS DISTINCT FROM s.id
                         AND NOT EXISTS (SELECT FROM tombstones WHERE student_id = other_id) THEN other_id END AS other_id
                 FROM jsonb_to_recordset($1) AS (at timestamptz, actor text, actor_id uuid, actor_name text,
                     token_name text, method text, route text, status smallint, detail text, times integer, ids uuid[],
                     other_id uuid)
                 LEFT JOIN LATERAL (SELECT id FROM classes WHERE id = ANY (ids) LIMIT 1) c ON true
                 LEFT JOIN LATERAL (SELECT id, class_id FROM lessons WHERE id = ANY (ids) LIMIT 1) l ON true
                 LEFT JOIN LATERAL (SELECT id, class_id FROM students WHERE id = ANY (ids) LIMIT 1) s ON true
                 GROUP BY 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14
             ), matched AS (
                 SELECT n.*, (
                     SELECT max(id) FROM audit_log a
                     WHERE (n.method = 'GET' OR n.status >= 400 OR n.method = 'POST' AND n.token_name IS NOT NULL)
                         AND a.at > n.at - interval '10 minutes' AND (a.route, a.method) = (n.route, n.method)
                         AND (a.actor_id, a.token_name, a.status, a.detail, a.class_id, a.lesson_id, a.student_id,
                             a.other_id) IS NOT DISTINCT FROM (n.actor_id, n.token_name, n.status, n.detail,
                             n.class_id, n.lesson_id, n.student_id, n.other_id)
                 ) AS earlier FROM new n
             ), counted AS (UPDATE audit_log a SET times = a.times + m.times FROM matched m WHERE a.id = m.earlier)
             INSERT INTO audit_log (at, actor, actor_id, actor_name, token_name, method, route, status, detail, times,
                 class_id, lesson_id, student_id, other_id)
             SELECT at, actor, actor_id, actor_name, token_name, method, route, status, detail, times, class_id,
                 lesson_id, student_id, other_id
             FROM matched WHERE earlier IS NULL ORDER BY at",
            Json(records) as _
        );
        write.execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn audit_log(&self, filter: &AuditFilter) -> Result<AuditPage> {
        let mut transaction = self.pool.begin().await?;
        // A plan for all filters at once could use none of the indexes.
        sqlx::raw_sql("SET LOCAL plan_cache_mode = force_custom_plan").execute(&mut *transaction).await?;
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(a) || jsonb_build_object(
                   'class_name', (SELECT name FROM classes WHERE id = a.class_id),
                   'student_name', (SELECT name FROM students WHERE id = a.student_id)
               ) AS "a!: Json<AuditEntry>"
               FROM audit_log a
               WHERE ($1::uuid IS NULL OR actor_id = $1) AND ($2::uuid IS NULL OR class_id = $2)
                   AND ($3::uuid IS NULL OR student_id = $3 OR student_id IS NULL AND method = 'GET' AND (
                       lesson_id IN (SELECT lesson_id FROM attendances WHERE student_id = $3)
                       OR lesson_id IS NULL AND class_id = (SELECT class_id FROM students WHERE id = $3)
                   ))
                   AND ($4::text IS NULL
                       OR $4 = CASE WHEN status >= 400 THEN 'refused' WHEN method = 'GET' THEN 'read' ELSE 'change' END)
                   AND ($5::timestamptz IS NULL OR at >= $5) AND ($6::timestamptz IS NULL OR at < $6)
                   AND ($7::bigint IS NULL OR id < $7)
               ORDER BY id DESC LIMIT $8"#,
            filter.account.map(|id| id.0),
            filter.class.map(|id| id.0),
            filter.student.map(|id| id.0),
            filter.kind.and_then(word),
            filter.from,
            filter.until,
            filter.before,
            PAGE as i64 + 1,
        );
        let mut entries: Vec<_> = rows.fetch_all(&mut *transaction).await?.into_iter().map(|entry| entry.0).collect();
        transaction.commit().await?;
        let next = (entries.len() > PAGE).then(|| entries[PAGE - 1].id);
        entries.truncate(PAGE);
        Ok(AuditPage { entries, next })
    }
}
