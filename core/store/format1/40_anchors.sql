-- Derived: each path that a record cites, in any revision or `confirm` event. Numbers only
-- grow, so a checkout can ask what is new.
CREATE TABLE citations (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    path TEXT NOT NULL
);
CREATE INDEX citations_by_id ON citations (id);
CREATE INDEX citations_by_path ON citations (path);

-- A cache: what became of each anchor in each checkout, good while its files are unchanged.
CREATE TABLE sightings (
    id TEXT NOT NULL,
    checkout INTEGER NOT NULL,
    anchor INTEGER NOT NULL,       -- a checksum of its path, symbol and fingerprint
    condition TEXT NOT NULL,
    path TEXT NOT NULL,            -- where the code is now
    symbol TEXT,
    line INTEGER,
    stamp TEXT NOT NULL,           -- of that file
    content INTEGER,               -- a checksum of it
    surroundings TEXT NOT NULL,    -- stamps of where the code could come back
    searched_at INTEGER NOT NULL,  -- for code that is gone, in nanoseconds
    rest_until INTEGER NOT NULL,
    PRIMARY KEY (id, checkout, anchor)
) WITHOUT ROWID;
CREATE INDEX sightings_by_file ON sightings (checkout, path, stamp);
CREATE INDEX sightings_gone ON sightings (checkout, symbol) WHERE condition = 'gone';
