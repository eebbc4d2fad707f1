-- The setting rapt.sample gives, as JSON, the `classes`, `class_size` and `days`, and may add the `hours` of a lesson.
-- The one account teaches every class, which is the worst case for its lists. A secret is a join code and a number from 1.
WITH size AS (
    SELECT *, coalesce((current_setting('rapt.sample')::json ->> 'hours')::integer, 1) AS hours
    FROM json_to_record(current_setting('rapt.sample')::json) AS (classes integer, class_size integer, days integer)
), new AS (
    INSERT INTO classes (name, join_code)
    SELECT 'Class ' || n, upper(left(md5(n::text), 8)) FROM size, generate_series(1, size.classes) n
    RETURNING id, join_code
), taught AS (
    INSERT INTO class_teachers SELECT new.id, accounts.id FROM new, accounts
), students AS (
    INSERT INTO students (class_id, name, simulated)
    SELECT id, 'Student ' || n, true FROM new, size, generate_series(1, class_size) n RETURNING id, class_id, name
), secrets AS (
    INSERT INTO student_secrets
    SELECT sha256((join_code || split_part(name, ' ', 2))::bytea), students.id, 'browser'
    FROM students JOIN new ON new.id = class_id
)
INSERT INTO lessons (class_id, title, started_at, ended_at)
SELECT id, CASE n WHEN 1 + ('x' || left(join_code, 4))::bit(16)::integer % days THEN 'With summaries' END,
    now() - n * interval '1 day', now() - n * interval '1 day' + hours * interval '1 hour'
FROM new, size, generate_series(1, days) n;

SELECT add_summary_partition(day) FROM (SELECT DISTINCT day FROM lessons) days;

INSERT INTO lesson_settings (lesson_id, settings)
SELECT id, '{"mode": "full", "formula": "standard", "threshold": 3, "share_threshold": 0.59, "window_seconds": 30}'
FROM lessons;

INSERT INTO attendances
SELECT l.id, s.id, started_at, 3500 * n, 500 * n, 500 * n, 100 * n, 200 * n, 200 * n, 4000 * n, 4600 * n, 20000 * n
FROM lessons l JOIN students s USING (class_id), trunc(extract(epoch FROM ended_at - started_at) / 5) n;

INSERT INTO flags (lesson_id, student_id, epoch, kind, raised_ms, cause, cleared_ms)
SELECT lesson_id, student_id, 1, 'low_engagement', 600000, 'looking_away', 660000 FROM attendances;

-- Spread over the days, and within a lesson in the order of time, as a real one writes them.
INSERT INTO summaries
SELECT l.id, s.id, 1, day, period, 4000, 20000, 4600, 3500, 500, 500, 100, 200, 200
FROM lessons l,
    LATERAL (
        SELECT id, period FROM generate_series(0, extract(epoch FROM ended_at - started_at)::integer / 5 - 1) period, students
        WHERE class_id = l.class_id ORDER BY period
    ) s
WHERE title IS NOT NULL;

ANALYZE attendances;
UPDATE lessons SET (students, covered, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms,
        engaged_sum, score_ms, score_sum) =
    (SELECT size, size, 3500 * n, 500 * n, 500 * n, 100 * n, 200 * n, 200 * n, 4000 * n, 4600 * n, 20000 * n
     FROM (SELECT count(*) AS size, sum(absent_ms) / 200 AS n FROM attendances WHERE lesson_id = lessons.id) class)
WHERE id IN (SELECT lesson_id FROM attendances);
