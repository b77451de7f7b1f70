-- What a part of an episode or session note said before dismissed candidates were taken out of it.
CREATE TABLE dismissed_quotes (
    candidate TEXT NOT NULL,
    id TEXT NOT NULL,
    part TEXT NOT NULL,
    whole TEXT NOT NULL,
    PRIMARY KEY (id, part, candidate)
) WITHOUT ROWID;

-- Any of them may quote what is purged.
CREATE TRIGGER dismissals_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM dismissed_quotes;
END;
