"""The state of records' anchors in this checkout. On the hook path.

An answer is cached with the stamps of the files that it rests on, so the usual cost is one
`stat` for each cited file. The parser loads only for a file whose content has changed.
"""

from __future__ import annotations

import time

from ..model.entries import Condition, Sighting
from ..model.records import Status
from ..project import paths
from . import anchors, entries
from .anchors import Seen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..model.records import Anchor, Record, State
    from .rechecking import Examiner
    from .workspace import Workspace


BEHIND = 'Some anchors were not checked against the code in time. Run "backstory sync".'

#: Whether the code of any other record has changed no longer matters.
CHECKED = (Status.CURRENT, Status.PROPOSED, Status.SCHEDULED)

#: How long a hook trusts that code which is gone has not turned up in another folder.
_HOOK_TRUST_NS = 600 * 10**9
_LONGEST_HOOK_SLICE = 1.0


def of_records(
    ws: Workspace, stored_rows: Iterable[tuple[int, Record, State]], *, thorough: bool = False
) -> dict[str, tuple[Sighting, ...]]:
    """The sightings of each of these records that cites code, by id."""
    rows = list(stored_rows)
    cited = anchors_of(ws, (record for _, record, _ in rows))
    over = {record.id for _, record, state in rows if state.status not in CHECKED}
    live = {id: its_anchors for id, its_anchors in cited.items() if id not in over}
    unchecked = {id: tuple(map(Sighting.unchecked, cited[id])) for id in over.intersection(cited)}
    return sightings(ws, live, thorough=thorough) | unchecked


def anchors_of(ws: Workspace, records: Iterable[Record]) -> dict[str, tuple[Anchor, ...]]:
    """What each record cites today, by id. Records that cite nothing are left out."""
    own = {record.id: record.anchors for record in records}
    cited = own | anchors.confirmed(ws.db, ws.view, own) if own else own
    return {id: its_anchors for id, its_anchors in cited.items() if its_anchors}


def sightings(
    ws: Workspace,
    cited: Mapping[str, Sequence[Anchor]],
    *,
    try_files: Sequence[str] = (),
    thorough: bool = False,
) -> dict[str, tuple[Sighting, ...]]:
    """What became of each record's anchors.

    Code that was gone is looked for in `try_files`, or if `thorough` in every file.
    """
    if not cited:
        return {}
    check = _Check(ws, cited, try_files, thorough)
    found = {id: tuple(check.one(id, anchor) for anchor in each) for id, each in cited.items()}
    check.save()
    if any(one.behind for each in found.values() for one in each) and BEHIND not in ws.warnings:
        ws.warnings.append(BEHIND)
    return found


def in_changed_files(ws: Workspace, most_files: int | None = None) -> list[str]:
    """Ids of the records whose code was last seen in a file that has since been written."""
    root = ws.project.root
    checkout = paths.checkout_key(root)
    known = anchors.stamps(ws.db, checkout)
    changed = [path for path, was in known if paths.stamp(root, path) != was]
    return anchors.seen_in(ws.db, checkout, changed[:most_files]) if changed else []


def stale_seqs(ws: Workspace, *, thorough: bool = False) -> list[int]:
    """If `thorough`, every record is checked, and code that is gone is sought in every file."""
    if thorough:
        ids = {id for _, id in anchors.cited_after(ws.db, 0)}
    else:
        in_doubt = anchors.in_doubt(ws.db, paths.checkout_key(ws.project.root), ws.view)
        ids = {*in_doubt, *in_changed_files(ws)}
    found = of_records(ws, entries.by_ids(ws.db, ws.view, ids), thorough=thorough)
    flagged = [id for id, sightings in found.items() if any(one.stale for one in sightings)]
    return anchors.foremost(ws.db, ws.view, flagged, len(flagged))


def lag(ws: Workspace) -> list[str]:
    """A notice, if time ran out before every anchor shown so far had been checked."""
    return [BEHIND] if BEHIND in ws.warnings else []


class _Check:
    def __init__(
        self, ws: Workspace, ids: Iterable[str], try_files: Sequence[str], thorough: bool
    ) -> None:
        self._ws, self._root = ws, ws.project.root
        self._try_files, self._thorough = try_files, thorough
        self._checkout = paths.checkout_key(self._root)
        self._known = anchors.seen(ws.db, self._checkout, ids)
        self._outdated = set(self._known)
        self._learned: list[Seen] = []
        self._stamps: dict[str, str] = {}
        self._examiner: Examiner | None = None

    def one(self, id: str, anchor: Anchor) -> Sighting:
        key = paths.checksum(f"{anchor}\0{anchor.fingerprint}".encode("utf-8", "replace"))
        self._outdated.discard((id, key))
        row = self._known.get((id, key))
        last = intact = None
        if row:
            last = Sighting(anchor, Condition(row.condition), row.path, row.symbol, row.line)
            intact = row if self._is_intact(row, last) else None
            if intact and not self._is_worth_searching(row, last):
                return last
        try:
            found, seen = self._examine(anchor, last, intact)
        except TimeoutError:
            return (last or Sighting.unchecked(anchor)).replace(behind=True)
        if seen is not row:
            self._learned.append(seen.replace(id=id, checkout=self._checkout, anchor=key))
        return found

    def save(self) -> None:
        if self._learned or self._outdated:
            learned = [seen.as_dict() for seen in self._learned]
            self._ws.note(anchors.update, self._checkout, sorted(self._outdated), learned)

    def _is_intact(self, row: Seen, last: Sighting) -> bool:
        """Whether the file that the answer rests on still holds the same bytes."""
        if last.condition is not Condition.GONE and row.surroundings != anchors.surroundings(
            self._root, last
        ):
            return False
        if row.path not in self._stamps:
            self._stamps[row.path] = paths.stamp(self._root, row.path)
        stamp = self._stamps[row.path]
        if stamp == row.stamp:
            return True
        trusted = paths.settled(stamp)
        content = None if row.content is None else paths.read_bytes(self._root, row.path)
        if content is None or paths.checksum(content) != row.content:
            return False
        if trusted != row.stamp:
            self._learned.append(row.replace(stamp=trusted))
        return True

    def _is_worth_searching(self, row: Seen, last: Sighting) -> bool:
        """Code that is gone can turn up in any file, with no change to the one that it left."""
        if last.condition is not Condition.GONE:
            return False
        if self._try_files:
            stamps = (paths.stamp(self._root, path) for path in self._try_files)
            return max(map(paths.changed_at, stamps)) >= row.searched_at - paths.LONGEST_TICK_NS
        if self._thorough or row.surroundings != anchors.surroundings(self._root, last):
            return True
        now = time.time_ns()
        in_hook = self._ws.time_left() is not None
        return now >= row.rest_until + (_HOOK_TRUST_NS if in_hook else 0)

    def _examine(
        self, anchor: Anchor, last: Sighting | None, row: Seen | None
    ) -> tuple[Sighting, Seen]:
        if self._examiner is None:
            left = self._ws.time_left()
            if left is not None and left < 0.2:
                raise TimeoutError
            from .rechecking import Examiner

            deadline = (
                None if left is None else time.monotonic() + min(left / 2, _LONGEST_HOOK_SLICE)
            )
            self._examiner = Examiner(self._root, deadline, self._try_files, self._thorough)
        return self._examiner.examine(anchor, last, row)
