"""The SQLite file and what lies beside it: the schema, reading, and the one way to write."""
