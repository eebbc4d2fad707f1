ALTER TABLE students
    ADD exempt boolean NOT NULL DEFAULT false,
    -- The lesson that a teacher has sent them out of. No foreign key: it is only ever compared with a running one.
    ADD removed_from uuid;
-- Of the school's consent text, as the student's page showed it.
ALTER TABLE attendances ADD consent_version integer;
ALTER TABLE flags ADD wrong boolean NOT NULL DEFAULT false;

ALTER TABLE lessons
    ADD activity text NOT NULL DEFAULT 'lecture' CHECK (activity IN ('lecture', 'exercise', 'group_work', 'break')),
    ADD locked boolean NOT NULL DEFAULT false,
    -- From the same sequence as the revisions of its settings.
    ADD lock_revision bigint NOT NULL DEFAULT 0,
    -- When a server last saw it in use.
    ADD used_at timestamptz NOT NULL DEFAULT now();

-- A teacher's note on the timeline, or without text their asking for a check-in.
CREATE TABLE markers (
    lesson_id uuid REFERENCES lessons ON DELETE CASCADE,
    at_ms integer,
    text text,
    PRIMARY KEY (lesson_id, at_ms)
);

CREATE TABLE check_ins (
    lesson_id uuid,
    student_id uuid,
    at_ms integer,
    feeling text NOT NULL CHECK (feeling IN ('satisfied', 'confused', 'bored')),
    PRIMARY KEY (lesson_id, student_id, at_ms),
    FOREIGN KEY (lesson_id, student_id) REFERENCES attendances ON DELETE CASCADE
);

-- An automatic draw without a kind is the control.
CREATE TABLE nudges (
    lesson_id uuid,
    student_id uuid,
    at_ms integer,
    kind text CHECK (kind IN ('circle', 'character', 'message')),
    automatic boolean NOT NULL,
    came_back boolean,
    PRIMARY KEY (lesson_id, student_id, at_ms),
    FOREIGN KEY (lesson_id, student_id) REFERENCES attendances ON DELETE CASCADE
);

-- What totals-only mode keeps in place of summaries: five seconds of the whole class.
CREATE TABLE pooled_periods (
    lesson_id uuid REFERENCES lessons ON DELETE CASCADE,
    period integer,
    covered integer NOT NULL,
    -- A random number for each summary that has been added.
    parts bigint[] NOT NULL,
    screen_ms bigint NOT NULL,
    paper_ms bigint NOT NULL,
    wandering_ms bigint NOT NULL,
    eyes_closed_ms bigint NOT NULL,
    absent_ms bigint NOT NULL,
    unknown_ms bigint NOT NULL,
    engaged_sum double precision NOT NULL,
    score_ms bigint,
    score_sum double precision,
    -- A smaller group's figures would be as good as an individual's.
    is_group boolean GENERATED ALWAYS AS (covered >= 3) STORED,
    PRIMARY KEY (lesson_id, period)
);

CREATE OR REPLACE FUNCTION refresh_class_totals(lesson_ids uuid[]) RETURNS void LANGUAGE sql AS $$
    UPDATE lessons SET (
        students, covered, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms, engaged_sum,
        score_ms, score_sum
    ) = (
        SELECT count(*) FILTER (WHERE pooled IS NULL),
            greatest(
                count(*) FILTER (WHERE pooled IS NULL AND screen_ms + paper_ms + wandering_ms + eyes_closed_ms > 0),
                least(coalesce(max(pooled), 0), count(*) FILTER (WHERE pooled IS NULL))
            ),
            coalesce(sum(screen_ms), 0), coalesce(sum(paper_ms), 0), coalesce(sum(wandering_ms), 0),
            coalesce(sum(eyes_closed_ms), 0), coalesce(sum(absent_ms), 0), coalesce(sum(unknown_ms), 0),
            coalesce(sum(engaged_sum), 0), sum(score_ms), sum(score_sum)
        FROM (
            SELECT NULL AS pooled, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms, engaged_sum,
                score_ms, score_sum
            FROM attendances WHERE lesson_id = lessons.id
            UNION ALL
            SELECT covered, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms, engaged_sum,
                score_ms, score_sum
            FROM pooled_periods WHERE lesson_id = lessons.id AND is_group
        ) parts
    )
    WHERE id = ANY (lesson_ids) AND NOT expired
$$;
