ALTER TABLE students
    ADD email text,
    -- The id in the school's own system.
    ADD external_id text,
    ADD on_roster boolean NOT NULL DEFAULT false,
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
