"""Making anchors: from what a write gives outright, and from the paths that its text names."""

from __future__ import annotations

import difflib
import os
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...model.entries import Condition, Sighting
from ...model.errors import BadInput, quoted
from ...model.records import Anchor
from ...project import paths
from ..mentions import Mention, has_file_ending, identifiers_in, read_mention
from . import tracing
from .working_tree import SourceFile, WorkingTree

MAX_ANCHORS = 100
#: A note that names more files than this is a list of files, and is about none of them.
MAX_INFERRED = 8
_MAX_SPEC_LENGTH = 1000
_MENTIONS_TRIED = 200


class Citer:
    """Cites code in one checkout. What it could not do as asked is left in `warnings`."""

    def __init__(self, root: str, text: str = "") -> None:
        """`text` is that of the memory which cites."""
        self._text = text
        self._tree = WorkingTree(root)
        self._folder: str | None = None
        with suppress(OSError):  # the working directory may have been removed
            self._folder = paths.within(root, os.getcwd())
        self._is_citing = True
        self.warnings: list[str] = []

    def given(self, specs: Sequence[str]) -> list[Anchor]:
        if len(specs) > MAX_ANCHORS:
            raise BadInput(f"A memory can have at most {MAX_ANCHORS} anchors, not {len(specs)}.")
        places = dict.fromkeys([self._place_given(spec) for spec in specs])
        return [self._cite(path, symbol) for path, symbol in places]

    def place(self, spec: str) -> Anchor:
        """What `spec` names, for a question. A file's name will do, if no other has it."""
        self._is_citing = False
        written, mark, symbol = spec.strip().partition("::")
        path, found = self._place_given(
            f"{os.path.join(self._tree.root, named)}{mark}{symbol}"
            if (named := written.isprintable() and self._file_named(written))
            else spec
        )
        return Anchor(path, found)

    def inferred(self, mentions: Sequence[Mention], text: str) -> list[Anchor]:
        """Anchors for the files that exist among `mentions`."""
        by_path: dict[str, list[Mention]] = {}
        for mention in mentions[:_MENTIONS_TRIED]:
            if path := self._file_named(mention.path):
                by_path.setdefault(path, []).append(mention)
        if not by_path or len(by_path) > MAX_INFERRED:
            return []
        names = identifiers_in(text)
        return [
            self._cite(path, symbol).replace(inferred=True)
            for path, named in by_path.items()
            for symbol in self._symbols_meant(path, named, names)
        ]

    def renewed(self, found: Iterable[Sighting]) -> list[Anchor]:
        """The same anchors, on the code as it is and where it is now."""
        anchors = []
        for one in found:
            if one.condition is Condition.GONE:
                self.warnings.append(f"{one}, so the memory no longer cites it.")
            elif one.condition is Condition.UNCHECKED and not self._holds(one.path, one.symbol):
                anchors.append(one.anchor)
            else:
                anchors.append(
                    self._cite(one.path, one.symbol).replace(inferred=one.anchor.inferred)
                )
        return list(dict.fromkeys(anchors))

    def _warn(self, finding: str, consequence: str) -> None:
        """A question cites nothing, so it is told only the finding."""
        self.warnings.append(f"{finding}, so {consequence}" if self._is_citing else f"{finding}.")

    def _holds(self, path: str, symbol: str | None) -> bool:
        file = self._tree.file(path)
        return file is not None and (symbol is None or symbol in file.symbols)

    def _cite(self, path: str, symbol: str | None) -> Anchor:
        if not self._tree.exists(path):
            return Anchor(path, symbol)
        return Anchor(path, symbol, tracing.take_fingerprint(self._tree, path, symbol, self._text))

    def _place_given(self, spec: str) -> tuple[str, str | None]:
        spec = spec.strip()
        if not spec.partition("::")[0] or len(spec) > _MAX_SPEC_LENGTH or not spec.isprintable():
            raise BadInput(f"{quoted(spec)} is not an anchor. Write PATH or PATH::Symbol.")
        literal = self._inside(spec)
        mention = Mention(spec) if literal and self._tree.exists(literal) else read_mention(spec)
        path = self._inside(mention.path)
        if path is None or path == ".":
            what = "the whole project" if path else "outside the project"
            raise BadInput(
                f"The anchor {quoted(spec)} is {what}. Name a file under {self._tree.root}."
            )
        if not self._tree.exists(path):
            self._warn(f"There is no file {quoted(path)}", "its anchor is not checked.")
            return path, mention.symbol
        file = self._tree.file(path)
        if mention.symbol:
            return path, self._symbol_given(path, file, mention.symbol)
        return path, _symbol_at(file, mention.line)

    def _symbol_given(self, path: str, file: SourceFile | None, name: str) -> str | None:
        if file is None or file.language is None:
            self._warn(f"Symbols in {path} are not read", "the whole file is cited.")
            return None
        matches = _symbols_called(file, name)
        if len(matches) > 1:
            raise BadInput(
                f"{path} defines more than one {quoted(name)}. "
                f"Name one of: {', '.join(matches[:8])}."
            )
        if not matches:
            close = difflib.get_close_matches(name, file.symbols, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            self._warn(f"{path} defines no {quoted(name)}", f"the whole file is cited.{hint}")
        return matches[0] if matches else None

    def _symbols_meant(
        self, path: str, mentions: list[Mention], names: list[str]
    ) -> Sequence[str | None]:
        """The file's symbols that the text also names, so that the rest of it can change."""
        file = self._tree.file(path)
        if file is None or file.language is None:
            return [None]
        written = [mention.symbol for mention in mentions if mention.symbol] or names
        meant = [found[0] for name in written if len(found := _symbols_called(file, name)) == 1]
        meant = meant or list(filter(None, (_symbol_at(file, each.line) for each in mentions)))
        meant = [name for name in meant if not any(other.startswith(name + ".") for other in meant)]
        return list(dict.fromkeys(meant)) if 0 < len(meant) <= MAX_INFERRED else [None]

    def _file_named(self, written: str) -> str | None:
        path = self._inside(written)
        if path and os.path.isfile(f"{self._tree.root}/{path}"):
            return path
        if path is None or not has_file_ending(written):
            return None
        endings = [other for other in self._tree.paths if other.endswith("/" + written)]
        return endings[0] if len(endings) == 1 and self._tree.file(endings[0]) else None

    def _inside(self, written: str) -> str | None:
        """A path as the checkout knows it: from the working directory if it is there."""
        root = self._tree.root
        written = os.path.expanduser(written.replace("\\", "/"))
        if written[1:3] == ":/" and not os.path.isabs(written):
            return None  # a drive letter, on a system that has none
        if self._folder:
            nearby = paths.within(root, posixpath.join(self._folder, written))
            if nearby and self._tree.exists(nearby):
                return nearby
        return paths.within(root, written)


def _symbols_called(file: SourceFile, written: str) -> list[str]:
    name = written.replace("::", ".").replace("#", ".").replace("(*", "").replace(")", "")
    for exact in (written, name):
        if exact in file.symbols:
            return [exact]
    return [symbol for symbol in file.symbols if symbol.endswith("." + name)]


def _symbol_at(file: SourceFile | None, line: int | None) -> str | None:
    if line is None or file is None or file.outline is None:
        return None
    around = [
        each.name
        for each in file.outline.definitions
        if each.statement.start_point[0] < line <= each.statement.end_point[0] + 1
    ]
    return around[-1] if around else None
