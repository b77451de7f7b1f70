"""Whether two statements say the same, contradict each other, or are merely alike. Pure.

Word overlap alone cannot tell: "billing listens on 7010" is as near to "search listens on 7020"
as to "billing listens on 7020". What decides is where the differing words stand.
"""

from __future__ import annotations

from enum import StrEnum

from . import lexicon
from .statement import Place, Statement, Word
from .wording import are_swapped

#: The share of their words that two rewordings have in common, at least.
_REWORDED = 0.6
#: From this many shared words, a swapped word makes another subject only if it comes first.
_LONG = 16
_LONGEST_VALUE = 3


class Likeness(StrEnum):
    REPEATS = "repeats"
    CONTRADICTS = "contradicts"


def compare(one: Statement, other: Statement) -> Likeness | None:
    shared = one.topic & other.topic
    if not shared or _differ(one.labels, other.labels):
        return None
    if len(one.topic ^ other.topic) > len(shared) + 2 * _LONGEST_VALUE:
        return None
    own, others = ([w for w in each.words if w.term not in shared] for each in (one, other))
    values_differ = _differ(one.values, other.values)
    signs_differ = one.negated != other.negated
    if own and others:
        # "Use pnpm" agrees with "never use npm", and two bans can both hold.
        if not (one.negated or other.negated) and _are_rival_values(one, own, other, others):
            return Likeness.CONTRADICTS
        tells = len(shared) < _LONG or (one.words[0] in own or other.words[0] in others)
        if tells and _stand_in_one_place(one, own, other, others):
            return None
    if not _have_one_subject(one, other, own + others, opposed=values_differ or signs_differ):
        return None
    if values_differ and signs_differ:
        return None
    is_opposed = values_differ or signs_differ or are_swapped(one.text, other.text)
    return Likeness.CONTRADICTS if is_opposed else Likeness.REPEATS


def _differ(one: set[str], other: set[str]) -> bool:
    return bool(one - other and other - one)


def _have_one_subject(
    one: Statement, other: Statement, extra: list[Word], *, opposed: bool
) -> bool:
    shared, either = len(one.topic & other.topic), len(one.topic | other.topic)
    if opposed and any(word.place is Place.CASE for word in extra):
        return False  # an exception stands beside its rule
    contained = one.topic <= other.topic or other.topic <= one.topic
    if contained and one.values and other.values:
        return shared / either >= 1 / 2
    return shared / either >= _REWORDED and (shared > 2 or not extra)


def _are_rival_values(
    one: Statement, own: list[Word], other: Statement, others: list[Word]
) -> bool:
    """Whether all that differs is the value each gives to the same thing."""
    if max(len(own), len(others)) > _LONGEST_VALUE:
        return False
    if _choices(one, own) & _choices(other, others):
        return all(len({word.spelled for word in side}) == 1 for side in (own, others))
    return _is_a_value(one, own) and _is_a_value(other, others)


def _choices(statement: Statement, words: list[Word]) -> set[str]:
    """The known sets of alternatives that these words pick from, where they are not the subject."""
    return {
        lexicon.RIVALS[word.spelled.lower()]
        for word in words
        if word.spelled.lower() in lexicon.RIVALS
        and (word is not statement.words[0] or word.place is not Place.SUBJECT)
    }


def _is_a_value(statement: Statement, words: list[Word]) -> bool:
    first, last = statement.words.index(words[0]), statement.words.index(words[-1])
    if last - first >= len(words):
        return False
    following = statement.words[last + 1 : last + 2]
    if all(word.place is Place.CHOICE for word in words):
        return any(word.place in (Place.CASE, Place.OTHER) for word in following)
    if len(words) > 1 and words[-1].spelled.isalpha() and words[-1].spelled.islower():
        return False  # a phrase, where a value is a word or a name
    return all(word.place is Place.VALUE and not _describes(word.spelled) for word in words)


def _describes(word: str) -> bool:
    is_plain = word.isalpha() and word.islower()
    return is_plain and (word in lexicon.DESCRIBING or word.endswith(lexicon.DESCRIBING_ENDINGS))


def _stand_in_one_place(
    one: Statement, own: list[Word], other: Statement, others: list[Word]
) -> bool:
    """Whether a word of one takes the place of a word of the other, as in a filled-in form."""
    return bool(_neighbours(one, own) & _neighbours(other, others))


def _neighbours(statement: Statement, words: list[Word]) -> set[tuple[int, str]]:
    line = ["", *(word.term for word in statement.words), ""]
    places = [at for at, word in enumerate(statement.words, 1) if word in words]
    return {(side, line[at + side]) for at in places for side in (-1, 1)}
