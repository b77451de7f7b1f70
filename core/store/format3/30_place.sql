-- The package, or the other repository, in which a record was made.
ALTER TABLE records ADD COLUMN place TEXT;
