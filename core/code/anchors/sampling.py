"""Telling a small edit of a cited file from one that may have made the memory untrue.

A sample is a list of 16-bit marks: how many words the memory quotes from the file, those words, and
then two marks for each of the file's runs of tokens that hash lowest. In a short file no change is
small, and only additions at the end are let pass. Its sample is `_WHOLE`, and then the number and
the hash of its tokens.
"""

from __future__ import annotations

import heapq
import re
from zlib import crc32

from ..mentions import identifiers_in
from .fingerprints import word_marks
from .tokens import CLOSE, OPEN
from .working_tree import SourceFile

_RUN = 3
_SAMPLED = 32
_SHORT = 120
_WHOLE = 0xFFFF
_MOST_QUOTED = 12
#: The share of its sampled runs that a file may lose.
_SMALL_EDIT = 0.25


def sample(file: SourceFile, text: str) -> tuple[int, ...]:
    """Empty for data, which is compared whole."""
    if file.is_opaque:
        return ()
    every = _runs(file)
    if len(every) <= _SHORT:
        length = len(file.tokens) - (file.tokens[-1:] == [CLOSE])
        return _opening(file, length) if 0 < length < _WHOLE else ()
    runs = heapq.nsmallest(_SAMPLED, every)
    said = " ".join([*identifiers_in(text), *re.findall(r"\b(?:\d+|[A-Z][A-Z\d]{2,})\b", text)])
    quoted = sorted(word_marks(said.encode(errors="replace")) & _words(file))[:_MOST_QUOTED]
    return (len(quoted), *quoted, *(half for run in runs for half in divmod(run, 1 << 16)))


def remains(marks: tuple[int, ...], file: SourceFile) -> bool:
    """Whether it has every name and number that was quoted, and most of the rest."""
    count = marks[0] if marks else 0
    if count == _WHOLE:
        return len(marks) > 1 and marks == _opening(file, marks[1])
    quoted, halves = marks[1 : count + 1], marks[count + 1 :]
    if file.is_opaque or len(halves) != 2 * _SAMPLED or not _words(file).issuperset(quoted):
        return False
    sampled = {high << 16 | low for high, low in zip(halves[::2], halves[1::2], strict=True)}
    return len(sampled - _runs(file)) <= _SMALL_EDIT * _SAMPLED


def _opening(file: SourceFile, length: int) -> tuple[int, ...]:
    return _WHOLE, length, *divmod(crc32(b"\0".join(file.tokens[:length])), 1 << 16)


def _words(file: SourceFile) -> set[int]:
    return word_marks(b" ".join(file.tokens))


def _runs(file: SourceFile) -> set[int]:
    # Some formats are read by the line, and one of a few lines would weigh too much.
    tokens = b" ".join(each for each in file.tokens if each not in (OPEN, CLOSE)).split()
    return {crc32(b" ".join(tokens[at : at + _RUN])) for at in range(len(tokens) - _RUN + 1)}
