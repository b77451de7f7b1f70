-- Each time that a guard stopped a command. The record may be in another scope's store.
CREATE TABLE refusals (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    at INTEGER NOT NULL,
    session TEXT,
    agent TEXT,
    host TEXT,
    enforced INTEGER NOT NULL,
    repeated INTEGER NOT NULL,
    attempt TEXT NOT NULL,  -- a hash of the context and the command
    call TEXT,              -- the host's id of the tool call
    wirings TEXT NOT NULL   -- those that have answered this call, separated by spaces
);
CREATE INDEX refusals_by_attempt ON refusals (attempt);

-- Commands that failed for a reason outside the code, and have not worked since.
CREATE TABLE failed_commands (
    command TEXT NOT NULL,
    signature TEXT NOT NULL,
    session TEXT NOT NULL,
    error TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (command, signature, session)
) WITHOUT ROWID;

-- Any of them may quote what is purged, and they only ever make suggestions.
CREATE TRIGGER guards_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM failed_commands;
END;

-- Format 1 read a teammate's guard as a confirmation, so files of events are read again.
UPDATE shared_folders SET signature = NULL
WHERE view IN (SELECT view FROM shared_files WHERE event IS NOT NULL);
UPDATE shared_files SET provisional = 1 WHERE event IS NOT NULL;
