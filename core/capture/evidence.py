"""What the conversation around a sentence shows: a repeat, or the agent's agreement. Pure."""

from __future__ import annotations

from core.capture.grammar import FRAMING
from core.text import sentences
from core.text.terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Set

#: A sentence with fewer terms is too slight to recognise again, as "commit this" is.
FEWEST_TERMS = 3
_MOST_TERMS = 40
_AGREEMENTS = (
    "youre right", "you are right", "youre absolutely right", "you are absolutely right", "noted",
    "understood", "good catch", "good point", "my mistake", "my apologies", "i apologize", "agreed",
    "ill remember", "i will remember", "going forward", "from now on", "ill keep that in mind",
    "tienes razón", "você tem razão", "vous avez raison", "tu as raison", "du hast recht",
    "вы правы", "حق با شماست", "你说得对", "您说得对", "明白了", "承知しました",
)  # fmt: skip
_OPENING = 160


def terms_of(text: str) -> frozenset[str]:
    """The index terms that say what a sentence is about."""
    found = (word.term for word in words(text) if not word.stop and word.term not in FRAMING)
    return frozenset(list(dict.fromkeys(found))[:_MOST_TERMS])


def is_repeat(terms: Set[str], earlier: Set[str]) -> bool:
    """Whether two sentences say much the same, typos and small changes aside."""
    shared = len(terms & earlier)
    return shared >= FEWEST_TERMS and shared >= 0.5 * len(terms | earlier)


def of_repeats(sessions: Iterable[str], own: str, *, alone: bool) -> list[str]:
    """The cues of a sentence that these sessions have heard before.

    One that is `alone` in its prompt may be a routine order. Beside another, it is a rider.
    """
    heard = set(sessions)
    found = ["said before"] if heard - {own} else []
    return [*found, "rider"] if heard and not alone else found


def agrees(reply: str) -> bool:
    """Whether a reply opens by taking a correction or an instruction on board."""
    opening = f" {' '.join(sentences.words(reply[:_OPENING]))} "
    return any((f" {sign} " if sign.isascii() else sign) in opening for sign in _AGREEMENTS)
