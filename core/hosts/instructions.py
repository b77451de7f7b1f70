"""Tell which memories a host has already put in front of the model by itself.

The digest asks this on the hook path, so instruction files are not read until it meets an imported
record, and no text is analysed unless it has words in common with the host's own memory.
"""

from __future__ import annotations

import os
from functools import cached_property

from .. import hosts
from ..model.limits import storable
from ..model.records import APPLIES_TO, LASTING_KINDS, Origin
from ..project.files import read_small
from .own_memory import INDEX, linked_in, own_memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.records import Record


_MAX_CHARACTERS = 200_000
_MAX_FILES = 100
_COMPARED = 1_000
_RULE_SUFFIXES = (".md", ".mdc", ".instructions.md")


class HostLoaded:
    """The instruction files of `host` in the checkout at `root`, whose repository is at `main`."""

    def __init__(
        self, host: str | None, root: str, main: str | None = None, *, with_memory: bool = True
    ) -> None:
        self._host = hosts.named(host)
        self._root = root
        self._main = main or root
        self._with_memory = with_memory

    def repeats(self, record: Record, *, in_full: bool = False) -> bool:
        """Whether the host loads this record's text, or a later wording of the same section.

        A section that has been taken out of the file is not repeated. A host loads only one line
        about each note in its own memory. That counts as the note, unless it is wanted `in_full`.
        """
        source = record.provenance.source
        if record.provenance.origin is not Origin.IMPORT or not source:
            return record.kind in LASTING_KINDS and self._index_says(record.text)
        heading = (record.title or "").rpartition(" / ")[2]
        if heading and f"# {heading}\n" in self._files.get(source, ""):
            return True
        if f" {' '.join(record.text.split())} " in self._words or self._index_says(record.text):
            return True
        if record.ref == INDEX:  # its lines may have had pointers between them
            return set(record.text.split("\n")) <= set(self._index.split("\n")) | {""}
        pointers = [said for name, said, _ in self._lines if name and name == record.ref]
        if in_full or not pointers:
            return False
        from ..text.likeness import gives_the_gist
        from ..text.sentences import opening

        gists = (opening(record.text), record.title or "")
        return any(gives_the_gist(said, gist) for said in pointers for gist in gists)

    def loads_on_touch(self, rule: Record) -> bool:
        """Whether the host has this rule for some files, or a copy of it, among its own."""
        name = rule.ref or ""
        is_its_own = any(f"/{folder}" in f"/{name}" for folder in self._rule_folders)
        if is_its_own and os.path.isfile(os.path.join(self._root, name)):
            return True
        words = f" {' '.join(rule.text.rpartition(APPLIES_TO)[0].split())} "
        return words in self._words or any(words in text for text in self._copies_of(name))

    def _copies_of(self, name: str) -> list[str]:
        """The words of its own rules of the same name. Another might be for other files."""
        stem = name.rpartition("/")[2].partition(".")[0]
        paths = (os.path.join(self._root, folder, stem) for folder in self._rule_folders)
        texts = (_read(path + suffix) for path in paths for suffix in _RULE_SUFFIXES)
        return [f" {' '.join(text.split())} " for text in texts]

    @cached_property
    def _rule_folders(self) -> list[str]:
        return [name for name in self._host.instructions if name[-1] == "/"] if self._host else []

    def texts(self) -> list[str]:
        return list(filter(None, [*self._files.values(), self._index]))

    def _index_says(self, text: str) -> bool:
        if not self._index:
            return False
        starts = _starts(text)
        near = [said for _, said, known in self._lines if 3 * len(starts & known) >= len(starts)]
        if not near:
            return False
        from ..text.likeness import restates

        return any(restates(said, text) for said in near)

    @cached_property
    def _index(self) -> str:
        """As much of the index of its own memory as it loads."""
        if not (self._host and self._with_memory):
            return ""
        found = own_memories(self._root, self._main, self._host.name)
        return "\n".join(filter(None, (each.loaded() for each in found)))

    @cached_property
    def _lines(self) -> list[tuple[str | None, str, set[str]]]:
        lines = (linked_in(line) for line in self._index.split("\n") if line[:1] not in "#")
        return [(name, said, _starts(said)) for name, said in lines]

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(' '.join(self.texts()).split())} "

    def _first_of(self, choices: str) -> str:
        names = choices.split("|")
        return next((x for x in names if os.path.isfile(os.path.join(self._root, x))), names[0])

    @cached_property
    def _files(self) -> dict[str, str]:
        files: dict[str, str] = {}
        if self._host is None:
            return files
        waiting = list(map(self._first_of, self._host.instructions))
        for name in waiting:
            if len(files) == _MAX_FILES:
                break
            path = os.path.join(self._root, name)
            if name.endswith("/"):
                waiting += _rules_in(self._root, path)
            elif name not in files and (text := _read(path)) and _always_loaded(name, text):
                files[name] = text
                if self._host.follows_imports and "@" in text:
                    from .imports import pulled_in

                    for other in pulled_in(self._root, path)[: _MAX_FILES - len(files)]:
                        files[other] = _read(os.path.join(self._root, other))
        return files


def _starts(text: str) -> set[str]:
    """How its longer words begin, which is a cheap stand-in for their stems."""
    words = (word.strip("`*\"'().,;:!?") for word in text[:_COMPARED].lower().split())
    return {word[:4] for word in words if len(word) > 3}


def _read(path: str) -> str:
    """As UTF-8, which is how hosts read it."""
    text = read_small(path) if os.path.isfile(path) else None
    return storable(text[:_MAX_CHARACTERS]) + "\n" if text else ""


def _rules_in(root: str, folder: str) -> list[str]:
    return sorted(
        os.path.relpath(os.path.join(inside, name), root).replace(os.sep, "/")
        for inside, _, names in os.walk(folder)
        for name in names
        if name.endswith(_RULE_SUFFIXES)
    )


def _always_loaded(name: str, text: str) -> bool:
    """A rule that is scoped to some files is loaded only once the agent opens one of them."""
    front = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    lines = front.lower().replace(" ", "").split("\n")
    if name.startswith(".cursor/rules/"):
        return "alwaysapply:true" in lines
    field = ""
    for line in lines:
        field, _, value = line.partition(":") if line[:1].isalpha() else (field, "", line)
        if field in ("paths", "applyto") and value.strip("-[]\"'*/\r"):  # "**" is every file
            return False
    return True
