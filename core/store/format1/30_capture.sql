-- What each session's rolling note is made from.
CREATE TABLE sessions (
    note TEXT PRIMARY KEY,  -- the note's id
    branch TEXT,
    at INTEGER NOT NULL,
    worked INTEGER NOT NULL,
    next_at INTEGER,        -- when it last stated next steps
    progress TEXT NOT NULL  -- JSON
);
CREATE INDEX sessions_by_time ON sessions (branch, worked, at);
CREATE INDEX sessions_by_next ON sessions (branch, next_at);

-- How far each transcript has been read. Skipping to a long backlog's tail leaves a gap.
CREATE TABLE bookmarks (
    transcript TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    mark INTEGER NOT NULL,
    gap_start INTEGER NOT NULL,
    gap_end INTEGER NOT NULL
) WITHOUT ROWID;

-- Which sessions made a lasting statement, and the record that stood for it then.
CREATE TABLE sayings (
    gist TEXT NOT NULL,
    session TEXT NOT NULL,
    id TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (gist, session, id)
) WITHOUT ROWID;
CREATE INDEX sayings_by_session ON sayings (session, at);

CREATE INDEX states_retired ON states (changed)
    WHERE status IN ('superseded', 'forgotten', 'rejected');

-- Progress quotes episodes, under their ids, and a gist is an unsalted hash.
CREATE TRIGGER capture_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM sessions WHERE note = new.target OR instr(progress, new.target);
    DELETE FROM sayings WHERE id = new.target;
END;
