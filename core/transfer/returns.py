"""Rows that come back, as they do after a visit to another branch.

Withdrawing a record never revives what it ended. So a row that its source still has, and that
only a row which has since gone had replaced, is stored again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..model.records import Action, Event, Origin, Record, State, slot_of
from ..store import lookup, rows
from ..store.workspace import Workspace
from . import imported
from .corrections import REMOVED, RESTATED, UNLEARNED, last_decisions
from .identities import Arrival, lineage_of
from .imported import Imported


class Returns:
    """Reads the store and writes nothing. `had` is what the source held when it was last read."""

    def __init__(
        self,
        ws: Workspace,
        stored: Mapping[str, Imported],
        arrivals: Sequence[Arrival],
        had: Collection[str],
    ) -> None:
        #: Lineages that had replaced a row which now returns, and that the source no longer has.
        self.undone: set[str] = set()
        self._ws, self._stored, self._had = ws, stored, had
        self._heads = {lineage_of(id): id for id in stored}
        self._present = {one.lineage: one for one in arrivals}
        self._removed = set(map(lineage_of, removed(ws) & {*self._heads.values()}))

    def revive(self) -> None:
        """Make anew each unchanged row whose successors no longer claim its place."""
        unchanged = {
            one.id: one
            for one in self._present.values()
            if not one.is_new and all(action is Action.PIN for action, *_ in one.changes)
        }
        ended = imported.superseded(self._ws.db, self._ws.view, unchanged)
        states = lookup.states_at(self._ws, ended, None, None)
        known = {r.id: r for r in rows.revisions(self._ws.db, states).values()}
        for id in ended:
            if (enders := self._void_enders(unchanged[id], states, known)) is not None:
                unchanged[id].is_new = True
                self.undone.update(
                    lineage_of(each)
                    for each in enders
                    if self._has_left(lineage_of(each))
                    if all(heir in self._stored for heir in states[each].successors)
                )

    def _void_enders(
        self, one: Arrival, states: Mapping[str, State], known: Mapping[str, Record]
    ) -> list[str] | None:
        """The imports that ended `one`, or None if anything still has a right to its place."""
        reached, seen = [one.id], {one.id}
        for id in reached:
            for heir in set(states[id].successors) - seen:
                seen.add(heir)
                if heir not in self._stored:  # a person's decision stands
                    if id == one.id or known[heir].slot == known[one.id].slot:
                        return None
                elif self._claims(lineage_of(heir), known[id], known):
                    return None
                else:
                    reached.append(heir)
        return reached[1:]

    def _claims(self, lineage: str, ended: Record, known: Mapping[str, Record]) -> bool:
        """Whether the row, as its source now has it, replaces `ended`."""
        if self._has_left(lineage):
            return False
        if lineage == lineage_of(ended.id):
            return False  # it matters only what this row says of the one before it
        if (row := self._present.get(lineage)) and row.is_new:
            record = row.record
            named = {other.lineage for other in row.follows}
            slot = slot_of(record.key, record.triple, record.multi)
            return slot == ended.slot or lineage_of(ended.id) in named
        head = known.get(self._heads[lineage])
        return (
            not head
            or head.slot == ended.slot
            or lineage_of(ended.id) in map(lineage_of, head.supersedes)
        )

    def _has_left(self, lineage: str) -> bool:
        return lineage not in self._present and (lineage in self._had or lineage in self._removed)

    def outlived(self, *, mirrored: bool) -> Iterator[tuple[Arrival, list[str]]]:
        """For a new dated row, the later versions in its slot that are no longer in the source.

        It must name them, or their dates would make it history.
        """
        dated = {
            one: slot
            for one in self._present.values()
            if one.is_new and not one.undated and (mirrored or one.lineage in self._heads)
            if (slot := slot_of(one.record.key, one.record.triple, one.record.multi))
        }
        gone = self.undone | {each for each in self._removed if self._has_left(each)}
        gone.update(filter(self._has_left, self._had if mirrored else ()))
        wanted = gone | {one.lineage for one in dated}
        ids = [id for id in self._stored if lineage_of(id) in wanted] if dated else []
        by_slot = defaultdict(list)
        for record in rows.revisions(self._ws.db, ids).values():
            by_slot[record.slot].append(record)
        for one, slot in dated.items():
            later = (r.id for r in by_slot[slot] if r.valid_from > one.record.valid_from)
            yield one, [id for id in later if lineage_of(id) in gone or id.endswith(one.lineage)]


def removed(ws: Workspace) -> set[str]:
    """The ids that are withdrawn only because they left their source, or by an undo."""
    reasons = (REMOVED, UNLEARNED)
    ids = {e.target for e in rows.events_of(ws.db, Action.FORGET) if e.reason in reasons}
    return {id for id, event in last_decisions(ws, ids).items() if event.reason in reasons}


def verdicts(
    ws: Workspace, returning: Iterable[Arrival], stored: Mapping[str, Imported]
) -> Iterator[tuple[Arrival, Action, Origin, str]]:
    """What was decided about a row's words holds when the same words come back."""
    by_id = {one.said_before: one for one in returning if one.said_before}
    decided = last_decisions(ws, by_id)
    accepts = {e.target: e for e in rows.events_on(ws.db, by_id) if e.action is Action.ACCEPT}
    for entry in lookup.by_ids(ws, by_id):
        one, accept = by_id[entry.id], accepts.get(entry.id)
        if _was_refused(decided.get(entry.id)) or _was_rewritten(ws, entry.state, stored):
            yield one, Action.FORGET, Origin.IMPORT, f"{RESTATED} {entry.id}"
        elif one.changes:
            continue
        elif accept and accept.origin is not Origin.IMPORT:
            yield one, Action.ACCEPT, accept.origin, "it had been accepted"
        elif not one.record.proposed and (accept or not entry.record.proposed):
            yield one, Action.ACCEPT, Origin.IMPORT, "it had been in force"


def _was_refused(last: Event | None) -> bool:
    if last is None or last.action not in (Action.FORGET, Action.REJECT):
        return False
    return last.origin is not Origin.IMPORT or (last.reason or "").startswith(RESTATED)


def _was_rewritten(ws: Workspace, state: State, stored: Mapping[str, Imported]) -> bool:
    own = [id for id in state.successors if id not in stored]
    return any(lookup.heirs(id, lookup.states_at(ws, [id], None, None)) for id in own)
