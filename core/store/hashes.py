"""Recognising a purged text, even inside a longer one, from salted hashes alone. Pure.

Each hash reads "salt:length:sieve:hash", with ":part" added for a single sentence. The length
is in words, and the sieve is a 10-bit sum over them, which lets a window slide along a text and
be hashed only where it may match.
"""

from __future__ import annotations

import re
import zlib
from itertools import accumulate

from ..model import ids
from ..model.records import plain
from ..model.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..model.records import Event

#: A text of fewer letters and digits is recognised only on its own: it is in too many others.
_SHORTEST_QUOTED = 10
_FEWEST_WORDS_IN_A_SENTENCE = 4
_MOST_SENTENCES = 60
_SIEVE = 1024
_WHOLE_ONLY = 0
_PART = "part"
_UNSPACED = "\u0e00-\u0eff\u3005-\u9fff\uac00-\ud7af"


def hashes_of(texts: Iterable[str], asides: Iterable[str] = ()) -> list[str]:
    """A purge event's "hashes": of each text, and of each sentence in them or in `asides`.

    Candidates and session notes quote single sentences, so the whole would not be enough.
    """
    texts = [text for text in texts if text]
    parts = [words_of(part) for text in (*texts, *asides) for part in sentences(text)]
    parts = [words for words in parts if len(words) >= _FEWEST_WORDS_IN_A_SENTENCE]
    parts = sorted(parts, key=len, reverse=True)[:_MOST_SENTENCES]
    salt = ids.new_id()
    wholes = dict.fromkeys(_hash(salt, words_of(text)) for text in texts)
    pieces = dict.fromkeys(_hash(salt, words) for words in parts)
    return [*wholes, *(f"{hash}:{_PART}" for hash in pieces if hash not in wholes)]


def _hash(salt: str, words: list[str]) -> str:
    length = len(words) if sum(map(len, words)) >= _SHORTEST_QUOTED else _WHOLE_ONLY
    return f"{salt}:{length}:{_sums(words)[-1] % _SIEVE}:{ids.derived_id(salt, *words)}"


def sentences(text: str) -> list[str]:
    return [part for each in re.split(r"(?<=[.!?])\s+|[\n。]", text) if (part := each.strip())]


class _Hash(Value):
    salt: str
    value: str
    at: int
    is_part: bool


class Hashes:
    """The hashes of some purge events. One that is not of our making is passed over."""

    MARK = "[purged]"

    def __init__(self, purges: Iterable[Event]) -> None:
        self._known: dict[int, dict[int, list[_Hash]]] = {}
        for event in purges:
            for hash in (event.data or {}).get("hashes", ()):
                salt, length, sieve, value, part = [*str(hash).split(":"), *[""] * 4][:5]
                if length.isdecimal() and sieve.isdecimal() and len(length + sieve) < 12:
                    alike = self._known.setdefault(int(length), {}).setdefault(int(sieve), [])
                    alike.append(_Hash(salt, value, event.at, part == _PART))

    def cover(self, text: str) -> bool:
        """Whether this is the whole of a purged text."""
        words = words_of(text)
        return any(not hash.is_part for hash in self._of_all(words))

    def without(self, text: str, since: int | None = None, *, parts: bool = True) -> str:
        """With `since`, earlier purges are ignored. Without `parts`, single sentences are."""

        def counts(hash: _Hash) -> bool:
            return (parts or not hash.is_part) and (since is None or hash.at >= since)

        words = words_of(text)
        if not text or any(map(counts, self._of_all(words))):
            return ""
        spans = sorted((first, end) for first, end, hash in self._within(words) if counts(hash))
        if not spans:
            return text
        if len({at for span in spans for at in range(*span)}) == len(words):
            return ""
        found = list(matches(text))
        kept, position = [], 0
        for first, end in spans:
            if found[first].start() >= position:
                kept += [text[position : found[first].start()], self.MARK]
            position = max(position, found[end - 1].end())
        return "".join(kept) + text[position:]

    def _of_all(self, words: list[str]) -> list[_Hash]:
        sieve = _sums(words)[-1] % _SIEVE
        alike = [
            h for n in (_WHOLE_ONLY, len(words)) for h in self._known.get(n, {}).get(sieve, ())
        ]
        return [hash for hash in alike if ids.derived_id(hash.salt, *words) == hash.value]

    def _within(self, words: list[str]) -> Iterator[tuple[int, int, _Hash]]:
        sums = _sums(words)
        for length, sieves in self._known.items():
            for first in range(len(words) - length + 1 if length else 0):
                end = first + length
                for hash in sieves.get((sums[end] - sums[first]) % _SIEVE, ()):
                    if ids.derived_id(hash.salt, *words[first:end]) == hash.value:
                        yield first, end, hash


def matches(text: str) -> Iterator[re.Match[str]]:
    # The wide pattern takes milliseconds to compile, which most prompts can be spared.
    return re.finditer(r"\w+" if text.isascii() else rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+", text)


def words_of(text: str) -> list[str]:
    return [plain(word[0]) for word in matches(text)] or [plain(text)]


def _sums(words: list[str]) -> list[int]:
    return [0, *accumulate(zlib.crc32(word.encode("utf-8", "replace")) for word in words)]
