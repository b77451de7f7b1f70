-- How often a slot was asked for. Being injected is not being used.
CREATE TABLE uses (
    slot TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    last_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX uses_by_time ON uses (last_at);

-- The days (since 1970, UTC) on which the project was used. Age is counted in these.
CREATE TABLE active_days (
    day INTEGER PRIMARY KEY,
    last_seq INTEGER NOT NULL  -- the newest record as the day began, which dates later arrivals
);

-- A context is one model's window: a session, or a subagent inside it.
CREATE TABLE contexts (
    context TEXT PRIMARY KEY,
    cursor INTEGER,  -- as of its last digest
    at INTEGER NOT NULL,
    ended INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX contexts_by_time ON contexts (at);

-- What each context was given. `held` is cleared when a compaction drops it.
CREATE TABLE injections (
    context TEXT NOT NULL,
    id TEXT NOT NULL,
    via TEXT NOT NULL,  -- the hook event
    at INTEGER NOT NULL,
    held INTEGER NOT NULL,
    PRIMARY KEY (context, id)
) WITHOUT ROWID;
