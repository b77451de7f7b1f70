"""Taking purged records out of the text that sessions were given."""

from __future__ import annotations

import json
import os
import re
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

from core.base.files import remove_unfinished, write_atomically
from core.base.ids import SHORT_LENGTH
from core.base.locks import locked
from core.commit.hashes import Hashes
from core.commit.tombstones import Tombstones
from core.storage import given

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from core.workspace import Workspace

#: An item is a line and the indented ones after it. It opens with its record's id.
_BETWEEN_ITEMS = re.compile(r"\n(?!  )")
_ITEM = re.compile(r"- \[(\w+)\] ")
_OBJECTION = re.compile(r"\n  Newer, and may replace this: [^\[\n]*\[(\w+)\]: ")


class _Eraser:
    """By id, since an item may be cut or squeezed past recognition, and then by text."""

    def __init__(
        self, ids: Iterable[str], tombstones: Tombstones | None = None, pieces: Sequence[str] = ()
    ) -> None:
        self._ids, self._tombstones = {id[:SHORT_LENGTH] for id in ids}, tombstones
        longest_first = sorted(pieces, key=len, reverse=True)
        self._pieces = re.compile("|".join(map(re.escape, longest_first)) or "(?!)", re.IGNORECASE)
        self._done: dict[str, str] = {}

    def line(self, line: dict[str, Any]) -> dict[str, Any]:
        if not (self._ids and isinstance(text := line.get("text"), str)):
            return line
        items = _BETWEEN_ITEMS.split(text)
        if line.get("refused") and any(map(self._is_purged, items)):
            items[0] = Hashes.MARK  # it quotes the record's guard
        cleaned = {**line, "text": "\n".join(map(self._item, items))}
        if isinstance(about := line.get("about"), str):
            cleaned["about"] = self._item(about)
        return line if cleaned == line else {**cleaned, "purged": True}

    def _is_purged(self, item: str) -> bool:
        opening = _ITEM.match(item)
        return opening is not None and opening[1][:SHORT_LENGTH] in self._ids

    def _item(self, item: str) -> str:
        if item not in self._done:  # most digests repeat the one before
            self._done[item] = self._without(item)
        return self._done[item]

    def _without(self, item: str) -> str:
        if self._is_purged(item):
            return f"{item.partition('] ')[0]}] {Hashes.MARK}"
        said = list(_OBJECTION.finditer(item))
        ends = [*(each.start() for each in said[1:]), len(item)]
        for each, end in reversed(list(zip(said, ends, strict=False))):
            if each[1] in self._ids:
                item = item[: each.end()] + Hashes.MARK + item[end:]
        if self._tombstones is None or not item.strip():
            return item
        return self._pieces.sub(Hashes.MARK, self._tombstones.without(item) or Hashes.MARK)


def warn_hooks(ws: Workspace) -> None:
    """Call it well before `erase`, so that a line which comes too late for that is clean."""
    with _lock(ws):
        given.note_purged(ws.project.home, (id[:SHORT_LENGTH] for id in Tombstones(ws.db).ids))


def without(ids: Iterable[str], line: dict[str, Any]) -> dict[str, Any]:
    return _Eraser(ids).line(line)


def erase(ws: Workspace, pieces: Sequence[str] = ()) -> None:
    """From every project's log in this home: memory is also given outside its own project.

    Another project may hold the same words in a record of its own, so there only ids count.
    """
    home, own = ws.project.home, given.folders(ws.project)
    tombstones = Tombstones(ws.db)
    thorough, by_id = _Eraser(tombstones.ids, tombstones, pieces), _Eraser(tombstones.ids)
    others = (os.path.join(home, name, given.FOLDER) for name in os.listdir(home))
    with _lock(ws):
        for folder in dict.fromkeys((*own, *others)):
            remove_unfinished(folder)
            for path in given.paths(folder):
                with suppress(FileNotFoundError):  # it has just expired
                    _rewrite(path, thorough if folder in own else by_id)


def _lock(ws: Workspace) -> AbstractContextManager[None]:
    """Two stores' purges rewrite the same files, and one would put back what the other took out."""
    return locked(os.path.join(ws.project.home, f"{given.FOLDER}.lock"), ws.db.wait)


def _rewrite(path: str, eraser: _Eraser) -> None:
    def cleaned(raw: str) -> str:
        try:
            line = dict(json.loads(raw))
        except (ValueError, TypeError):
            return ""  # a torn line, which nothing reads
        clean = eraser.line(line)
        return raw if clean is line else json.dumps(clean, separators=(",", ":")) + "\n"

    with open(path, encoding="utf-8", errors="replace") as log:
        lines, written = list(log), os.fstat(log.fileno()).st_mtime_ns
    if (clean := list(map(cleaned, lines))) != lines:
        write_atomically(path, "".join(clean))
        os.utime(path, ns=(written, written))  # which orders the sessions
