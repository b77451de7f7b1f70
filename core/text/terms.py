"""How text becomes index terms: its words, and their stems.

It has no step for apostrophes, and its own short lists of exceptions and of roots that are kept
whole. Every store's keyword index holds these stems, so changing a rule needs a migration.
Words that the rules join wrongly are listed in `english.KEPT_APART`.

SQLite's own stemmer cannot be called from Python, where ranking compares terms, and it keeps
"deploy" apart from "deployment". A stemming library costs more to import than a hook may spend.

Case, accents and English endings are dropped. A compound such as `getUserId`, `user_id` or
`utf-8` yields its parts and their join, so each spelling finds the others. Scripts written
without spaces yield overlapping pairs of characters. A term holds only letters, digits, marks and
dots, so it can always be quoted in an FTS5 query.
"""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from itertools import groupby, pairwise

from .english import KEPT_APART, STOP_WORDS, USUAL_FORM

_VOWELS = frozenset("aeiouy")
_DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")
_TENSES = ("ingly", "edly", "ing", "ed")
_UNCHANGED = frozenset({"news", "bias", "alias", "early", "ugly", "proceed", "exceed", "succeed"})
#: Beginnings that the usual rule would cut into, merging "general" with "generate".
_ROOTS = ("gener", "commun", "univers", "organ", "later", "emerg", "inter")

# Each table is tried in order, so a suffix stands before any shorter one that it ends with.
_DERIVED = {
    "ization": "ize", "ational": "ate", "fulness": "ful", "ousness": "ous", "iveness": "ive",
    "tional": "tion", "biliti": "ble", "lessli": "less", "entli": "ent", "ation": "ate",
    "alism": "al", "aliti": "al", "ousli": "ous", "iviti": "ive", "fulli": "ful", "enci": "ence",
    "anci": "ance", "abli": "able", "izer": "ize", "ator": "ate", "alli": "al", "bli": "ble",
    "ogi": "og",
}  # fmt: skip
_ADJECTIVAL = {
    "ational": "ate", "tional": "tion", "alize": "al", "icate": "ic", "iciti": "ic", "ical": "ic",
    "ness": "", "ful": "",
}  # fmt: skip
_RESIDUAL = dict.fromkeys((
    "ement", "ance", "ence", "able", "ible", "ment", "ant", "ent", "ism", "ate", "iti", "ous",
    "ive", "ize", "al", "er", "ic",
), "")  # fmt: skip
_ANY_SUFFIX = (*_DERIVED, *_ADJECTIVAL, *_RESIDUAL, "li", "ion")

MAX_TERM_LENGTH = 64
#: More pieces than this make a hash or an encoded blob, whose pieces mean nothing.
_MAX_DIGIT_PIECES = 4
_KEPT_WHOLE = frozenset(KEPT_APART.values())
_UNSTEMMED = STOP_WORDS | _KEPT_WHOLE
_JOINERS = "_-."
_SPELLED_OUT = (
    ("n't", " not"), ("n’t", " not"), ("++", "pp "), ("C#", "Csharp"), ("c#", "csharp"),
    ("F#", "Fsharp"),
)  # fmt: skip
_BRITISH_ENDINGS = ("isation", "isations", "ise", "ised", "ises", "ising", "iser")
_STROKED = dict(zip("øØłŁđĐðÐı", "oOlLdDdDi", strict=True)) | {
    "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE",
}  # fmt: skip
#: Latin, Greek and Cyrillic accents, optional Hebrew and Arabic vowels, variation selectors.
_IGNORED_MARKS = ((0x300, 0x36F), (0x591, 0x5C7), (0x64B, 0x65F), (0xFE00, 0xFE0F))
#: Thai and Lao, Myanmar, Khmer, kana and Han, Hangul, and the rarer Han blocks.
_UNSPACED = (
    (0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3005, 0x9FFF), (0xAC00, 0xD7AF),
    (0xF900, 0xFAFF), (0x20000, 0x323AF),
)  # fmt: skip


def stem(word: str) -> str:
    """The stem of a word of lower-case ASCII letters."""
    if len(word) <= 2 or word in _UNCHANGED:
        return word
    if "y" in word:
        word = _mark_consonant_y(word)
    root = next(map(len, filter(word.startswith, _ROOTS)), 0) if word.startswith(_ROOTS) else 0
    first = root or _after_syllable(word, 0)
    second = _after_syllable(word, first)
    word = _singular(word)
    if word not in _UNCHANGED:
        word = _without_tense(word, first)
    if len(word) > 2 and word[-1] in "yY" and word[-2] not in _VOWELS:
        word = word[:-1] + "i"
    if word.endswith(_ANY_SUFFIX, first):
        word = _without_derivation(word, first, second)
    return _without_final_letter(word, first, second).lower()


def _mark_consonant_y(word: str) -> str:
    letters = list(word)
    for at, letter in enumerate(letters):
        if letter == "y" and (at == 0 or letters[at - 1] in _VOWELS):
            letters[at] = "Y"
    return "".join(letters)


def _after_syllable(word: str, start: int) -> int:
    """The position after the first consonant that follows a vowel. Suffixes lie beyond it."""
    for at in range(start + 1, len(word)):
        if word[at] not in _VOWELS and word[at - 1] in _VOWELS:
            return at + 1
    return len(word)


def _ends_short(word: str) -> bool:
    if len(word) < 2 or word[-1] in _VOWELS or word[-2] not in _VOWELS:
        return False
    return len(word) == 2 or (word[-3] not in _VOWELS and word[-1] not in "wxY")


def _singular(word: str) -> str:
    if word.endswith(("sses", "aliases")):
        return word[:-2]
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    if word[-1] == "s" and word[-2] not in "us" and not _VOWELS.isdisjoint(word[:-2]):
        return word[:-1]
    return word


def _without_tense(word: str, first: int) -> str:
    if word.endswith(("eed", "eedly")):
        cut = word.rindex("eed")
        return word[: cut + 2] if cut >= first else word
    if not word.endswith(_TENSES):
        return word
    base = word.removesuffix(next(filter(word.endswith, _TENSES)))
    if _VOWELS.isdisjoint(base):
        return word
    if base.endswith(_DOUBLES):
        return base if len(base) == 3 and base[0] in "aeo" else base[:-1]  # "added", "erred"
    if base.endswith(("at", "bl", "iz")) or (len(base) <= first and _ends_short(base)):
        return base + "e"
    return base


def _without_derivation(word: str, first: int, second: int) -> str:
    if word.endswith(tuple(_DERIVED)):
        word = _replaced(word, _DERIVED, first)
    elif word.endswith("li") and len(word) - 2 >= first and word[-3] in "cdeghkmnrt":
        word = word[:-2]
    if word.endswith("ative") and len(word) - 5 >= second:
        word = word[:-5]
    else:
        word = _replaced(word, _ADJECTIVAL, first)
    if word.endswith(("sion", "tion")):
        return word[:-3] if len(word) - 3 >= second else word
    return _replaced(word, _RESIDUAL, second)


def _replaced(word: str, endings: dict[str, str], earliest: int) -> str:
    suffix = next(filter(word.endswith, endings), "")
    cut = len(word) - len(suffix)
    return word[:cut] + endings[suffix] if suffix and cut >= earliest else word


def _without_final_letter(word: str, first: int, second: int) -> str:
    last = len(word) - 1
    if word[-1] == "e" and (last >= second or (last >= first and not _ends_short(word[:-1]))):
        return word[:-1]
    return word[:-1] if word.endswith("ll") and last >= second else word


class Word:
    """One word of a text. It is matched by `term`, or else piece by piece by its `parts`."""

    __slots__ = ("parts", "stop", "term")  # a Value takes several times as long to make

    def __init__(self, term: str, parts: tuple[str, ...] = (), stop: bool = False) -> None:
        self.term = term
        self.parts = parts
        self.stop = stop


def terms(text: str) -> list[str]:
    """Every term to index for `text`, in order and with repeats."""
    return [term for chunk in chunks(text) for term in _chunk_terms(chunk)]


def words(text: str) -> list[Word]:
    """The words of a query, in order and with repeats."""
    return [word for chunk in chunks(text) for word in chunk_words(chunk)]


def joined_stem(term: str) -> str:
    """The stem that a word which is kept apart would have shared. Any other term is its own."""
    return stem(term) if term in _KEPT_WHOLE else term


@cache
def joined_stems() -> frozenset[str]:
    return frozenset(map(stem, _KEPT_WHOLE))


class _Characters(dict[int, str]):
    """A `str.translate` table that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char in _JOINERS or (char.isascii() and char.isalnum()):
            plain = char
        elif _within(code, _IGNORED_MARKS) or char == "\N{SOFT HYPHEN}":
            plain = ""
        elif unicodedata.category(char)[0] not in "LNM":
            plain = " "
        elif _within(code, _UNSPACED):
            plain = char
        else:
            pieces = unicodedata.normalize("NFD", _STROKED.get(char, char))
            plain = "".join(piece for piece in pieces if not _within(ord(piece), _IGNORED_MARKS))
        self[code] = plain
        return plain


_CHARACTERS = _Characters()


def _within(code: int, ranges: tuple[tuple[int, int], ...]) -> bool:
    return code >= 0x300 and any(first <= code <= last for first, last in ranges)


def chunks(text: str) -> list[str]:
    """What stands between spaces and punctuation, without accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    for symbols, letters in _SPELLED_OUT:
        text = text.replace(symbols, letters)
    return text.translate(_CHARACTERS).split()


@lru_cache(maxsize=1 << 15)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    found = [term for word in chunk_words(chunk) for term in (word.term, *word.parts)]
    if not chunk.isascii():  # so that a query of one character finds it inside a pair
        alone = set(found)
        found += [char for char in chunk if is_unspaced(char) and char not in alone]
    return tuple(found)


def chunk_words(chunk: str) -> list[Word]:
    if chunk.isascii():
        return _spaced_words(chunk)
    found: list[Word] = []
    for unspaced, chars in groupby(chunk, is_unspaced):
        run = "".join(chars)
        if unspaced:
            found += [Word(pair) for pair in list(map("".join, pairwise(run))) or [run]]
        else:
            found += _spaced_words(run)
    return found


def is_unspaced(char: str) -> bool:
    return _within(ord(char), _UNSPACED)


def _spaced_words(chunk: str) -> list[Word]:
    chunk = chunk.strip(_JOINERS)
    if "." not in chunk:
        return [_word(chunk)] if chunk else []
    numbers = chunk.removeprefix("v").split(".")
    if all(map(str.isdigit, numbers)):  # a version: 3.11.7 is also a case of 3.11
        series = (".".join(numbers[:2])[:MAX_TERM_LENGTH],) if len(numbers) > 2 else ()
        return [Word(".".join(numbers)[:MAX_TERM_LENGTH], series)]
    name, dash, version = chunk.rpartition("-")
    if dash and "." in version and version[0].isdigit() and name.count("-") < 8:
        return _spaced_words(name) + _spaced_words(version)
    return [word for piece in chunk.split(".") for word in _spaced_words(piece)]


@lru_cache(maxsize=1 << 10)
def _word(chunk: str) -> Word:
    if chunk.isalpha() and (len(chunk) == 1 or chunk[1:].islower()):
        plain = chunk.casefold()
        return Word(_term(plain), (), plain in STOP_WORDS)
    names = chunk.replace("-", " ").replace("_", " ").split()
    pieces = [piece for name in names for piece in _pieces(name)]
    whole = "".join(pieces).casefold()
    if len(pieces) == 1 or whole in USUAL_FORM:
        return Word(_term(whole), (), whole in STOP_WORDS and len(pieces) == 1)
    folded = [piece.casefold() for piece in pieces]
    return Word(_term(whole), tuple(_term(piece) for piece in folded if piece not in STOP_WORDS))


def _pieces(name: str) -> list[str]:
    """`parseHTTPHeader2` as parse, HTTP, Header and 2. The "s" of `URLs` is a plural."""
    if name[:-1].isupper() and name[-1] == "s" and len(name) > 2:
        name = name[:-1] if name[:-1].lower() + "s" not in USUAL_FORM else name.lower()
    starts = [0]
    for at, (before, char) in enumerate(pairwise(name), 1):
        after_capitals = at > 1 and name[at + 1 : at + 2].islower()  # but `OAuth` is one piece
        hump = char.isupper() and (before.islower() or after_capitals)
        if hump or char.isdigit() != before.isdigit():
            starts.append(at)
    if sum(name[at].isdigit() for at in starts) * 2 > _MAX_DIGIT_PIECES:
        return [name]
    return [name[start:end] for start, end in pairwise([*starts, len(name)])]


def _term(word: str) -> str:
    word = USUAL_FORM.get(word, word)[:MAX_TERM_LENGTH]
    if not (word.isascii() and word.isalpha()) or word in _UNSTEMMED:
        return word
    if word.endswith(_BRITISH_ENDINGS) and (cut := word.rindex("is")) > 4:
        word = f"{word[:cut]}iz{word[cut + 2 :]}"
    return stem(word)
