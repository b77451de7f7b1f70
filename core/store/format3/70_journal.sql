-- The journal entries that were applied lately, so that none is applied twice after a kill.
CREATE TABLE applied (
    seq INTEGER PRIMARY KEY,
    id  TEXT NOT NULL UNIQUE
);
