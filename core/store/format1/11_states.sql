-- A view is a checkout. View 1 stands for every checkout that holds no shared file.
CREATE TABLE views (view INTEGER PRIMARY KEY, root TEXT UNIQUE);
INSERT INTO views VALUES (1, NULL);
CREATE TABLE held_records (
    seq INTEGER NOT NULL,
    view INTEGER NOT NULL,
    PRIMARY KEY (seq, view)
) WITHOUT ROWID;
CREATE TABLE held_events (
    id TEXT NOT NULL,
    view INTEGER NOT NULL,
    PRIMARY KEY (id, view)
) WITHOUT ROWID;

-- The resolver's answer for the present. A record that nothing shared can affect has one
-- row, under view 0; any other has one for each view. So a checkout reads
-- `view IN (0, :view)`, and finds one row for each id.
CREATE TABLE states (
    seq INTEGER NOT NULL,
    view INTEGER NOT NULL,
    status TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    pinned INTEGER NOT NULL,
    successors TEXT NOT NULL,  -- ids, separated by spaces
    rivals TEXT NOT NULL,      -- the same
    cyclic INTEGER NOT NULL,
    kind TEXT NOT NULL,
    importance INTEGER NOT NULL,
    size INTEGER NOT NULL,
    due INTEGER,               -- when it begins, while that is still to come
    changed INTEGER NOT NULL,  -- the cursor at which its status, pin or dispute last changed
    shown INTEGER,             -- the cursor at which it was first current or proposed
    PRIMARY KEY (seq, view)
) WITHOUT ROWID;
CREATE INDEX states_by_kind ON states (status, kind, valid_from);
CREATE INDEX states_by_start ON states (valid_from, status);
CREATE INDEX states_by_importance ON states (kind, importance, valid_from)
    WHERE status = 'current';
CREATE INDEX states_by_change ON states (changed);
CREATE INDEX states_pinned ON states (status) WHERE pinned;
CREATE INDEX states_disputed ON states (status) WHERE rivals != '';
CREATE INDEX states_due ON states (due) WHERE due IS NOT NULL;

-- Sums over states, so that counting never scans. States are deleted and inserted, never updated.
CREATE TABLE totals (
    view INTEGER NOT NULL,
    status TEXT NOT NULL,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (view, status, kind)
) WITHOUT ROWID;
CREATE TRIGGER totals_add AFTER INSERT ON states BEGIN
    INSERT INTO totals VALUES (new.view, new.status, new.kind, 1, new.size)
    ON CONFLICT (view, status, kind) DO UPDATE SET count = count + 1, size = size + new.size;
END;
CREATE TRIGGER totals_remove AFTER DELETE ON states BEGIN
    UPDATE totals SET count = count - 1, size = size - old.size
    WHERE view = old.view AND status = old.status AND kind = old.kind;
END;
