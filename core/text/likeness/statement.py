"""Reading a text as a statement: what it is about, the values it gives, and its sign. Pure."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from .. import terms
from . import lexicon

#: Of a longer text, this much is read from each end.
_END = 1_500
_ASIDES = (
    r"(?i)(?:\b(?:because|since|due to|so that|otherwise|instead of|rather than)\b"
    r"|,\s*(?:so|not|as|which)\b)(?:[^.;\n]|\.(?=\S))*"
    r"|\((?:was|not|previously|formerly|(?:up |down )?from)\b[^)]*\)"
    r"|\bfrom v?\d\S*(?: \w+)?(?= to )"
    r"|^no[,.!] "
)
_CHUNK = r"[$#]?\w+(?:[-./:'’@]+\w+)*[%+#]*|[=:;.!?\n]"
_NUMBER = r"(?:[$#]|v)?(\d+(?:[-.:/]\d+)*)([a-z%]*)"
_UNSPACED = "[\u0e00-\u0eff\u3005-\u9fff\uac00-\ud7af]+"


class Place(Enum):
    """What a word does in its sentence, as far as its neighbours tell."""

    SUBJECT = auto()  #: nothing has been said of it yet
    VALUE = auto()
    CHOICE = auto()  #: a value only if a purpose follows
    CASE = auto()  #: it narrows the statement: "in staging", "for tests"
    OTHER = auto()


class Word:
    __slots__ = ("place", "spelled", "term")

    def __init__(self, term: str, spelled: str, place: Place) -> None:
        self.term = term
        self.spelled = spelled
        self.place = place


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[Word] = []  #: what it is about, in order
        self.values: set[str] = set()  #: numbers that it gives, with their units
        self.labels: set[str] = set()  #: numbers that name something
        self.negated = False
        self._place = Place.SUBJECT
        self._has_verb = False
        chunks = _chunks(text)
        lowered = [chunk.lower() for chunk in chunks]
        self._around = ["", *lowered, "", ""]
        at = 0
        while at < len(chunks):
            is_word = lowered[at].isalpha() and lowered[at] not in lexicon.NUMBER_WORDS
            at += (not is_word and self._number(at)) or self._word(chunks[at], at)
        self.topic = frozenset(word.term for word in self.words)

    def _number(self, at: int) -> int:
        """Read a number with its unit, and return how many chunks that took."""
        before, chunk, after = self._around[at : at + 3]
        found = re.fullmatch(_NUMBER, lexicon.NUMBER_WORDS.get(chunk, chunk))
        if not found or (found[2] and found[2] not in lexicon.UNITS):
            return 0
        digits, unit = found[1], lexicon.UNITS.get(found[2] or after, "")
        if chunk[0] == "#" or (before in lexicon.LABELS and not unit):
            is_label = True
        elif digits.count("-") == 2:  # a date tells events apart, unless it is being set
            is_label = self._place is not Place.VALUE
        else:  # "worker 3 handles mail", but "Gunicorn starts 3 workers"
            ends_subject = after in lexicon.VERBS or (len(self.words) == 1 and after.isalpha())
            in_subject = ends_subject and bool(self.words) and not self._has_verb
            is_label = in_subject and not unit and digits.isdigit()
        (self.labels if is_label else self.values).add(digits + unit)
        return 2 if unit and not found[2] else 1

    def _word(self, spelled: str, at: int) -> int:
        before, chunk, after, later = self._around[at : at + 4]
        if chunk in lexicon.NEGATIONS or chunk.endswith(("n't", "n’t")):
            self.negated ^= True
        elif chunk in lexicon.OPPOSITES or chunk == "before":
            self.negated ^= chunk != "before"
            self._add(lexicon.OPPOSITES.get(chunk, chunk), Place.OTHER)
        elif len(spelled) == 1 and spelled.isupper() and spelled != "I" and before.isalpha():
            self.labels.add(spelled)  # "plan A"
        elif chunk not in lexicon.FILLERS:
            names_the_one = after == "is" and later in ("the", "our") and not self._has_verb
            self._add(spelled, Place.VALUE if names_the_one else self._place)
        self._move_on(before, chunk)
        return 1

    def _add(self, spelled: str, place: Place) -> None:
        self.words += [Word(term, spelled, place) for term in _terms_of(spelled)]

    def _move_on(self, before: str, chunk: str) -> None:
        """Work out the place of the words that follow."""
        if chunk in (".", ";", "!", "?", "\n"):
            self._place, self._has_verb = Place.SUBJECT, False
        elif chunk in lexicon.ASSIGNING or (
            chunk in lexicon.PREPOSITIONS and before in lexicon.PLACING
        ):
            self._place, self._has_verb = Place.VALUE, bool(self.words)
        elif chunk in lexicon.CHOOSING:
            self._place, self._has_verb = Place.CHOICE, True
        elif chunk in lexicon.NARROWING:
            self._place = Place.CASE
        elif chunk in lexicon.VERBS:
            self._has_verb = True
            self._place = Place.OTHER if self.words else self._place


@lru_cache(maxsize=1 << 12)
def _terms_of(spelled: str) -> tuple[str, ...]:
    found = terms.words(spelled.removesuffix("'s").removesuffix("’s"))
    if len(found) == 1 and "-" in spelled and spelled.replace("-", "").isalpha():
        return found[0].parts or (found[0].term,)
    if spelled.isascii() and len(found) > 1:  # a path or an address is one thing
        return (" ".join(word.term for word in found),)
    return tuple(word.term for word in found if not word.stop or word.term == "before")


def _chunks(text: str) -> list[str]:
    if len(text) > 2 * _END:
        text = f"{text[:_END]}\n{text[-_END:]}"
    if not text.isascii():
        text = re.sub(_UNSPACED, r" \g<0> ", text)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    return re.findall(_CHUNK, re.sub(_ASIDES, " ", text).strip() or text)
