-- Set from a switch to attention-only mode until all that came from expression is erased.
ALTER TABLE school ADD erasing_since timestamptz CHECK (erasing_since IS NULL OR mode = 'attention_only');

-- Nothing stored says who gave a check-in's answer. `voter` tells only which answers are one student's.
-- `feeling` is taken away once a lesson is over in which too few answered.
CREATE TABLE nameless AS
WITH voters AS (
    SELECT lesson_id, student_id, ('x' || md5(gen_random_uuid()::text))::bit(64)::bigint AS voter
    FROM check_ins GROUP BY 1, 2
)
SELECT lesson_id, voter, at_ms, feeling FROM check_ins JOIN voters USING (lesson_id, student_id) ORDER BY 1, 2, 3;
DROP TABLE check_ins;
ALTER TABLE nameless RENAME TO check_ins;
ALTER TABLE check_ins
    ADD PRIMARY KEY (lesson_id, voter, at_ms),
    ADD FOREIGN KEY (lesson_id) REFERENCES lessons ON DELETE CASCADE,
    ADD CHECK (feeling IN ('satisfied', 'confused', 'bored'));

-- Those whom a lesson covers, less the faces that only passed.
ALTER TABLE lessons ADD in_group integer NOT NULL DEFAULT 0;
UPDATE lessons l SET in_group = CASE WHEN expired THEN covered ELSE greatest(
    (SELECT count(*) FROM attendances WHERE lesson_id = l.id AND screen_ms + paper_ms + wandering_ms + eyes_closed_ms > 2500),
    (SELECT max(covered) FROM pooled_periods WHERE lesson_id = l.id AND is_group)
) END;

-- A live observation is measured only once it has a label.
UPDATE study_items i SET measures = NULL
WHERE source = 'live' AND NOT EXISTS (SELECT FROM study_labels WHERE item_id = i.id AND label IS NOT NULL);

-- The program alone knows the kinds of flag, the smallest group, and which durations there are to add up.
ALTER TABLE flags DROP CONSTRAINT flags_kind_check, DROP CONSTRAINT flags_cause_check;
ALTER TABLE pooled_periods DROP is_group;
DROP FUNCTION refresh_class_totals;

-- The paper's formula can raise low_engagement on the emotion term alone. Such a flag names no cause.
CREATE OR REPLACE FUNCTION is_from_expression(kind text, cause text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN kind = 'expression' OR kind = 'low_engagement' AND cause IS NULL;

-- Where both have a row for the same thing, the row of `kept` stands. Totals must have been added up first.
CREATE OR REPLACE FUNCTION move_student_rows(gone uuid, kept uuid) RETURNS void LANGUAGE plpgsql AS $$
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
END $$;
