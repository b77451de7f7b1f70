"""Whether a text names a value that has since changed. Pure."""

from __future__ import annotations

from functools import lru_cache

from . import sentences
from .english import STOP_WORDS

_COMPARED = 600
_EMPTY = STOP_WORDS | sentences.vocabulary("now always never please use uses using used decided")


@lru_cache(maxsize=256)
def content_words(text: str) -> frozenset[str]:
    return frozenset(sentences.words(text)) - _EMPTY


def states_old_value(text: str, old: str, new: str) -> bool:
    """Whether `text` is on the subject of two versions, and has only what the old one said."""
    said, before, after = (
        content_words(text),
        content_words(old[:_COMPARED]),
        content_words(new[:_COMPARED]),
    )
    if said & (after - before) or not said & (before - after):
        return False
    return len(said & before) >= max(2, min(len(said), len(before)) * 2 / 3)
