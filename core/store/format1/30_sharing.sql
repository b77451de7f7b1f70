-- Both tables are caches of what a checkout's shared files say. Neither holds a file's name,
-- which is made of words that a purge would have to erase.

-- The folder as it was last read in full.
CREATE TABLE shared_folders (
    view INTEGER PRIMARY KEY,
    signature TEXT,          -- NULL when the next reader must look at each file's stamp
    problems TEXT,           -- JSON: a cause for each stamp
    reminded_at TEXT,        -- the signature when git was last asked what is uncommitted
    reminded_of TEXT         -- JSON: a checksum of each path that it named
);

CREATE TABLE shared_files (
    view INTEGER NOT NULL,
    stamp TEXT NOT NULL,
    id TEXT,
    revision TEXT,
    recorded_at INTEGER NOT NULL,
    event TEXT,
    target TEXT,
    problem TEXT,
    provisional INTEGER NOT NULL,
    PRIMARY KEY (view, stamp)
) WITHOUT ROWID;
