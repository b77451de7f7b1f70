"""Classes of English words, as far as telling a rule from an order needs them."""

from __future__ import annotations

from core.text.sentences import vocabulary

#: Words that frame a statement, so that two may differ in them and say the same.
FRAMING = vocabulary(
    "from now on going forward moving henceforth in the future please pls always also and so ok"
    " okay remember keep mind note fyi btw just again a an you we i should must make sure to for"
    " reminder here that"
)
AT_HAND = vocabulary("this that these those it them here there above below line same other one")
DEFINITE = AT_HAND | vocabulary(
    "the a an my your its his her their both some another me whatever everything up"
)
UNIVERSAL = vocabulary("all every any each new only everything anything")
ADVERBS = vocabulary(
    "always never only dont not no longer generally usually normally typically strictly do ever"
    " now all also just really deliberately intentionally exclusively"
)
#: Verbs that give a piece of work.
TASKS = vocabulary(
    "fix add update remove delete implement create make build check look find try change rename"
    " move swap patch revert dedupe refactor investigate show tell give run rerun explain see"
    " debug replace convert generate list print resend redo switch go pull retry finish"
)

_IRREGULAR_PAST = vocabulary(
    "was were had did got saw ran made went took said thought knew found broke lost left wrote"
    " sent built came gave told forgot been seen heard spoke met hit understood meant felt"
)


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and not word.endswith(("eed", "embed")))


def is_plural(word: str) -> bool:
    return len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "sis", "ways"))


def is_ongoing(word: str) -> bool:
    return word.endswith("ing") and word not in ("bring", "ping", "string")


def is_plain_verb(word: str) -> bool:
    """Whether the word, standing where a verb does, could give an order."""
    return not (is_past(word) or is_plural(word) or is_ongoing(word) or word in DEFINITE)
