-- Each scored sentence: a whole candidate (no length), or a stretch of a prompt's episode.
CREATE TABLE statements (
    id TEXT NOT NULL,
    start INTEGER NOT NULL,
    length INTEGER,
    score REAL NOT NULL,  -- the log of the odds that it lasts
    at INTEGER NOT NULL,  -- when it was last said
    session TEXT,
    terms TEXT,           -- separated by spaces; NULL until they are first needed
    PRIMARY KEY (id, start)
) WITHOUT ROWID;
CREATE INDEX statements_by_time ON statements (at);
CREATE INDEX statements_by_score ON statements (score, at);

-- How each lesson has fared. `topic` is its record's ref: an error's signature, or a routine.
CREATE TABLE lessons (
    id TEXT PRIMARY KEY,
    topic TEXT NOT NULL,
    score REAL NOT NULL,
    at INTEGER NOT NULL,  -- when it last worked
    cure TEXT,            -- a hash of the command that it advises
    standing INTEGER NOT NULL  -- times that worked, less times that it failed
) WITHOUT ROWID;
CREATE INDEX lessons_by_topic ON lessons (topic);
CREATE INDEX lessons_by_score ON lessons (score, at);

-- The sessions in which an error was met.
CREATE TABLE errors (
    signature TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (signature, session)
) WITHOUT ROWID;

-- Hashes of next steps that a reply has reported as done.
CREATE TABLE finished_steps (step TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

-- The prompt that each session is answering now.
CREATE TABLE open_turns (
    session TEXT PRIMARY KEY,
    episode TEXT NOT NULL,
    at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE INDEX sessions_by_order ON sessions (at);

-- What arrives without its row, from an export or a repair, is scored by its importance.
CREATE TRIGGER learning_add AFTER INSERT ON records WHEN new.origin = 'hook' BEGIN
    DELETE FROM statements WHERE id = new.id AND length IS NOT NULL;
    INSERT INTO statements
    SELECT new.id, 0, NULL, (new.importance - 2.5) * 0.8, new.valid_from, new.session, NULL
    WHERE new.proposed AND new.ref IS NULL AND new.text != ''
        AND NOT EXISTS (SELECT 1 FROM statements WHERE id = new.id);
    INSERT INTO lessons
    SELECT new.id, new.ref, new.importance - 2, new.valid_from, NULL, 1
    WHERE new.proposed AND new.ref IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM lessons WHERE id = new.id);
END;

CREATE TRIGGER learning_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM statements WHERE id = new.target;
    DELETE FROM errors WHERE signature IN (SELECT topic FROM lessons WHERE id = new.target);
    DELETE FROM lessons WHERE id = new.target;
    DELETE FROM open_turns WHERE episode = new.target;
END;

-- Format 1 took only what read as a clear rule.
INSERT OR IGNORE INTO statements
SELECT id, 0, NULL, 0.4, valid_from, session, NULL FROM records
WHERE proposed AND origin = 'hook' AND text != '';
