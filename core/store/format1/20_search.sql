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
    kind TEXT NOT NULL,  -- the record's, so that a search by kind reads no record
    text_hash TEXT NOT NULL,
    data BLOB NOT NULL,  -- a row of signed bytes for each passage of the text
    UNIQUE (seq, model)
);
CREATE INDEX vectors_by_text ON vectors (model, text_hash);

-- Models differ in what a cosine means, so each is measured once on the same few sentences.
CREATE TABLE vector_models (
    model TEXT PRIMARY KEY,
    width INTEGER NOT NULL,
    unrelated REAL NOT NULL,  -- the mean cosine of a question and a text on another subject
    related REAL NOT NULL,    -- and of a question and its answer
    foreigners BLOB NOT NULL  -- the vectors of one idle sentence in several languages
) WITHOUT ROWID;
