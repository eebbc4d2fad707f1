CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Signs the tickets with which students resume.
    ticket_key bytea NOT NULL
);

CREATE TABLE school (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    name text NOT NULL,
    location text NOT NULL CHECK (location IN ('eu_eea', 'elsewhere')),
    mode text NOT NULL CHECK (mode IN ('full', 'attention_only')),
    retention_days integer NOT NULL DEFAULT 30,
    locked jsonb NOT NULL DEFAULT '[]',
    CHECK (location <> 'eu_eea' OR mode = 'attention_only')
);

CREATE TABLE accounts (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL,
    email text NOT NULL UNIQUE,
    password_hash text NOT NULL,
    role text NOT NULL CHECK (role IN ('admin', 'teacher'))
);

CREATE TABLE sessions (
    token_hash bytea PRIMARY KEY,
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON sessions (account_id);

CREATE TABLE classes (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL,
    join_code text NOT NULL UNIQUE
);

CREATE TABLE class_teachers (
    class_id uuid REFERENCES classes ON DELETE CASCADE,
    account_id uuid REFERENCES accounts,
    PRIMARY KEY (class_id, account_id)
);
CREATE INDEX ON class_teachers (account_id);

CREATE TABLE students (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    class_id uuid NOT NULL REFERENCES classes,
    name text NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    simulated boolean NOT NULL,
    joined_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON students (class_id);

-- Every batch write checks these, so that rows still in some server's buffer cannot bring a student back.
CREATE TABLE tombstones (
    student_id uuid PRIMARY KEY,
    erased_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON tombstones (erased_at);
