"""How text becomes index terms. Stores hold these, so changing a rule needs a migration.

Case, accents and English endings are dropped. A compound such as `getUserId`, `user_id` or
`utf-8` yields its parts and their join, so each spelling finds the others. Scripts written
without spaces yield overlapping pairs of characters. A term holds only letters, digits, marks and
dots, so it can always be quoted in an FTS5 query.
"""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from itertools import chain, groupby, pairwise

from .english import KEPT_APART, STOP_WORDS, USUAL_FORM
from .stemming import stem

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


class Word:
    """One word of a text. It is matched by `term`, or else piece by piece by its `parts`."""

    __slots__ = ("parts", "stop", "term")  # a Value takes several times as long to make

    def __init__(self, term: str, parts: tuple[str, ...] = (), stop: bool = False) -> None:
        self.term = term
        self.parts = parts
        self.stop = stop


def terms(text: str) -> list[str]:
    """Every term to index for `text`, in order and with repeats."""
    return list(chain.from_iterable(map(_chunk_terms, chunks(text))))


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


@lru_cache(maxsize=1 << 12)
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
