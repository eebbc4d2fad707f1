-- One go of one student at one problem. Times are Unix milliseconds, and a problem belongs to the lesson during which
-- it began. A log with no clock times has no events, and its order in place of times.
CREATE TABLE problems (
    student_id uuid REFERENCES students ON DELETE CASCADE,
    problem text,
    began_ms bigint,
    skill text,
    at_ms bigint[] NOT NULL,
    steps text[] NOT NULL,
    -- These five follow from the events. The outcome does too, with a setting.
    closed_ms bigint,
    first_action_ms bigint,
    hints integer NOT NULL,
    mistakes integer NOT NULL,
    solved boolean NOT NULL,
    -- Its lesson ended while the student was working on it, so silence does not mean that they left it.
    cut_short boolean NOT NULL DEFAULT false,
    -- When the last prediction was due, how many seconds its model saw, and the chance that it gave of giving up.
    predicted_seconds integer,
    seen_seconds integer,
    give_up real,
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (student_id, problem, began_ms)
);
CREATE INDEX ON problems (student_id, began_ms);
CREATE INDEX ON problems (student_id, skill, began_ms) WHERE skill IS NOT NULL;
CREATE INDEX open_problems ON problems (began_ms) WHERE closed_ms IS NULL;
CREATE INDEX ON problems (stored_at);

-- Statistics of the face during a problem. All of it comes from expression.
CREATE TABLE problem_faces (
    student_id uuid REFERENCES students ON DELETE CASCADE,
    problem text,
    began_ms bigint,
    early real[] NOT NULL,
    whole real[] NOT NULL,
    -- Empty without the separate consent of a study.
    embedding real[] NOT NULL DEFAULT '{}',
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (student_id, problem, began_ms)
);
CREATE INDEX ON problem_faces (stored_at);
-- They do not compress, and trying takes most of a write.
ALTER TABLE problem_faces ALTER early SET STORAGE EXTERNAL, ALTER whole SET STORAGE EXTERNAL;

-- xAPI has a statement whose id is known change nothing, whatever it holds.
CREATE TABLE xapi_statements (
    id uuid PRIMARY KEY,
    student_id uuid NOT NULL REFERENCES students ON DELETE CASCADE,
    stored_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON xapi_statements (student_id);
CREATE INDEX ON xapi_statements (stored_at);

CREATE TABLE question_sets (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    title text NOT NULL,
    questions jsonb NOT NULL
);
CREATE INDEX ON question_sets (account_id);

-- Each is a copy, so that editing a set changes no lesson.
CREATE TABLE asked_questions (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    lesson_id uuid NOT NULL REFERENCES lessons ON DELETE CASCADE,
    number integer NOT NULL,
    -- What `problems` calls it.
    problem text NOT NULL GENERATED ALWAYS AS ('question:' || id::text) STORED,
    question jsonb NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    closed boolean NOT NULL DEFAULT false,
    UNIQUE (lesson_id, number)
);

CREATE TABLE question_answers (
    question_id uuid REFERENCES asked_questions ON DELETE CASCADE,
    student_id uuid REFERENCES students ON DELETE CASCADE,
    -- In the order given.
    tried text[] NOT NULL,
    PRIMARY KEY (question_id, student_id)
);
CREATE INDEX ON question_answers (student_id);

CREATE TABLE outcome_models (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    fitted_at timestamptz NOT NULL,
    -- Only those that beat the base rate.
    models jsonb NOT NULL,
    evaluation jsonb NOT NULL
);

CREATE TABLE webhooks (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    url text NOT NULL,
    -- Kept whole, because it signs each delivery.
    secret bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    tried_at timestamptz,
    -- Why the last delivery failed, if it did.
    failure text
);
