ALTER TABLE students
    ADD email text,
    -- The id in the school's own system.
    ADD external_id text,
    -- Those of students who were merged into this one, as when two systems each have their own.
    ADD other_ids text[] NOT NULL DEFAULT '{}',
    -- The name came from a system in which students can change their own.
    ADD self_named boolean NOT NULL DEFAULT false,
    ADD on_roster boolean NOT NULL DEFAULT false,
    -- Taken off it, so the name is one that a later list may bring back.
    ADD left_roster boolean NOT NULL DEFAULT false,
    -- False for a roster row whose student has never come. Until they do, joined_at is when the row was made.
    ADD joined boolean NOT NULL DEFAULT true,
    -- Right to within an hour. Retention counts from it.
    ADD seen_at timestamptz NOT NULL DEFAULT now(),
    ADD guardian_consent_at timestamptz,
    -- A merged student's row stays for a day, to catch what open connections still write under its id.
    ADD merged_into uuid REFERENCES students ON DELETE CASCADE;
CREATE UNIQUE INDEX ON students (class_id, external_id) WHERE external_id IS NOT NULL;
CREATE INDEX ON students (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE student_secrets (
    secret_hash bytea PRIMARY KEY,
    student_id uuid NOT NULL REFERENCES students ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('browser', 'link', 'sign_in')),
    made_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON student_secrets (student_id);
INSERT INTO student_secrets SELECT secret_hash, id, 'browser', joined_at FROM students;
ALTER TABLE students DROP secret_hash;

-- Browsers keep a student's secret under the code that they joined with.
ALTER TABLE classes ADD former_codes text[] NOT NULL DEFAULT '{}';

ALTER TABLE school ADD requires_guardian_consent boolean NOT NULL DEFAULT false;

CREATE TABLE consent_texts (
    version integer PRIMARY KEY,
    text text NOT NULL,
    since timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE accounts ADD disabled boolean NOT NULL DEFAULT false, ADD signed_in_at timestamptz;

-- An invitation names an address and a role, and a password reset an account.
CREATE TABLE account_links (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    token_hash bytea NOT NULL UNIQUE,
    account_id uuid UNIQUE REFERENCES accounts ON DELETE CASCADE,
    email text UNIQUE,
    role text CHECK (role IN ('admin', 'teacher')),
    made_by uuid REFERENCES accounts ON DELETE CASCADE,
    expires_at timestamptz NOT NULL,
    CHECK ((account_id IS NULL) = (email IS NOT NULL AND role IS NOT NULL))
);

CREATE TABLE api_tokens (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    token_hash bytea NOT NULL UNIQUE,
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name text NOT NULL,
    scope text NOT NULL CHECK (scope IN ('admin', 'teacher', 'read', 'tutor')),
    made_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    -- Right to within a minute.
    used_at timestamptz
);
CREATE INDEX ON api_tokens (account_id);

CREATE TABLE api_token_classes (
    token_id uuid REFERENCES api_tokens ON DELETE CASCADE,
    class_id uuid REFERENCES classes ON DELETE CASCADE,
    PRIMARY KEY (token_id, class_id)
);
CREATE INDEX ON api_token_classes (class_id);

-- An entry outlives what it is about, but not its id: that somebody erased a student must stay on record.
CREATE TABLE audit_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL,
    actor text NOT NULL CHECK (actor IN ('staff', 'student', 'system')),
    -- No foreign key: a removed account stays answerable for what it did.
    actor_id uuid,
    actor_name text,
    token_name text,
    method text NOT NULL,
    route text NOT NULL,
    status smallint NOT NULL,
    detail text,
    times integer NOT NULL DEFAULT 1,
    class_id uuid REFERENCES classes ON DELETE SET NULL,
    lesson_id uuid REFERENCES lessons ON DELETE SET NULL,
    student_id uuid REFERENCES students ON DELETE SET NULL,
    other_id uuid
);
CREATE INDEX ON audit_log (at);
CREATE INDEX ON audit_log (actor_id, id);
CREATE INDEX ON audit_log (class_id, id) WHERE class_id IS NOT NULL;
CREATE INDEX ON audit_log (lesson_id) WHERE lesson_id IS NOT NULL;
CREATE INDEX ON audit_log (student_id, id) WHERE student_id IS NOT NULL;

-- Merging, export and retention work from this list, so that they cannot miss a table.
CREATE VIEW student_tables AS
SELECT relname::text AS name,
    -- Its rows hang from attendances, and are found quickly only by way of them.
    relname = 'summaries' OR EXISTS (
        SELECT FROM pg_constraint WHERE conrelid = t.oid AND confrelid = 'attendances'::regclass
    ) AS by_lesson
FROM pg_class t JOIN pg_attribute ON attrelid = t.oid
WHERE attname = 'student_id' AND relkind IN ('r', 'p') AND NOT relispartition AND relname <> 'tombstones'
    AND relnamespace = current_schema()::regnamespace;

-- The condition on table `o` that finds the rows of student $1.
CREATE FUNCTION rows_of_student(by_lesson boolean) RETURNS text LANGUAGE sql IMMUTABLE
RETURN 'o.student_id = $1' || CASE WHEN by_lesson
    THEN ' AND o.lesson_id = ANY (ARRAY(SELECT lesson_id FROM attendances WHERE student_id = $1))' ELSE '' END;

-- Those of whom nothing is kept but who they are.
CREATE FUNCTION without_history(ids uuid[]) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    t text;
BEGIN
    FOR t IN SELECT name FROM student_tables WHERE NOT by_lesson AND name NOT IN ('student_secrets', 'audit_log') LOOP
        EXIT WHEN ids = '{}';
        EXECUTE format('SELECT ARRAY(SELECT s FROM unnest($1) s WHERE NOT EXISTS (SELECT FROM %I WHERE student_id = s))', t)
        INTO ids USING ids;
    END LOOP;
    RETURN ids;
END $$;

-- Where both have a row for the same thing, totals are added up, and otherwise the row of `kept` stands.
CREATE FUNCTION move_student_rows(gone uuid, kept uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    lessons uuid[] := ARRAY(SELECT lesson_id FROM attendances WHERE student_id = gone);
    shift bigint := 0;
    moves text;
    t record;
BEGIN
    -- Two connections that opened in the same millisecond have the same epoch.
    WHILE EXISTS (
        SELECT lesson_id, epoch + shift FROM summaries WHERE lesson_id = ANY (lessons) AND student_id = gone
        INTERSECT SELECT lesson_id, epoch FROM summaries WHERE lesson_id = ANY (lessons) AND student_id = kept
    ) LOOP
        shift := shift + 1;
    END LOOP;
    UPDATE attendances a SET screen_ms = a.screen_ms + b.screen_ms, paper_ms = a.paper_ms + b.paper_ms,
        wandering_ms = a.wandering_ms + b.wandering_ms, eyes_closed_ms = a.eyes_closed_ms + b.eyes_closed_ms,
        absent_ms = a.absent_ms + b.absent_ms, unknown_ms = a.unknown_ms + b.unknown_ms,
        engaged_sum = a.engaged_sum + b.engaged_sum, consented_at = least(a.consented_at, b.consented_at),
        score_ms = coalesce(a.score_ms + b.score_ms, a.score_ms, b.score_ms),
        score_sum = coalesce(a.score_sum + b.score_sum, a.score_sum, b.score_sum)
    FROM attendances b WHERE (a.student_id, b.student_id, a.lesson_id) = (kept, gone, b.lesson_id);

    -- One statement, so that foreign keys between these tables are checked only when all have moved.
    SELECT string_agg(format('%I AS (UPDATE %I o SET student_id = $2%s WHERE %s%s)', 'move_' || name, name,
        (SELECT ', epoch = epoch + $3' FROM pg_attribute WHERE attrelid = name::regclass AND attname = 'epoch'),
        rows_of_student(by_lesson),
        (SELECT string_agg(format(' AND NOT EXISTS (SELECT FROM %I n WHERE n.student_id = $2%s)', name, (
            SELECT string_agg(format(' AND n.%1$I = o.%1$I', attname) || CASE attname WHEN 'epoch' THEN ' + $3' ELSE '' END, '')
            FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey) AND attname <> 'student_id'
         )), '')
         FROM pg_index JOIN pg_attribute s ON s.attrelid = indrelid AND s.attnum = ANY (indkey)
         WHERE indrelid = name::regclass AND indisunique AND s.attname = 'student_id')
    ), ', ') INTO moves FROM student_tables;
    EXECUTE format('WITH %s SELECT', moves) USING gone, kept, shift;

    FOR t IN SELECT name FROM student_tables WHERE NOT by_lesson LOOP
        EXECUTE format('DELETE FROM %I WHERE student_id = $1', t.name) USING gone;
    END LOOP;
    PERFORM refresh_class_totals(lessons);
END $$;

-- A student's rows, and all rows that would be deleted with those. Binary columns hold secrets, keys and sealed media.
CREATE FUNCTION student_rows(student uuid) RETURNS TABLE (table_name text, rows jsonb) LANGUAGE plpgsql STABLE AS $$
DECLARE
    t record;
BEGIN
    FOR t IN
        WITH RECURSIVE found AS (
            SELECT name, rows_of_student(by_lesson) COLLATE "C" AS condition, ARRAY[name] AS path FROM student_tables
            UNION ALL
            SELECT relname::text, format('(%s) IN (SELECT %s FROM %I o WHERE %s)',
                (SELECT string_agg(format('o.%I', attname), ', ' ORDER BY array_position(conkey, attnum))
                 FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)),
                (SELECT string_agg(format('o.%I', attname), ', ' ORDER BY array_position(confkey, attnum))
                 FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)),
                name, condition), path || relname::text
            FROM found JOIN pg_constraint ON confrelid = name::regclass JOIN pg_class c ON c.oid = conrelid
            WHERE confdeltype = 'c' AND NOT relispartition AND relname <> ALL (path)
                AND relname NOT IN (SELECT name FROM student_tables)
        )
        SELECT name, string_agg('(' || condition || ')', ' OR ') AS condition, (
            SELECT string_agg(format('o.%I', attname), ', ') FROM pg_attribute
            WHERE attrelid = name::regclass AND attnum > 0 AND NOT attisdropped AND atttypid <> 'bytea'::regtype
        ) AS columns
        FROM found GROUP BY name
    LOOP
        RETURN QUERY EXECUTE format('SELECT %L, jsonb_agg(r) FROM (SELECT %s FROM %I o WHERE %s) r HAVING count(*) > 0',
            t.name, t.columns, t.name, t.condition) USING student;
    END LOOP;
END $$;
