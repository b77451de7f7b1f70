"""The SQLite file and the logs beside it."""
