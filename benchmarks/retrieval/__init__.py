"""Search quality on public data, and recall on a prompt: `python -m benchmarks.retrieval DATA`."""
