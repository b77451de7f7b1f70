-- Derived: pairs that may repeat or contradict each other. A pair is open while both are
-- current and no `distinct` event joins them, so settling one never touches this table.
CREATE TABLE duplicates (
    newer TEXT NOT NULL,
    older TEXT NOT NULL,
    likeness TEXT NOT NULL,
    judged INTEGER NOT NULL,  -- the LLM has had its say
    PRIMARY KEY (newer, older)
) WITHOUT ROWID;
CREATE INDEX duplicates_by_older ON duplicates (older);

-- The purge events whose text has also left free pages, the WAL, logs and backups.
CREATE TABLE scrubbed (event TEXT PRIMARY KEY) WITHOUT ROWID;
