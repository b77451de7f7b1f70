"""Take secrets out of text before it is stored.

Every write passes through here, hooks included. So each pattern sits behind a substring check
and is compiled only when that passes, and none can take more than linear time.
"""

from __future__ import annotations

from core.capture.redaction import named, shapes
from core.capture.redaction.values import MARK

__all__ = ["MARK", "redact", "redact_value"]

# Removing one secret can bring a name next to another. Each pass leaves fewer, and two suffice
# for real text; the limit keeps contrived text linear.
_PASSES = 4


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced by a mark, and the kinds of secret that were found."""
    if len(text) < shapes.SHORTEST_TOKEN and text.isalnum():  # most tags, names and branches
        return text, []
    kinds: dict[str, None] = {}
    for _ in range(_PASSES):
        # Unlike str.lower(), this keeps every character at its index.
        lowered = text.encode("ascii", "replace").lower().decode("ascii")
        spans = [*shapes.find(text, lowered), *named.find(text, lowered)]
        if not spans:
            break
        pieces, position = [], 0
        for start, end, kind in sorted(spans, key=lambda span: span[0]):
            if start >= position:
                pieces += [text[position:start], MARK]
                kinds[kind] = None
            position = max(position, end)
        text = "".join(pieces) + text[position:]
    return text, list(kinds)


def redact_value(name: str, value: str) -> tuple[str, list[str]]:
    """Redact a value that is stored apart from its name, such as a fact's object."""
    label = "_".join(name.split()) + ": "
    clean, kinds = redact(label + value)
    return (clean[len(label) :], kinds) if clean.startswith(label) else redact(value)
