CREATE TABLE studies (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL,
    purpose text NOT NULL,
    -- With their definitions, so that a later release cannot change what a label meant.
    schemes jsonb NOT NULL,
    window_seconds integer NOT NULL,
    retention_days integer NOT NULL,
    -- Null where nothing is recorded in lessons.
    clip_plan jsonb,
    uploads boolean NOT NULL,
    embedding boolean NOT NULL,
    opened_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz
);

CREATE TABLE study_classes (
    study_id uuid REFERENCES studies ON DELETE CASCADE,
    class_id uuid REFERENCES classes ON DELETE CASCADE,
    PRIMARY KEY (class_id, study_id)
);

-- A rater has no account. One with neither hash only stands for their labels.
CREATE TABLE study_raters (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    study_id uuid NOT NULL REFERENCES studies ON DELETE CASCADE,
    number integer NOT NULL,
    name text NOT NULL,
    invitation_hash bytea UNIQUE,
    invited_at timestamptz,
    secret_hash bytea UNIQUE,
    -- The schemes whose practice round they passed, and how many rounds they failed.
    qualified text[] NOT NULL DEFAULT '{}',
    failed_rounds integer NOT NULL DEFAULT 0,
    UNIQUE (study_id, number)
);

-- A student's consent. All that a study holds of them hangs from this row.
CREATE TABLE study_participants (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    study_id uuid NOT NULL REFERENCES studies ON DELETE CASCADE,
    student_id uuid NOT NULL REFERENCES students ON DELETE CASCADE,
    clips boolean NOT NULL,
    uploads boolean NOT NULL,
    embedding boolean NOT NULL,
    consented_at timestamptz NOT NULL DEFAULT now(),
    -- For the study's export alone. It is binary, and so is left out of the student's own.
    pseudonym bytea NOT NULL DEFAULT substring(uuid_send(gen_random_uuid()) FROM 11),
    UNIQUE (student_id, study_id)
);
CREATE INDEX ON study_participants (study_id);

-- Without those who lack a guardian's consent that the school has since come to require.
CREATE VIEW valid_participants AS
SELECT p.* FROM study_participants p JOIN students ON students.id = student_id, school
WHERE guardian_consent_at IS NOT NULL OR NOT requires_guardian_consent;

CREATE VIEW embedding_consents AS SELECT student_id FROM valid_participants WHERE embedding;

-- An uploaded clip has no lesson, and starts at 0.
CREATE TABLE study_clips (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    participant_id uuid NOT NULL REFERENCES study_participants ON DELETE CASCADE,
    lesson_id uuid REFERENCES lessons ON DELETE CASCADE,
    start_ms integer NOT NULL,
    length_ms integer NOT NULL,
    ends_at timestamptz NOT NULL,
    finished boolean NOT NULL,
    -- For the export, since raters know the id.
    pseudonym bytea NOT NULL DEFAULT substring(uuid_send(gen_random_uuid()) FROM 11)
);
CREATE INDEX ON study_clips (participant_id);
CREATE INDEX ON study_clips (lesson_id);
CREATE INDEX ON study_clips (ends_at) WHERE NOT finished;

-- Deleted rows linger in a table's files. So each clip is encrypted, and this small table is rewritten without its key.
CREATE TABLE study_keys (
    clip_id uuid PRIMARY KEY REFERENCES study_clips ON DELETE CASCADE,
    key bytea NOT NULL
);
ALTER TABLE study_keys ALTER key SET STATISTICS 0;

-- `at_ms` counts from the clip's start. Its sound is at -1.
CREATE TABLE study_media (
    clip_id uuid REFERENCES study_keys ON DELETE CASCADE,
    at_ms integer,
    sealed bytea NOT NULL,
    PRIMARY KEY (clip_id, at_ms)
);

-- Keys were deleted from this file of study_keys, which must be rewritten.
CREATE TABLE study_shreds (
    file oid NOT NULL DEFAULT pg_relation_filenode('study_keys'),
    since timestamptz NOT NULL DEFAULT now()
);

-- What is labelled: a window of a clip, a live observation, the time before a check-in, or a row of a file.
CREATE TABLE study_items (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    study_id uuid NOT NULL REFERENCES studies ON DELETE CASCADE,
    name text NOT NULL DEFAULT 'i-' || right(gen_random_uuid()::text, 12),
    source text NOT NULL CHECK (source IN ('clip', 'live', 'check_in', 'file')),
    participant_id uuid REFERENCES study_participants ON DELETE CASCADE,
    clip_id uuid REFERENCES study_clips ON DELETE CASCADE,
    lesson_id uuid REFERENCES lessons ON DELETE CASCADE,
    start_ms integer,
    end_ms integer,
    ends_at timestamptz NOT NULL DEFAULT now(),
    check_in text,
    measures jsonb,
    UNIQUE (study_id, name)
);
CREATE INDEX ON study_items (participant_id, ends_at);
CREATE INDEX ON study_items (clip_id);
CREATE INDEX ON study_items (lesson_id, start_ms);
CREATE INDEX ON study_items (study_id, ends_at);
CREATE INDEX ON study_items (ends_at) WHERE measures IS NULL AND lesson_id IS NOT NULL;
CREATE UNIQUE INDEX ON study_items (participant_id, lesson_id, end_ms) WHERE source = 'check_in';

-- `label` is a place in the scheme's list. Null is "cannot tell".
CREATE TABLE study_labels (
    item_id uuid REFERENCES study_items ON DELETE CASCADE,
    rater_id uuid REFERENCES study_raters ON DELETE CASCADE,
    question text,
    label smallint,
    imported boolean NOT NULL DEFAULT false,
    PRIMARY KEY (item_id, rater_id, question)
);
CREATE INDEX ON study_labels (rater_id);

-- The changes of state that a rater marked, from which their labels of the clip's windows come.
CREATE TABLE study_passes (
    clip_id uuid REFERENCES study_clips ON DELETE CASCADE,
    rater_id uuid REFERENCES study_raters ON DELETE CASCADE,
    scheme text,
    marks jsonb NOT NULL,
    PRIMARY KEY (clip_id, rater_id, scheme)
);

CREATE TABLE study_models (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    study_id uuid NOT NULL REFERENCES studies ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('affect', 'check_ins', 'attention', 'expressivity')),
    fitted_at timestamptz NOT NULL DEFAULT now(),
    result jsonb NOT NULL,
    -- Kept only if it won on held-out students.
    model jsonb,
    adopted boolean NOT NULL DEFAULT false CHECK (NOT adopted OR model IS NOT NULL)
);
CREATE UNIQUE INDEX one_model_in_each_role ON study_models ((kind = 'attention')) WHERE adopted;

-- Fitted weights that were applied to a class, or with no class to the school, and what they replaced.
CREATE TABLE study_weight_changes (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    class_id uuid REFERENCES classes ON DELETE CASCADE,
    weights jsonb NOT NULL,
    previous jsonb,
    applied_at timestamptz NOT NULL DEFAULT now()
);

CREATE VIEW watchable_clips AS
SELECT c.*, study_id, student_id, key
FROM study_clips c JOIN study_keys ON clip_id = c.id JOIN valid_participants p ON p.id = participant_id
WHERE finished;

-- Those who take part in an open study and have come to a lesson that is running.
CREATE VIEW present_participants AS
SELECT p.id AS participant_id, study_id, student_id, l.id AS lesson_id, clips,
    (extract(epoch FROM now() - started_at) * 1000)::integer AS now_ms
FROM valid_participants p JOIN studies s ON s.id = study_id JOIN attendances USING (student_id)
    JOIN lessons l ON l.id = lesson_id
WHERE s.ended_at IS NULL AND l.ended_at IS NULL;

CREATE VIEW due_clips AS
SELECT p.*, (clip_plan ->> 'seconds')::integer / window_seconds * window_seconds * 1000 AS length_ms
FROM present_participants p JOIN studies s ON s.id = study_id JOIN students ON students.id = student_id,
    LATERAL (SELECT settings FROM lesson_settings WHERE lesson_id = p.lesson_id ORDER BY revision DESC LIMIT 1) latest
WHERE clips AND NOT exempt AND NOT settings @> '{"totals_only": true}' AND NOT EXISTS (
    SELECT FROM study_clips WHERE participant_id = p.participant_id
        AND ends_at > now() - make_interval(mins => (clip_plan ->> 'every_minutes')::integer)
);

CREATE FUNCTION find_rater(study uuid, given text) RETURNS uuid LANGUAGE sql STABLE
RETURN (
    SELECT id FROM study_raters WHERE study_id = study AND lower(given) IN (lower(name), 'rater-' || number)
    ORDER BY lower(name) <> lower(given), number LIMIT 1
);

-- Triggers, so that no way of erasing a student, a class or a study can forget these.
CREATE FUNCTION note_study_shred() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO study_shreds DEFAULT VALUES;
    RETURN NULL;
END $$;
CREATE TRIGGER shred AFTER DELETE ON study_keys FOR EACH ROW EXECUTE FUNCTION note_study_shred();

CREATE FUNCTION erase_embedding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE problem_faces SET embedding = '{}' WHERE student_id = OLD.student_id AND embedding <> '{}'
        AND NOT EXISTS (SELECT FROM embedding_consents WHERE student_id = OLD.student_id);
    RETURN NULL;
END $$;
CREATE TRIGGER erase_embedding AFTER UPDATE OF embedding OR DELETE ON study_participants
FOR EACH ROW WHEN (OLD.embedding) EXECUTE FUNCTION erase_embedding();

CREATE FUNCTION leave_studies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM study_participants WHERE student_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER guardian_withdraws AFTER UPDATE OF guardian_consent_at ON students
FOR EACH ROW WHEN (OLD.guardian_consent_at IS NOT NULL AND NEW.guardian_consent_at IS NULL) EXECUTE FUNCTION leave_studies();

-- At once, unlike a merged student's other rows: from now on they can withdraw only under the id that is kept.
CREATE FUNCTION move_study_consents() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE study_participants SET student_id = NEW.merged_into WHERE student_id = NEW.id
        AND study_id NOT IN (SELECT study_id FROM study_participants WHERE student_id = NEW.merged_into);
    DELETE FROM study_participants WHERE student_id = NEW.id;
    RETURN NULL;
END $$;
CREATE TRIGGER merged AFTER UPDATE OF merged_into ON students
FOR EACH ROW WHEN (NEW.merged_into IS NOT NULL) EXECUTE FUNCTION move_study_consents();

CREATE FUNCTION erase_studies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM studies;
    DELETE FROM study_weight_changes;
    RETURN NULL;
END $$;
CREATE TRIGGER erase_studies AFTER UPDATE OF mode ON school
FOR EACH ROW WHEN (NEW.mode = 'attention_only') EXECUTE FUNCTION erase_studies();
