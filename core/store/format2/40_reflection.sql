-- The episodes that a model has read, and the attempts that failed, under a request's first one.
CREATE TABLE reflections (
    episode TEXT PRIMARY KEY,
    done INTEGER NOT NULL,
    tries INTEGER NOT NULL,
    at INTEGER NOT NULL,
    error TEXT
) WITHOUT ROWID;

-- A server's error may quote the request.
CREATE TRIGGER reflection_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    UPDATE reflections SET error = NULL WHERE error IS NOT NULL;
END;
