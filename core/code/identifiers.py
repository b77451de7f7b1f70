"""The words in code, and the index terms that they become.

Identifiers are split here and only their pieces are folded, as memories' words are. Folding is
the dearest step of indexing, and a codebase has far fewer pieces than identifiers.
"""

from __future__ import annotations

import re
from functools import lru_cache

from ..text.terms import words

_ONLY_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)

_PIECE = re.compile(rb"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
_BODY_WORDS = 300
_LONGEST_WORD = 80


def split_words(text: bytes) -> list[bytes]:
    return text.translate(_ONLY_WORDS).split()


def code_terms(code: bytes) -> str:
    """Of each distinct identifier. How often a body repeats one says little."""
    return " ".join(map(_word_terms, list(dict.fromkeys(split_words(code)))[:_BODY_WORDS]))


def prose_terms(text: str) -> str:
    return " ".join(map(_word_terms, split_words(text.encode("utf-8", "replace"))))


@lru_cache(maxsize=1 << 14)
def name_terms(name: str) -> str:
    """Its pieces, and the whole of it for finding it by name."""
    pieces, whole = prose_terms(name), joined(name)
    return pieces if pieces == whole else f"{pieces} {whole}"


def joined(name: str) -> str:
    return "".join(filter(str.isalnum, name[:_LONGEST_WORD].casefold()))


def query_terms(query: str) -> list[str]:
    return list(dict.fromkeys(prose_terms(query[:2000]).split()))


@lru_cache(maxsize=1 << 16)
def _word_terms(word: bytes) -> str:
    if len(word) > _LONGEST_WORD:
        return ""
    return " ".join(map(_folded, _PIECE.findall(word))) if word.isascii() else _folded(word)


@lru_cache(maxsize=1 << 16)
def _folded(piece: bytes) -> str:
    if piece.isascii() and piece != piece.lower():
        return _folded(piece.lower())
    found = (word for word in words(piece.decode("utf-8", "replace")) if not word.stop)
    return " ".join(term for word in found for term in word.parts or (word.term,))
