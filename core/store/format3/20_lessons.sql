-- JSON: when a learned record is given. A captured record without it is only searchable.
ALTER TABLE records ADD COLUMN lesson TEXT;
CREATE INDEX records_with_lesson ON records (seq) WHERE lesson IS NOT NULL;
CREATE INDEX sayings_by_id ON sayings (id, session);

DROP TRIGGER learning_add;
DROP TRIGGER learning_purge;
DROP TABLE statements;
DROP TABLE lessons;
DROP TABLE errors;

-- Each conversation in order, as a model reads it. What was said is in an episode. Of the work,
-- only failed commands and what came soon after them are kept.
CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    host TEXT,
    at INTEGER NOT NULL,
    role TEXT NOT NULL,  -- a value of storage.turns.Role
    episode TEXT,
    text TEXT,           -- a command, or the path of a file
    output TEXT,         -- the telling part of a failure's
    signature TEXT,      -- of its error
    read INTEGER NOT NULL,  -- by which of its session's readings, or 0
    UNIQUE (session, episode)
);
CREATE INDEX turns_unread ON turns (session, at) WHERE NOT read;
CREATE INDEX turns_of_work ON turns (seq) WHERE episode IS NULL;
CREATE INDEX turns_by_time ON turns (at) WHERE role = 'user';

-- A gist is an unsalted hash, and any command or output may quote the text.
CREATE TRIGGER learning_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM open_turns WHERE episode = new.target;
    DELETE FROM sayings WHERE session IN (SELECT session FROM records WHERE id = new.target)
        AND NOT EXISTS (SELECT 1 FROM records WHERE id = sayings.id);
    UPDATE turns SET text = NULL, output = NULL, signature = NULL, read = 1
    WHERE episode IS NULL AND text IS NOT NULL;
END;
