"""Whether two texts make the same statement. Every caller asks here, so all get one answer. Pure.

`same`, `restates` and `rewords` ask less and less, in that order, and none of them holds where
one text `replaces` the other. `compare` is the quick test for going through a whole store.
"""

from __future__ import annotations

from ...model.records import plain
from .. import sentences
from ..english import is_everyday
from ..topics import terms_of
from .comparing import Likeness, compare
from .wording import NOT, claims, gist, key, turned

__all__ = ["Likeness", "compare", "key"]

_ORDERING = sentences.vocabulary("before after then from than")
_LIMITING = sentences.vocabulary("only except unless before after off")
_LONGEST_LINE = 600


def replaces(later: str, earlier: str) -> bool:
    """Whether `later` takes the place of `earlier`, so that the two cannot both hold."""
    from .opposition import overturns  # a session's start does without it

    return earlier != later and overturns(later, earlier)


def same(one: str, other: str) -> bool:
    """Whether they differ only in framing, or in where the verb of `one` stands, as in a passive.

    It is strict, since a wrong "yes" loses an instruction and a wrong "no" costs one review.
    """
    mine, theirs = gist(one), gist(other)
    moved = mine and NOT not in mine and mine[0] in theirs
    moved = moved and tuple(term for term in theirs if term != mine[0]) == mine[1:]
    return (mine == theirs or bool(moved)) and bool(mine or one == other) and _agree(one, other)


def states(text: str, statement: str) -> bool:
    """Whether `text`, or one of its sentences less its reason, is the `same` as the statement."""
    parted = text
    for reason in ("; ", ": ", " because ", " since ", " (", "\n"):
        parted = parted.replace(reason, "。")
    return any(same(statement, each) for each in (text, *sentences.sentences(parted)))


def restates(line: str, text: str) -> bool:
    """Whether `text` adds nothing to a terse `line`, and is no small part of it.

    A wrong "yes" keeps a memory from the model, so a ban, a number or an order that differs is
    a "no".
    """
    if len(text) > _LONGEST_LINE or len(line) > _LONGEST_LINE:
        return False
    theirs, ours = claims(line), claims(text)
    shared, added = [each for each in ours if each in theirs], set(ours).difference(theirs)
    if not shared or 2 * len(shared) < len(theirs):
        return False
    their_words, our_words = set(sentences.words(line)), set(sentences.words(text))
    if (their_words ^ our_words) & _LIMITING:
        return False
    if our_words & _ORDERING and shared != [each for each in theirs if each in ours]:
        return False
    is_slight = all(is_everyday(term) and not term[0].isdigit() for term, _ in added)
    # Where each has words of its own, one may stand in the place of the other.
    return not added or (is_slight and len(shared) == len(theirs) >= 3 * len(added))


def rewords(later: str, earlier: str, *, closely: bool = False) -> bool:
    """Whether `later` keeps the values of `earlier`, and most of what it asks for and rules out.

    To do so `closely`, it must add little as well.
    """
    new, old = set(claims(later)), set(claims(earlier))
    values = {(term, is_banned) for term, is_banned in old if not (is_banned or term.isalpha())}
    keeps = 3 * len(new & old) >= 2 * len(new | old if closely else old) > 0 and values <= new
    return keeps and not _reverses(later, earlier) and _agree(later, earlier)


def gives_the_gist(line: str, text: str) -> bool:
    """Whether `line`, which is known to point to `text`, has half of what that says."""
    terms = terms_of(text)
    is_opposite = turned(text) <= set(claims(line))
    return 2 * len(terms & terms_of(line)) >= len(terms) > 0 and not is_opposite


def quotes(text: str, part: str) -> bool:
    """Whether `text` holds all of `part`, which is no slight part, and does not turn it round."""
    whole, piece = (plain(each).strip(".!。 ") for each in (text, part))
    is_held = piece in whole and (len(terms_of(piece)) > 1 or 2 * len(piece) >= len(whole))
    return is_held and not _reverses(text, part) and _agree(text, part)


def _agree(one: str, other: str) -> bool:
    return not (replaces(one, other) or replaces(other, one))


def _reverses(text: str, other: str) -> bool:
    """Whether `text` only bans something that `other` only asks for, or the other way round."""
    mine, theirs = set(claims(text)), set(claims(other))
    return bool((mine - theirs) & (turned(other) - turned(text)))
