"""The file or folder being imported, and the ways a format may read it."""

from __future__ import annotations

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..hosts import foreign_database
from ..hosts.imports import pulled_in
from ..model.errors import BadInput, Unreadable
from ..project.decoding import plain_text, read_bytes, read_just_past
from ..project.git import find_checkout
from ..text import front_matter, json_objects
from ..text.fields import Fields, named
from ..text.redaction import without_private
from .rows import Row, Skip, is_instruction_file

MAX_FILE_BYTES = 1_000_000_000
MAX_PAGE_BYTES = 5_000_000
PAGE_SUFFIXES = (".md", ".mdc", ".markdown", ".mdx")
_SQLITE = b"SQLite format 3\0"
_SAMPLE = 20  # pages or objects looked at to recognise a format


@dataclass(frozen=True)
class Item(Fields):
    """A JSON object or a table's row."""

    where: str


@dataclass(frozen=True)
class Page(Item):
    """A Markdown file."""

    path: Path
    body: str


@dataclass(frozen=True)
class Format:
    name: str
    detect: Callable[[Source], bool]
    read: Callable[[Source], Iterable[Row]]
    #: Where the tool keeps its files: patterns under the project, or under "~/".
    places: tuple[str, ...] = ()
    #: Finds more of them, anywhere in a project.
    search: Callable[[Path], list[Path]] | None = None
    #: Whether its rows come from one writer, so that two of them never dispute.
    in_sight: bool = True
    #: Whether it can make sense of, or find fault with, a source that it does not recognise.
    lenient: bool = True
    #: Whether people keep it up to date in place, so that what leaves it no longer holds.
    mirrored: bool = False


class Source:
    """Reads lazily, and collects what could not be read instead of stopping at it."""

    def __init__(self, path: Path, encoding: str | None = None, data: bytes | None = None) -> None:
        """`data` stands for the file's content, as when it came through a pipe."""
        if data is not None and len(data) > MAX_FILE_BYTES:
            raise unreadable(path, Unreadable(f"it is over the limit of {MAX_FILE_BYTES:,} bytes"))
        self.path = path
        self.skips: list[Skip] = []
        self.warnings: list[str] = []
        #: All the places of its format in the project, if it was found by looking for them.
        self.alongside: list[Path] | None = None
        #: The real paths of other sources, whose files are theirs to read even if it pulls one in.
        self.others: set[Path] = set()
        self.encoding = encoding
        self._data = data

    @property
    def is_folder(self) -> bool:
        return self._data is None and self.path.is_dir()

    @property
    def is_piped(self) -> bool:
        return self._data is not None

    @property
    def is_page(self) -> bool:
        return self.path.suffix.lower() in PAGE_SUFFIXES or self.path.name == ".cursorrules"

    @property
    def is_json(self) -> bool:
        """Whether it is meant to be, by its name or by how it opens."""
        return "json" in self.path.suffix.lower() or self.text.lstrip().startswith(("{", "["))

    @property
    def is_empty(self) -> bool:
        if self._data is not None:
            return not self._data.strip()
        return self.path.is_file() and not self.path.stat().st_size

    def at(self, path: Path) -> Source:
        """Another file of this source, whose skips and warnings count as this one's."""
        if path == self.path:
            return self
        other = Source(path, self.encoding)
        other.skips, other.warnings = self.skips, self.warnings
        return other

    def afresh(self) -> Source:
        """The same place, unread, and with skips and warnings of its own."""
        other = Source(self.path, self.encoding, self._data)
        other.alongside = self.alongside
        return other

    def first_of(self, *names: str) -> Source:
        """This file, or the first of these files that this folder has."""
        paths = (self.path / name for name in names if self.is_folder)
        return self.at(next((path for path in paths if path.is_file()), self.path))

    def leave_out(self, where: str, reason: str) -> None:
        self.skips.append(Skip(where, reason, fault=False))

    @contextmanager
    def skipping(self, where: str) -> Iterator[None]:
        """Note bad input inside the block against `where`, and carry on."""
        try:
            yield
        except Unreadable as error:
            self.skips.append(Skip(_with_line(where, error.line), error.cause))

    def files(self, *suffixes: str) -> list[Path]:
        """This file, or this folder's files in name order, without hidden or vendored ones."""
        if not self.is_folder:
            return [self.path]
        found = []
        for folder, folders, names in os.walk(self.path):
            folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
            found += [
                Path(folder, name)
                for name in names
                if name[0] != "." and name.lower().endswith(suffixes)
            ]
        return sorted(found, key=lambda path: path.parts)

    @cached_property
    def text(self) -> str:
        return self.read(MAX_FILE_BYTES)

    def items(self) -> Iterator[Item]:
        """The JSON objects of this file. Raises `Unreadable` if it cannot be read to its end."""
        for line, value in json_objects.objects(self.text):
            where = _with_line(self.path.name, line)
            if isinstance(value, Unreadable):
                self.skips.append(Skip(where, value.cause))
            else:
                yield Item(named(value), where)

    def pages(self, paths: Iterable[Path] | None = None) -> Iterator[Page]:
        for path in self.files(*PAGE_SUFFIXES) if paths is None else paths:
            where = self.name_of(path)
            with self.skipping(where):
                if self.is_folder and not path.resolve().is_relative_to(self.path.resolve()):
                    raise Unreadable("it is a link to a file outside the folder")
                document = front_matter.parse(self.at(path).read(MAX_PAGE_BYTES))
                yield Page(document.fields, where, path, without_private(document.body))

    def pulled_in_pages(self) -> Iterator[Page]:
        for name, path in ({} if self.is_piped else pulled_in_by(self.path)).items():
            if os.path.isfile(path) and self.others.isdisjoint((path, *path.parents)):
                yield from (replace(page, where=name) for page in self.pages([path]))

    def name_of(self, path: Path) -> str:
        inside = self.is_folder and path.is_relative_to(self.path)
        return path.relative_to(self.path).as_posix() if inside else path.name

    @cached_property
    def columns(self) -> dict[str, set[str]]:
        """The tables of a SQLite file, and nothing for any other source."""
        if self._data is not None or not self.path.is_file():
            return {}
        try:
            with open(self.path, "rb") as file:
                is_database = file.read(len(_SQLITE)) == _SQLITE
        except OSError:
            return {}  # reading it as text will name the cause
        return foreign_database.columns(self.path) if is_database else {}

    def table(self, name: str, *, exported_as: str | None = None) -> Iterator[Item]:
        """The rows of a table, from the database or from the tool's JSON export of it."""
        rows: list[Any] = []
        if name in self.columns:
            rows = foreign_database.rows(self.path, name)
        elif not self.columns:
            for export in self.sample_items:
                listed = export.fields.get(exported_as or name)
                rows += listed if isinstance(listed, list) else []
        for number, row in enumerate(rows, 1):
            where = f"{self.path.name}, {name} row {number}"
            if isinstance(row, dict):
                yield Item(named(row), where)
            else:
                self.skips.append(Skip(where, "it is not a JSON object"))

    @cached_property
    def sample_items(self) -> list[Fields]:
        """The first JSON objects, if this is a file of them."""
        found: list[Fields] = []
        if self.is_folder or self.is_page or self.columns:
            return found
        for _, value in json_objects.objects(self.text):
            if isinstance(value, dict):
                found.append(Fields(named(value)))
            if len(found) == _SAMPLE:
                break
        return found

    @cached_property
    def sample_pages(self) -> list[Page]:
        """The first Markdown files that can be read."""
        if not (self.is_folder or self.is_page):
            return []
        return list(self.afresh().pages(self.files(*PAGE_SUFFIXES)[:_SAMPLE]))

    def has_fields(self, *keys: str) -> bool:
        """Whether one of the first JSON objects has all of these."""
        return any(item.fields.keys() >= set(keys) for item in self.sample_items)

    def read(self, limit: int) -> str:
        if self.is_folder:
            raise Unreadable("it is a folder without this format's file in it; name the file")
        data = read_bytes(self.path, limit=limit) if self._data is None else self._data
        if self.path.suffix.lower() == ".gz":
            data = _unzipped(self.path, limit)
        decoded = plain_text(data, self.encoding)
        self.warnings += decoded.warnings(self.path.name, "import it again with --encoding")
        return decoded.text


def repository_of(path: Path) -> Path | None:
    return next((parent for parent in path.parents if (parent / ".git").exists()), None)


def pulled_in_by(path: Path) -> dict[str, Path]:
    """What an instruction file imports with `@path`, by its name in the repository."""
    if not is_instruction_file(path.name):
        return {}
    folder = path.parent
    is_a_projects = folder.name == ".claude" and folder.parent != Path.home()
    checkout = find_checkout(str(folder))
    root = Path(checkout.root) if checkout else folder.parent if is_a_projects else folder
    return {name: root.resolve() / name for name in pulled_in(str(root), str(path), as_meant=True)}


def unreadable(path: Path, error: Unreadable) -> BadInput:
    """The error for a source that cannot be read at all."""
    return BadInput(f"{_with_line(path.name, error.line)}: {error.cause}. Nothing was imported.")


def _with_line(where: str, line: int | None) -> str:
    return f"{where}, line {line}" if line else where


def _unzipped(path: Path, limit: int) -> bytes:
    try:
        with gzip.open(path) as file:
            data = read_just_past(file.read, limit)
    except (OSError, EOFError, zlib.error):
        raise Unreadable("it is not a whole gzip file") from None
    if len(data) > limit:
        raise Unreadable(f"unpacked, it is over the limit of {limit:,} bytes")
    return data
