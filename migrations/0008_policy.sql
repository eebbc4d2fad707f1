-- Set from a switch to attention-only mode until all that came from expression is erased.
ALTER TABLE school ADD erasing_since timestamptz CHECK (erasing_since IS NULL OR mode = 'attention_only');
