"""Finding records: keywords, vectors, ranking and verdicts."""
