"""One look at the working tree. Each file is read and parsed at most once, and only if needed."""

from __future__ import annotations

import os
import re
import time
from functools import cached_property

from ...project import paths
from .. import listing
from ..languages import family_of, language_of
from ..outline import Definition, Outline, outline, short_name
from ..parsing import without_prose
from .fingerprints import (
    Fingerprint,
    Radius,
    code_hash,
    fingerprint,
    longest_words,
    mark_of,
    word_marks,
)
from .tokens import plain_tokens, tokens

#: Of a larger file, only its presence is checked.
_MAX_HASHED_BYTES = 32 << 20
_BYTES_KEPT = 16 << 20
#: A name after a defining keyword, or before a body or a value.
_DECLARING = rb"\b(?:def|class|function|func|fn|struct|type) +%s\b|(?<![.\w])%s *(?:=(?!=)|\(.*\{)"


class SourceFile:
    def __init__(self, path: str, raw: bytes) -> None:
        self.path = path
        self.raw = raw
        text = listing.as_text(raw)
        self.is_opaque = text is None or len(text) > paths.MAX_SOURCE_BYTES
        self.text = raw if text is None else text
        self.language = None if self.is_opaque else language_of(path)

    @cached_property
    def outline(self) -> Outline | None:
        return outline(self.text, self.language) if self.language else None

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The line of each symbol, by qualified name."""
        return {name: definitions[0].line for name, definitions in self._definitions.items()}

    @cached_property
    def _definitions(self) -> dict[str, list[Definition]]:
        """A name has several, for overloads or a property's getter and setter."""
        named: dict[str, list[Definition]] = {}
        for each in self.outline.definitions if self.outline else []:
            named.setdefault(each.name, []).append(each)
        return named

    @cached_property
    def _order(self) -> tuple[list[str], dict[str, int]]:
        return list(self.symbols), {name: at for at, name in enumerate(self.symbols)}

    @cached_property
    def word_marks(self) -> set[int]:
        return set() if self.is_opaque else word_marks(self.text)

    def may_hide(self, symbol: str) -> bool:
        """Whether a syntax error may be all that keeps the symbol out of `symbols`."""
        if self.outline is None or not self.outline.root.has_error:
            return False
        root, name = self.outline.root, short_name(symbol).encode()
        broken = [root] if root.is_error else [each for each in root.children if each.has_error]
        pattern = _DECLARING % (re.escape(name), re.escape(name))
        return any(re.search(pattern, each.text or b"") for each in broken)

    def code(self, symbol: str | None) -> list[list[bytes]]:
        """The tokens of the whole file, or of each definition of a symbol."""
        if self.outline is None or self.language is None:
            return [[self.text] if self.is_opaque else plain_tokens(self.text, self.path)]
        family = self.language.family
        if symbol is None:
            return [tokens([self.outline.root], family)]
        definitions = self._definitions.get(symbol, [])
        return [tokens(each.parts(), family, each.name_node) for each in definitions]

    def source_of(self, symbol: str) -> bytes:
        definitions = self._definitions.get(symbol, [])
        return b"\n".join(part.text or b"" for each in definitions for part in each.parts())

    def neighbours(self, symbol: str) -> tuple[int, int]:
        """Marks of the names defined just before and just after it, its own members aside."""
        names, places = self._order
        before, after = (
            next((names[at] for at in side if not names[at].startswith(symbol + ".")), "")
            for side in (reversed(range(places[symbol])), range(places[symbol] + 1, len(names)))
        )
        return mark_of(short_name(before)), mark_of(short_name(after))

    @cached_property
    def tokens(self) -> list[bytes]:
        return self.code(None)[0]

    @cached_property
    def whole(self) -> Fingerprint:
        if self.is_opaque:
            return Fingerprint(code_hash([[self.text]]), Radius.ANYWHERE, ())
        return fingerprint([self.tokens])

    @cached_property
    def sketch(self) -> tuple[int, ...]:
        """Marks of its longest identifiers, which need no parser."""
        if self.language is None:
            return self.whole.words
        return longest_words(without_prose(self.text, self.language.family))

    def fingerprint(self, symbol: str | None) -> Fingerprint:
        if symbol is None:
            return self.whole.replace(file_words=self.sketch)
        own = fingerprint(self.code(symbol), short_name(symbol))
        return own.replace(file_words=self.sketch, neighbours=self.neighbours(symbol))


class WorkingTree:
    """Raises TimeoutError from any read after `deadline`, a `time.monotonic()` value."""

    def __init__(self, root: str, deadline: float | None = None) -> None:
        self.root = root
        self._deadline = deadline
        self._read: dict[str, SourceFile | None] = {}
        self._families: dict[str, dict[str, int]] = {}
        self._bytes_read = 0
        self._listing_time = 0.0
        self._stamps: dict[str, str] = {}
        self._inside: dict[str, bool] = {}

    @cached_property
    def paths(self) -> list[str]:
        return listing.list_files(self.root, self._deadline)

    def stamp(self, path: str) -> str:
        """Taken before the file is read, so that a write in between is noticed next time."""
        if path not in self._stamps:
            self._stamps[path] = paths.settled(paths.stamp(self.root, path))
        return self._stamps[path]

    def size(self, path: str) -> int | None:
        size = paths.stamp(self.root, path).partition(" ")[0]
        return int(size) if size.isdigit() else None

    def exists(self, path: str) -> bool:
        return self.stamp(path) != paths.ABSENT

    def file(self, path: str) -> SourceFile | None:
        """None for what is missing, secret, not an ordinary file, or reached through a link."""
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise TimeoutError
        if path not in self._read:
            if self._bytes_read > _BYTES_KEPT:
                self._read, self._bytes_read = {}, 0
            allowed = self.exists(path) and self._may_read(path)
            raw = paths.read_bytes(self.root, path, _MAX_HASHED_BYTES) if allowed else None
            self._read[path] = None if raw is None else SourceFile(path, raw)
            self._bytes_read += len(raw or b"")
        return self._read[path]

    def already_read(self, path: str) -> SourceFile | None:
        return self._read.get(path)

    @property
    def is_hurried(self) -> bool:
        return self._deadline is not None

    @property
    def rest(self) -> float:
        """Seconds to leave the tree alone, given how long it took to list."""
        return listing.rest_after(self._listing_time)

    def family(self, path: str) -> dict[str, int]:
        """The files that code from `path` could have moved to, and when each last changed."""
        family = family_of(path)
        if family not in self._families:
            started = time.monotonic()
            members = (other for other in self.paths if family_of(other) == family)
            stamps = {other: paths.stamp(self.root, other) for other in members}
            self._families[family] = {
                other: paths.changed_at(mark)
                for other, mark in stamps.items()
                if mark != paths.ABSENT
            }
            self._listing_time = max(self._listing_time, time.monotonic() - started)
        return self._families[family]

    def _may_read(self, path: str) -> bool:
        folder = os.path.dirname(path)
        if folder not in self._inside:
            self._inside[folder] = paths.within(self.root, folder) is not None
        return self._inside[folder] and not listing.is_secret(path)
