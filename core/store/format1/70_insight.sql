-- The records that have a name or replace another: all that a timeline can show.
CREATE INDEX records_with_history ON records (seq, slot, object, valid_from, recorded_at)
    WHERE key IS NOT NULL OR subject IS NOT NULL OR supersedes != '';
