"""Fingerprints: enough about a piece of code to know it again, anywhere, without keeping it.

The text form is `tok1:` and then the fields, with dots between. It holds only hashes, so a
shared record gives away none of the code that it cites.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from enum import IntEnum
from hashlib import blake2b
from zlib import crc32

from ...model.value import Value
from ..identifiers import split_words
from .tokens import CLOSE, OPEN, OWN_NAME

ALGORITHM = "tok1"
#: For folders, and for files that are never read. Only their presence is checked.
PRESENCE = "path1:exists"

_WORDS_KEPT = 8
_MARKS = r"((?:[0-9a-f]{4}){0,99})"
_FORM = rf"{ALGORITHM}:([0-9a-f]{{16}})\.([0-4])\.{_MARKS}\.{_MARKS}\.{_MARKS}\.{_MARKS}"


class Radius(IntEnum):
    """How far code can be followed. The shorter or commoner it is, the less equality proves."""

    NOWHERE = 0
    #: Wherever its file goes, and through any rename or move between the same neighbours.
    WITH_ITS_FILE = 1
    #: Also to another file, under its name.
    BY_NAME = 2
    #: Also to any other name in its file.
    BY_NAME_OR_FILE = 3
    ANYWHERE = 4


class Fingerprint(Value):
    code_hash: str
    radius: Radius
    #: Marks of its longest words. A file that lacks them need not be parsed to be ruled out.
    words: tuple[int, ...]
    #: The same of its whole file, by which that is known under another name.
    file_words: tuple[int, ...] = ()
    #: For a symbol, marks of the names before and after it. For a file, its `sampling.sample`.
    neighbours: tuple[int, ...] = ()
    #: Marks of the places that already held such code when it was cited, so that deleting the
    #: original is not taken for a move to one of them.
    twins: tuple[int, ...] = ()

    def __str__(self) -> str:
        lists = map(_hex, (self.words, self.file_words, self.neighbours, self.twins))
        return ".".join([f"{ALGORITHM}:{self.code_hash}", str(self.radius.value), *lists])


def read_fingerprint(text: str | None) -> Fingerprint | None:
    """None for another algorithm's, or for one that an edit has mangled."""
    found = re.fullmatch(_FORM, text or "")
    if found is None:
        return None
    lists = map(_marks, found.groups()[2:])
    return Fingerprint(found[1], Radius(int(found[2])), *lists)


def fingerprint(pieces: list[list[bytes]], own_name: str = "") -> Fingerprint:
    """Of a file's tokens, or of the tokens of each definition that bears one name."""
    said = [token for piece in pieces for token in piece if token not in (OPEN, CLOSE)]
    # A backslash may join a letter to the next word in one spelling of a string and not another.
    text = b" ".join(token for token in said if b"\\" not in token)
    words = longest_words(text, own_name)
    radius = Radius.BY_NAME if len(said) < 6 else Radius.BY_NAME_OR_FILE
    if len(said) >= 8 and len(words) >= 4:
        radius = Radius.ANYWHERE
    return Fingerprint(code_hash(pieces, [own_name]), radius, words)


def code_hash(pieces: list[list[bytes]], own_names: Iterable[str] = ()) -> str:
    """Equal for equal code, whichever of `own_names` it calls itself and in whatever order
    its overloads stand."""
    names = {name.encode() for name in own_names if name}
    texts = (
        b"\0".join([OWN_NAME if each in names else each for each in piece]) for piece in pieces
    )
    return blake2b(b"\0\0".join(sorted(texts)), digest_size=8).hexdigest()


def longest_words(text: bytes, other_than: str = "") -> tuple[int, ...]:
    words = {word for word in split_words(text) if not word[:1].isdigit()} - {other_than.encode()}
    return tuple(map(_mark, sorted(words, key=lambda word: (-len(word), word))[:_WORDS_KEPT]))


def word_marks(text: bytes) -> set[int]:
    return {crc32(word) & 0xFFFF for word in set(split_words(text))}


def share(words: Collection[int], marks: Collection[int]) -> float:
    """How many of `words` are among `marks`, from 0 to 1."""
    return sum(word in marks for word in words) / len(words) if words else 1.0


def mark_of(*parts: object) -> int:
    return _mark(" ".join(map(str, parts)).encode("utf-8", "replace"))


def _mark(word: bytes) -> int:
    return crc32(word) & 0xFFFF


def _hex(marks: Iterable[int]) -> str:
    return "".join(f"{mark:04x}" for mark in marks)


def _marks(text: str) -> tuple[int, ...]:
    return tuple(int(text[at : at + 4], 16) for at in range(0, len(text), 4))
