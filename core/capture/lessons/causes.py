"""Find the sentence of a reply that says why something had failed. Pure."""

from __future__ import annotations

from core.capture.evidence import terms_of
from core.text import sentences
from core.text.english import is_everyday

_SIGNS = (
    "because", "root cause", "the cause", "caused by", "the issue was", "the problem was",
    "the issue is", "the problem is", "due to", "turned out", "turns out", "the reason",
    "porque", "parce que", "weil ", "因为", "原因", "به دلیل",
)  # fmt: skip
_WIDTH = 200
#: A longer reply reports on more than one thing.
_BRIEF = 500
_SHARED = 2


def cause_in(reply: str, lesson: str, *, is_only: bool) -> str | None:
    """One that is about the lesson, or any in a brief reply to a turn that `is_only` about it."""
    lines = (sentences.list_item(line) or line for line in sentences.unfenced_lines(reply))
    said = (
        part for line in lines for part in sentences.sentences(line.replace("**", "").strip("# "))
    )
    about = {term for term in terms_of(lesson) if not is_everyday(term)}
    causes = [
        (len(about & terms_of(sentence)), sentence)
        for sentence in said
        if not sentence.endswith((":", "?")) and any(map(sentence.lower().__contains__, _SIGNS))
    ]
    shared, best = max(causes, key=lambda cause: cause[0], default=(0, ""))
    fits = shared >= _SHARED or (is_only and len(reply) <= _BRIEF)
    return sentences.shortened(best, _WIDTH) if best and fits else None
