"""Examining an anchor whose cached state no longer holds, and noting what the answer rests on."""

from __future__ import annotations

import time
from collections.abc import Sequence

from ..code.anchors import tracing
from ..code.anchors.working_tree import WorkingTree
from ..model.entries import Condition, Sighting
from ..model.records import Anchor
from ..project import paths
from .anchors import Seen, surroundings


class Examiner:
    def __init__(
        self, root: str, deadline: float | None, try_files: Sequence[str], thorough: bool
    ) -> None:
        self._tree = WorkingTree(root, deadline)
        self._try_files, self._thorough = try_files, thorough
        self._started = time.time_ns()

    def examine(
        self, anchor: Anchor, last: Sighting | None, intact: Seen | None
    ) -> tuple[Sighting, Seen]:
        """The anchor's state and the row to cache, which is `intact` if there is nothing new.

        `intact` is the row of code that was gone, when its last file has not changed since.
        """
        tree = self._tree
        if found := tracing.look_in_place(tree, anchor, last):
            return found, self._row(found, self._started)
        if intact and self._try_files:
            found = tracing.look_elsewhere(tree, anchor, last, self._try_files)
            return found, intact if found == last else self._row(found, 0)
        since = intact.searched_at - paths.LONGEST_TICK_NS if intact and not self._thorough else 0
        try:
            candidates = tracing.likely_files(
                tree, anchor.path, changed_since=since, everywhere=self._thorough
            )
            found = tracing.look_elsewhere(tree, anchor, last, candidates)
        except TimeoutError:
            # It has left its place, which is worth saying. A command will finish the search.
            gone = tracing.gone(anchor, last)
            return gone.replace(behind=True), self._row(gone, 0)
        row = self._row(found, self._started)
        nothing_new = intact and found == last and row.surroundings == intact.surroundings
        if intact and nothing_new and not (candidates or tree.rest or tree.is_hurried):
            return found, intact
        return found, row

    def _row(self, found: Sighting, searched_at: int) -> Seen:
        tree = self._tree
        file = tree.already_read(found.path)
        is_gone = found.condition is Condition.GONE
        return Seen(
            id="",
            checkout=0,
            anchor=0,
            condition=found.condition.value,
            path=found.path,
            symbol=found.symbol,
            line=found.line,
            stamp=tree.stamp(found.path),
            content=paths.checksum(file.raw) if file else None,
            surroundings=surroundings(tree.root, found),
            searched_at=searched_at if is_gone else 0,
            rest_until=self._started + int(tree.rest * 1e9) if is_gone else 0,
        )
