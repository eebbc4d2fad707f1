-- The columns that attendances and lessons share. No row is stored here. The last two come from expression.
CREATE TEMPORARY TABLE totals (
    screen_ms bigint NOT NULL DEFAULT 0,
    paper_ms bigint NOT NULL DEFAULT 0,
    wandering_ms bigint NOT NULL DEFAULT 0,
    eyes_closed_ms bigint NOT NULL DEFAULT 0,
    absent_ms bigint NOT NULL DEFAULT 0,
    unknown_ms bigint NOT NULL DEFAULT 0,
    engaged_sum double precision NOT NULL DEFAULT 0,
    score_ms bigint,
    score_sum double precision
) ON COMMIT DROP;

CREATE TABLE lessons (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    class_id uuid NOT NULL REFERENCES classes ON DELETE CASCADE,
    title text,
    started_at timestamptz NOT NULL DEFAULT now(),
    day date NOT NULL GENERATED ALWAYS AS ((started_at AT TIME ZONE 'UTC')::date) STORED,
    ended_at timestamptz,
    -- Past the retention period: only the class's totals are left.
    expired boolean NOT NULL DEFAULT false,
    students integer NOT NULL DEFAULT 0,
    covered integer NOT NULL DEFAULT 0,
    LIKE totals INCLUDING DEFAULTS
);
CREATE INDEX ON lessons (class_id, started_at);
CREATE UNIQUE INDEX one_running_lesson ON lessons (class_id) WHERE ended_at IS NULL;
CREATE INDEX ON lessons (day) WHERE NOT expired;

-- What each level set for itself, and when. `scope` is a lesson, a class, or all zeros for the school.
CREATE TABLE overrides (
    scope uuid,
    revision bigint GENERATED ALWAYS AS IDENTITY,
    since timestamptz NOT NULL DEFAULT now(),
    overrides jsonb NOT NULL,
    PRIMARY KEY (scope, revision)
);

-- What each lesson ran with.
CREATE TABLE lesson_settings (
    lesson_id uuid REFERENCES lessons ON DELETE CASCADE,
    revision bigint GENERATED ALWAYS AS IDENTITY,
    since timestamptz NOT NULL DEFAULT now(),
    settings jsonb NOT NULL,
    PRIMARY KEY (lesson_id, revision)
);

-- A student's totals for a lesson: always the sum of their summaries.
CREATE TABLE attendances (
    lesson_id uuid REFERENCES lessons,
    student_id uuid REFERENCES students ON DELETE CASCADE,
    consented_at timestamptz,
    LIKE totals INCLUDING DEFAULTS,
    PRIMARY KEY (lesson_id, student_id)
) WITH (fillfactor = 80);
CREATE INDEX ON attendances (student_id);

-- Five seconds of one connection. `day` is the lesson's, so a lesson lies in one partition.
CREATE TABLE summaries (
    lesson_id uuid,
    student_id uuid,
    epoch bigint,
    day date,
    period integer,
    engaged_sum double precision NOT NULL,
    score_sum double precision,
    score_ms smallint,
    screen_ms smallint NOT NULL,
    paper_ms smallint NOT NULL,
    wandering_ms smallint NOT NULL,
    eyes_closed_ms smallint NOT NULL,
    absent_ms smallint NOT NULL,
    unknown_ms smallint NOT NULL,
    PRIMARY KEY (lesson_id, student_id, epoch, period, day)
) PARTITION BY LIST (day);

CREATE TABLE flags (
    lesson_id uuid,
    student_id uuid,
    epoch bigint,
    kind text CHECK (kind IN ('low_engagement', 'expression', 'not_in_view')),
    raised_ms integer,
    cause text CHECK (cause IN ('looking_away', 'eyes_closed')),
    cleared_ms integer,
    interrupted boolean NOT NULL DEFAULT false,
    PRIMARY KEY (lesson_id, student_id, epoch, kind, raised_ms),
    FOREIGN KEY (lesson_id, student_id) REFERENCES attendances ON DELETE CASCADE
);
CREATE INDEX standing_flags ON flags (lesson_id) WHERE cleared_ms IS NULL;

-- The paper's formula can raise low_engagement on the emotion term alone. Such a flag names no cause.
CREATE FUNCTION is_from_expression(kind text, cause text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN kind <> 'not_in_view' AND cause IS NULL;

CREATE FUNCTION add_summary_partition(day date) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    partition text := 'summaries_' || to_char(day, 'YYYYMMDD');
BEGIN
    IF to_regclass(partition) IS NULL THEN
        -- Attaching, unlike PARTITION OF, does not wait for readers and writers of the other days.
        EXECUTE format('CREATE TABLE %I (LIKE summaries)', partition);
        EXECUTE format('ALTER TABLE summaries ATTACH PARTITION %I FOR VALUES IN (%L)', partition, day);
    END IF;
END $$;

CREATE FUNCTION drop_summary_partitions(before date) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    partition regclass;
BEGIN
    FOR partition IN
        SELECT inhrelid FROM pg_inherits
        WHERE inhparent = 'summaries'::regclass AND right(inhrelid::regclass::text, 8) < to_char(before, 'YYYYMMDD')
    LOOP
        EXECUTE format('DROP TABLE %s', partition);
    END LOOP;
END $$;

CREATE FUNCTION refresh_class_totals(lesson_ids uuid[]) RETURNS void LANGUAGE sql AS $$
    UPDATE lessons SET (
        students, covered, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms, engaged_sum,
        score_ms, score_sum
    ) = (
        SELECT count(*), count(*) FILTER (WHERE screen_ms + paper_ms + wandering_ms + eyes_closed_ms > 0),
            coalesce(sum(screen_ms), 0), coalesce(sum(paper_ms), 0), coalesce(sum(wandering_ms), 0),
            coalesce(sum(eyes_closed_ms), 0), coalesce(sum(absent_ms), 0), coalesce(sum(unknown_ms), 0),
            coalesce(sum(engaged_sum), 0), sum(score_ms), sum(score_sum)
        FROM attendances WHERE lesson_id = lessons.id
    )
    WHERE id = ANY (lesson_ids) AND NOT expired
$$;
