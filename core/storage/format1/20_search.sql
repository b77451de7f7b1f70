-- Folded terms of every stored version; the rowid is records.seq. The table keeps its own copy
-- of them, so a row can be deleted whatever has become of the folding rules since.
-- A deliberate record fills `head` and `body`, an episode or session note `talk`.
CREATE VIRTUAL TABLE search USING fts5(head, body, talk, tokenize = "ascii tokenchars '.'");

-- How many records hold each term. FTS5 can only tell by reading the term's whole list.
CREATE TABLE search_terms (term TEXT PRIMARY KEY, records INTEGER NOT NULL) WITHOUT ROWID;

-- One row for each record and model. Ids only grow, so a reader can ask what is new.
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    seq INTEGER NOT NULL,
    model TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    width INTEGER NOT NULL,
    data BLOB NOT NULL,  -- `width` signed bytes for each passage of the text
    UNIQUE (seq, model)
);
CREATE INDEX vectors_by_text ON vectors (model, text_hash);
