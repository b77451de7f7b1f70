"""The terms that say what a sentence is about. Pure."""

from __future__ import annotations

from .english import is_everyday
from .sentences import vocabulary
from .terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

#: Words that frame a statement, so that two may differ in them and say the same.
FRAMING = vocabulary(
    "from now on going forward moving henceforth in the future please pls always also and so ok"
    " okay remember keep mind note fyi btw just again a an you we i should must make sure to for"
    " reminder here that"
)


def terms_of(text: str, most: int = 40) -> frozenset[str]:
    """The first index terms that say something."""
    found = (word.term for word in words(text) if not word.stop and word.term not in FRAMING)
    return frozenset(list(dict.fromkeys(found))[:most])


def telling(terms: Set[str]) -> set[str]:
    """Those that can name a topic by themselves."""
    return {term for term in terms if not is_everyday(term)}
