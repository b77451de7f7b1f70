"""Whether a later statement takes the place of an earlier one. Pure.

A wrong "yes" loses a rule, so an exception ("but tabs in Makefiles") and an addition ("also import
this") both leave the earlier one standing.
"""

from __future__ import annotations

import re
from functools import lru_cache

from ...model.times import MONTHS
from .. import terms
from ..english import FROM_NOW_ON, IN_THIS_PROJECT, OPENERS, SECOND_THOUGHTS, is_everyday
from ..sentences import vocabulary, words
from . import lexicon
from .comparing import Likeness, compare
from .statement import Place, Statement
from .wording import gist

_FRAMING = (
    rf"(?i)^(?:(?:{'|'.join(sorted(OPENERS))}|wait|update|correction)\b"
    r"[ ,.:!-]+(?=\w)(?<![nN][oO] ))+|^no (?=we |i |use )"
    rf"|\b(?:{FROM_NOW_ON}|{IN_THIS_PROJECT}|(?:i(?:'ve| have)? |on )?(?:{SECOND_THOUGHTS})|"
    r"pls|please|i(?:'d| would) like you to|i (?:want|need) you to|remember (?:to|that)|"
    r"keep (?:that |this )?in mind|for this (?:repo|project|codebase)|"
    r"after all|again|let'?s|you can)\b"
)
#: What follows one of these is being given up.
_DROPPING = (
    r"(?i)\b(?:instead of|rather than|(?<=, )not|(?<= and )not|no longer(?: use| using| on)?|"
    r"(?:don'?t|do not|never|stop|not) (?:use|using)|dropped|dropping|no more|done with|"
    r"(?:switch|mov|migrat|chang)\w* (?:away )?(?:from|off(?: of)?))"
    r" ((?:(?!to |for |in |on |and |but |anymore|now\b|because)[^\s,;]+ ?){1,3})"
)
#: "Moved the queue from A to B" is read as "moved from A to B for the queue".
_MOVED = r"(?i)\b(switched|moved|migrated) (?!away )((?:\w+ ){1,4}?)(from \S+ to [\w.-]*\w)"
_CHOSEN = r"(?i)\b((?:chose|picked|prefer|use) \S+) over "
_AFTERTHOUGHT = r"(?i)(?:[,;]| and) (?:never|not)(?: [^\s,;]+){1,2}$"
_WITHDRAWING = (
    r"(?i)\b(?:forget|ignore|disregard|scrap|drop|scratch|never ?mind|take back)\b(?: about)? "
    r"(?:what i (?:said|told you)(?: earlier| before)? about (.+)"
    r"|(?:the|that|my) (?:\w+ )?(?:rule|instruction|convention) (?:about|on|for|to) (.+)"
    r"|(?:the|that|my) (.+?) (?:rule|instruction|convention|requirement))"
    r"|\bthe (.+?) rule (?:no longer applies|is gone|is off)"
)
_CHANGING = (
    rf"(?i)\b(?:{SECOND_THOUGHTS}|instead|"
    r"is now|are now|now uses?|moved to|pushed (?:back )?to|postponed|rescheduled|changed to|"
    r"switch(?:ed|ing)? (?:back )?to|renamed to|correction|we now|now(?=\W*$))\b|^no[,.!]"
)
_ADDING = vocabulary("also too additionally import add include")
_RIVALS = lexicon.RIVALS | dict.fromkeys(MONTHS, "month")
_SLIGHT = lexicon.FILLERS | vocabulary(
    "push pushed back postponed switch switching rescheduled next got"
)
_FEW = 3
#: Each match of the pattern that these are named for holds one, and compiling it takes longer.
_DROPPING_SIGNS = (
    "instead", "rather", "not ", "no ", "n't ", "dont ", "never ", "stop ", "dropp", "done with",
    " from ", " off ",
)  # fmt: skip
_WITHDRAWING_SIGNS = (" rule", " instruction", " convention", " requirement", "what i ")


class _Reading:
    def __init__(self, text: str) -> None:
        self.text = text
        plain = _reordered(re.sub(_FRAMING, " ", text.replace("’", "'")).strip(" ,") or text)
        self.statement = Statement(plain)
        self.words = words(plain)
        self.dropped = _dropped(plain)
        kept = re.sub(_DROPPING, " ", plain) if _may_drop(plain) else plain
        self.affirms = not (self.statement if kept == plain else Statement(kept)).negated
        #: What it asks for. A ban asks for nothing.
        self.topic = _terms(kept)
        self.cases = {word.term for word in self.statement.words if word.place is Place.CASE}
        #: By their terms, in which "Postgres" and "PostgreSQL" are one, each with its family.
        self.choices = {" ".join(terms.terms(w)): _RIVALS[w] for w in words(kept) if w in _RIVALS}


_read = lru_cache(maxsize=256)(_Reading)


def withdrawn_topic(text: str) -> set[str]:
    """The terms of what a sentence such as "forget what I said about tabs" takes back."""
    found = any(map(text.lower().__contains__, _WITHDRAWING_SIGNS)) and re.search(
        _WITHDRAWING, text
    )
    return _terms(next(filter(None, found.groups())).partition(",")[0]) if found else set()


def overturns(later: str, earlier: str) -> bool:
    if topic := withdrawn_topic(later):
        return 3 * len(topic & _terms(earlier)) >= 2 * len(topic)
    # A terse rule may end in what not to do, and is then about what it chooses.
    chosen = tuple(re.sub(_AFTERTHOUGHT, "", each) for each in (earlier, later))
    if chosen != (earlier, later) and gist(chosen[0]) == gist(chosen[1]):
        return False
    pairs = (map(_read, pair) for pair in dict.fromkeys([(earlier, later), chosen]))
    return any(_gives_up(old, new) or _opposes(old, new) for old, new in pairs)


def alternatives(text: str) -> set[str]:
    """The index terms of the known rivals of what a text names, such as "npm" for "pnpm"."""
    families = {lexicon.RIVALS[word] for word in words(text) if word in lexicon.RIVALS}
    if not families:
        return set()
    return _terms(" ".join(word for word, family in lexicon.RIVALS.items() if family in families))


def lean_apart(one: str, other: str) -> bool:
    """A looser test, for two decisions that are known to be about the same code."""
    if one != other and (overturns(one, other) or overturns(other, one)):
        return True
    first, second = _read(one), _read(other)
    shared = first.statement.topic & second.statement.topic
    smaller = min(len(first.statement.topic), len(second.statement.topic))
    if _rivals(first, second):
        return first.affirms and second.affirms
    differ = first.statement.negated != second.statement.negated or _values_differ(first, second)
    return differ and not all(map(is_everyday, shared)) and 3 * len(shared) >= smaller


def _terms(text: str) -> set[str]:
    kept = " ".join(word for word in text.split() if word.lower().strip(".,!") not in _SLIGHT)
    return {word.term for word in terms.words(kept) if not word.stop}


def _reordered(text: str) -> str:
    """In the forms that `_DROPPING` knows."""
    text = re.sub(_CHOSEN, r"\1 instead of ", text) if " over " in text else text
    has_moved = any(map(text.lower().__contains__, ("switched ", "moved ", "migrated ")))
    return re.sub(_MOVED, r"\1 \3 for \2", text) if has_moved else text


def _may_drop(text: str) -> bool:
    return any(map(text.lower().__contains__, _DROPPING_SIGNS))


def _dropped(text: str) -> set[str]:
    return _terms(" ".join(re.findall(_DROPPING, text))) if _may_drop(text) else set()


def _gives_up(old: _Reading, new: _Reading) -> bool:
    """As in "we no longer use Redis", but not "don't use Redis for sessions"."""
    dropped = {term for term in new.dropped - new.topic if not is_everyday(term)}
    if not old.affirms or not dropped or 2 * len(dropped & old.topic) <= len(dropped) - 1:
        return False
    replacement = _terms(" ".join(new.words).partition(" to ")[2].partition(" for ")[0])
    return bool(dropped & old.topic) and new.cases - dropped - replacement <= old.topic


def _opposes(old: _Reading, new: _Reading) -> bool:
    if not _ADDING.isdisjoint(new.words) and old.affirms == new.affirms:
        return False
    if compare(old.statement, new.statement) is Likeness.CONTRADICTS:
        return not _are_both_orders(old, new) or bool(_rivals(old, new))
    if not (old.affirms and new.affirms):
        return _lifts_ban(old, new)
    picked = set(" ".join(old.choices | new.choices).split())
    mine, theirs = (_subject(each.topic - picked) for each in (old, new))
    shared = mine & theirs
    if (new.cases - picked - old.topic) and not re.search(_CHANGING, new.text):
        return False
    if _rivals(old, new):
        return not theirs or 2 * len(shared) >= max(len(mine), len(theirs))
    if not re.search(_CHANGING, new.text) or not shared:
        return False
    if _values_differ(old, new):  # a reason that either gives is no part of its subject
        sizes = len(mine & old.statement.topic), len(theirs & new.statement.topic)
        return 2 * len(shared & old.statement.topic) >= max(*sizes, 1)
    own, others = mine - shared, theirs - shared
    on_subject = len(shared) >= 2 or (len(own) == len(others) == 1 and not is_everyday(*shared))
    is_errand = "the" in new.words[1:2] and "the" not in old.words  # "actually, write the docs"
    return (
        on_subject
        and not is_errand
        and 0 < len(own) <= _FEW
        and 0 < len(others) <= min(_FEW, len(shared) + 1)
    )


def _lifts_ban(old: _Reading, new: _Reading) -> bool:
    """As in "you can commit to main now", which may leave out a word of the ban."""
    banned, allowed = old.statement.topic, new.statement.topic
    is_same = allowed <= banned and len(allowed) >= max(2, len(banned) - 1)
    permits = new.affirms and not old.affirms and " can " in new.text
    return is_same and permits and bool(re.search(_CHANGING, new.text))


def _are_both_orders(old: _Reading, new: _Reading) -> bool:
    """Two things to run, or to keep, can both be wanted."""
    same_sign = old.statement.negated == new.statement.negated
    return same_sign and "run" in old.words[:2] and not _values_differ(old, new)


def _subject(topic: set[str]) -> set[str]:
    return {term for term in topic if not term[0].isdigit()}


def _rivals(old: _Reading, new: _Reading) -> set[str]:
    """The families of alternatives from which each picks another."""
    mine = {family for term, family in old.choices.items() if term not in new.choices}
    return mine & {family for term, family in new.choices.items() if term not in old.choices}


def _values_differ(old: _Reading, new: _Reading) -> bool:
    mine, theirs = (each.statement.values | each.statement.labels for each in (old, new))
    return bool(mine - theirs and theirs - mine)
