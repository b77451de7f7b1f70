"""A text less its framing: its gist, and what it asks for and rules out. Pure."""

from __future__ import annotations

import re
from functools import lru_cache

from ...model.ids import derived_id
from .. import sentences
from ..english import REFUSING
from ..terms import words
from ..topics import FRAMING, terms_of

NOT = "not"

_EMPTY = FRAMING | sentences.vocabulary("do does ever is are be as of than our weve have decided")
_UNCLAIMED = FRAMING | {"use", "using", "user", "prefer"}
_READ = 2_000


@lru_cache(maxsize=256)
def gist(text: str) -> tuple[str, ...]:
    """The index terms that carry the meaning, in order, with one term for every negation."""
    kept = [
        NOT if word in REFUSING else word for word in sentences.words(text) if word not in _EMPTY
    ]
    return tuple(word.term for word in words(" ".join(kept)))


def key(text: str) -> str:
    """Stores hold these, so a text's key must never change."""
    return derived_id(*gist(text) or [text])


@lru_cache(maxsize=1024)
def claims(text: str) -> tuple[tuple[str, bool], ...]:
    """Its terms in order, each with whether its clause bans it."""
    plain = re.sub(r"n['’]t\b", " not", text[:_READ].lower())
    found: list[tuple[str, bool]] = []
    for clause in re.split(r"[,;:.!?](?:\s|$)|[()—–]| - | but ", plain):
        is_banned, said = False, [each.strip("`*\"'") for each in clause.split()]
        for word, after in zip(said, [*said[1:], ""], strict=False):
            if word == "without":  # "never commit without tests" asks for tests
                is_banned = not is_banned
            elif word in ("instead", "rather"):
                is_banned |= after in ("of", "than")
            elif word in REFUSING or word == "over":
                is_banned = True
            elif word not in _UNCLAIMED:
                found += ((term, is_banned) for term in sorted(terms_of(word)))
    return tuple(dict.fromkeys(found))


def turned(text: str) -> set[tuple[str, bool]]:
    """The claims of its opposite."""
    return {(term, not is_banned) for term, is_banned in claims(text)}


def are_swapped(one: str, other: str) -> bool:
    """As in "npm, never pnpm" and "pnpm, never npm"."""
    opposite = turned(one)
    return len({is_banned for _, is_banned in opposite}) == 2 and opposite == set(claims(other))
