"""Read hosts' transcripts. A host is one module here, with `NOISE` and `items`."""
