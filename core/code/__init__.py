"""Source code as such: which files there are, their syntax, and the code that a memory cites."""
