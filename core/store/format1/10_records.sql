-- Records and events are the truth. Times are microseconds since 1970, UTC.

CREATE TABLE records (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    revision TEXT NOT NULL,  -- '' when private, else a hash of the shared file's content
    slot TEXT NOT NULL,      -- derived: Record.slot
    value TEXT NOT NULL,     -- derived: Version.value
    valid_from INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    proposed INTEGER NOT NULL,
    saw TEXT NOT NULL,         -- ids, separated by spaces
    supersedes TEXT NOT NULL,  -- the same
    kind TEXT NOT NULL,
    importance INTEGER NOT NULL,
    size INTEGER NOT NULL,   -- derived: characters of title, text and next steps
    origin TEXT NOT NULL,
    author TEXT,
    host TEXT,
    session TEXT,
    branch TEXT,
    commit_hash TEXT,
    source TEXT,
    ref TEXT,
    key TEXT,
    subject TEXT,
    relation TEXT,
    object TEXT,
    multi INTEGER NOT NULL,
    title TEXT,
    tags TEXT,     -- a JSON list, or NULL for none
    anchors TEXT,  -- the same
    next TEXT,
    text TEXT NOT NULL,  -- last, so that reading the rest never follows overflow pages
    UNIQUE (id, revision)
);
CREATE INDEX records_by_slot ON records (slot);
CREATE INDEX records_by_value ON records (value);
CREATE INDEX records_by_session ON records (session, kind) WHERE session IS NOT NULL;

CREATE TABLE events (
    id TEXT PRIMARY KEY,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    at INTEGER NOT NULL,
    origin TEXT NOT NULL,
    author TEXT,
    reason TEXT,
    data TEXT,  -- JSON
    shared INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX events_by_target ON events (target);
CREATE INDEX events_by_action ON events (action, at);

-- Derived: who names whom as seen or superseded, for walking links backwards.
CREATE TABLE links (
    target TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (target, source)
) WITHOUT ROWID;

-- Counters and small settled facts about the store.
CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
