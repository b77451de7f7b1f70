"""Source code as such: which files there are, their syntax and their fingerprints."""
