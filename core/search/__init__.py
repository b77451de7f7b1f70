"""Finding records: the keyword index, vectors, ranking and verdicts."""
