-- What the agent did in answer to each prompt, so that a guard can be checked against it.
CREATE TABLE calls (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    prompt TEXT NOT NULL,   -- its episode
    outline TEXT NOT NULL,  -- see text.calls
    UNIQUE (session, prompt, outline)
);

CREATE TRIGGER calls_purge AFTER INSERT ON events WHEN new.action = 'purge' BEGIN
    DELETE FROM calls WHERE prompt = new.target;
END;
