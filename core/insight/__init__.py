"""Read models for a person looking at memory. None of them counts as using it."""
