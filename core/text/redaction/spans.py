"""Where a secret is in a text, and the mark that takes its place."""

MARK = "[REDACTED]"
#: No provider's token is shorter.
SHORTEST_TOKEN = 16

#: Where a secret starts and ends, and what kind of secret it is.
Span = tuple[int, int, str]
