"""Fingerprints: enough about a piece of code to know it again, anywhere, without keeping it.

The text form is `tok1:<digest>.<size>.<words>.<twins>`. It holds only hashes, so a shared
record gives away none of the code that it cites.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from hashlib import blake2b
from zlib import crc32

from core.code.tokens import CLOSE, OPEN, OWN_NAME
from core.code.words import split_words
from core.value import Value

ALGORITHM = "tok1"
#: For folders, and for files that are never read. Only their presence is checked.
PRESENCE = "path1:exists"
MAX_TWINS = 24

_WORDS_KEPT = 8
#: Sizes are classes, not counts: code this small says too little to be known by content alone.
TINY, SMALL, LARGE = "t", "s", "l"
_FORM = r"([0-9a-f]{16})\.([tsl])\.((?:[0-9a-f]{4})*)\.((?:[0-9a-f]{4})*|many)"


class Fingerprint(Value):
    digest: str
    size: str
    #: Marks of its longest words. A file that lacks them need not be parsed to be ruled out.
    words: tuple[int, ...]
    #: Marks of the places that already held such code when it was cited, so that deleting the
    #: original is not taken for a move to one of them. None when there were too many to list.
    twins: tuple[int, ...] | None = ()

    def __str__(self) -> str:
        twins = "many" if self.twins is None else _hex(self.twins)
        return f"{ALGORITHM}:{self.digest}.{self.size}.{_hex(self.words)}.{twins}"

    def share_in(self, marks: Collection[int]) -> float:
        """How many of its words are among `marks`, from 0 to 1."""
        return sum(word in marks for word in self.words) / len(self.words) if self.words else 1.0

    def could_be_at(self, path: str, symbol: str | None) -> bool:
        return self.twins is not None and place_mark(path, symbol) not in self.twins


def read_fingerprint(text: str | None) -> Fingerprint | None:
    """None for another algorithm's, or for one that an edit has mangled."""
    found = re.fullmatch(f"{ALGORITHM}:{_FORM}", text or "")
    if found is None:
        return None
    twins = None if found[4] == "many" else _marks(found[4])
    return Fingerprint(found[1], found[2], _marks(found[3]), twins)


def fingerprint(pieces: list[list[bytes]], own_name: str = "") -> Fingerprint:
    """Of a file's tokens, or of the tokens of each definition that bears one name."""
    name = own_name.encode()
    said = [token for piece in pieces for token in piece if token not in (OPEN, CLOSE)]
    # A backslash may join a letter to the next word in one spelling of a string and not another.
    words = set(split_words(b" ".join(token for token in said if b"\\" not in token))) - {name}
    longest = sorted(words, key=lambda word: (-len(word), word))[:_WORDS_KEPT]
    size = TINY if len(said) < 6 else SMALL if len(said) < 16 or len(words) < 4 else LARGE
    return Fingerprint(digest(pieces, [own_name]), size, tuple(map(_mark, longest)))


def digest(pieces: list[list[bytes]], own_names: Iterable[str] = ()) -> str:
    """Equal for equal code, whichever of `own_names` it calls itself and in whatever order
    its overloads stand."""
    names = {name.encode() for name in own_names if name}
    texts = (
        b"\0".join([OWN_NAME if each in names else each for each in piece]) for piece in pieces
    )
    return blake2b(b"\0\0".join(sorted(texts)), digest_size=8).hexdigest()


def word_marks(text: bytes) -> set[int]:
    return {crc32(word) & 0xFFFF for word in set(split_words(text))}


def place_mark(path: str, symbol: str | None) -> int:
    return _mark(f"{path}::{symbol or ''}".encode())


def _mark(word: bytes) -> int:
    return crc32(word) & 0xFFFF


def _hex(marks: Iterable[int]) -> str:
    return "".join(f"{mark:04x}" for mark in marks)


def _marks(text: str) -> tuple[int, ...]:
    return tuple(int(text[at : at + 4], 16) for at in range(0, len(text), 4))
