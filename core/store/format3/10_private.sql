-- Salted hashes of what people put in <private> tags, so that a repeat of it is recognised.
CREATE TABLE private_words (
    session TEXT NOT NULL,  -- in which it is kept out; '' for all
    hash TEXT NOT NULL,
    PRIMARY KEY (session, hash)
) WITHOUT ROWID;
