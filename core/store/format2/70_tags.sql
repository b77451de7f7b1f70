CREATE INDEX records_tagged ON records (kind, tags) WHERE tags IS NOT NULL;
