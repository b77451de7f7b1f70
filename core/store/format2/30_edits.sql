-- The files that mined sessions changed, each with the episode of the prompt that asked for it.
CREATE TABLE edits (
    path TEXT NOT NULL,
    episode TEXT NOT NULL,
    PRIMARY KEY (path, episode)
) WITHOUT ROWID;

CREATE TRIGGER edits_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM edits WHERE episode = new.target;
END;
