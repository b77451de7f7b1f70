"""Where the store must change although no row's words have: copies, statuses and misreadings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..model.entries import Entry
from ..model.records import Action, Event, Origin, Record, Status
from ..store import lookup, rows
from ..store.workspace import Workspace
from .identities import Arrival, lineage_named, lineage_of
from .imported import Imported
from .rows import Skip, is_instruction_file

#: Opens the reason for withdrawing a row that was stored again, as its last version had been.
RESTATED = "a copy of"
#: Reasons for withdrawing that are no verdict on a row, so that it comes back when it is met again.
REMOVED, UNLEARNED = "it was removed from its source", "what was learned was undone"
_A_COPY = "another instruction file says the same"
_NOT_IN_FORCE = "its source does not say that it is accepted"
_READ_ANEW = "it was read again, as facts"
_DECIDING = (Action.ACCEPT, Action.REJECT, Action.FORGET, Action.DONE, Action.RESTORE)

#: The sections of instruction files that one import has met so far, each with its file.
Said = dict[tuple[str | None, str], str | None]


class Corrections:
    """Reads the store and writes nothing. `heads` is the latest stored version of each lineage."""

    def __init__(self, ws: Workspace, heads: Mapping[str, Imported], said: Said) -> None:
        self.withdrawn: dict[str, str] = {}  #: ids to forget, each with the reason
        self.skips: list[Skip] = []
        self._ws = ws
        self._heads = heads
        self._said = said

    def absorb(self, arrivals: Sequence[Arrival]) -> None:
        """Withdraw stored prose that was made of nothing but lines which are now facts."""
        present = {one.lineage for one in arrivals}
        targets = defaultdict(list)
        for one in arrivals:
            if one.absorbs and one.record.triple and one.lineage not in self._heads:
                lineage = lineage_named(one.record.provenance.source, one.absorbs)
                if lineage in self._heads and lineage not in present:
                    targets[self._heads[lineage].id].append(one.record.triple.object)
        for entry in lookup.by_ids(self._ws, targets):
            lines = [line for line in entry.record.text.split("\n") if line and line[0] != "#"]
            if entry.is_current and all(
                any(t in line for t in targets[entry.id]) for line in lines
            ):
                self.withdrawn[entry.id] = _READ_ANEW

    def without_copies(self, arrivals: list[Arrival]) -> list[Arrival]:
        """A section that several instruction files have belongs to the one that came first."""
        if not any(is_instruction_file(one.record.provenance.source) for one in arrivals):
            return arrivals
        ids = [head.id for head in self._heads.values() if is_instruction_file(head.source)]
        stored = {entry.id: entry for entry in lookup.by_ids(self._ws, ids)}
        events = rows.events_on(self._ws.db, ids)
        copies = {e.target for e in events if e.reason in (_A_COPY, REMOVED, UNLEARNED)}
        holders = defaultdict(list)
        for entry in sorted(stored.values(), key=lambda entry: entry.seq):
            if entry.is_current or entry.id not in copies:
                holders[_wording(entry.record)].append(entry)
        kept = []
        for one in arrivals:
            head = self._heads.get(one.lineage)
            own = stored.get(head.id) if head else None
            if first := self._first_to_say(one, own, holders[_wording(one.record)]):
                self.skips.append(Skip(one.where, f"the same as in {first}", fault=False))
                continue
            # The file that it yielded to has changed since.
            one.is_new |= bool(own and own.id in copies and not own.is_current)
            self._said.setdefault(_wording(one.record), one.record.provenance.source)
            kept.append(one)
        return kept

    def _first_to_say(self, one: Arrival, own: Entry | None, holders: list[Entry]) -> str | None:
        """The other file that `one` yields to. What is stored of `one` is then withdrawn."""
        source = one.record.provenance.source
        if not is_instruction_file(source):
            return None
        others = [entry for entry in holders if entry.record.provenance.source != source]
        if own is None or not own.is_current:
            first = others[0].record.provenance.source if others else None
            first = first or self._said.get(_wording(one.record))
            return first if first != source else None
        # Somebody who forgot two of three copies by hand wants to keep the third.
        keeper = next((e for e in others if e.is_current and (one.is_new or e.seq < own.seq)), None)
        if keeper is None:
            return None
        self.withdrawn[own.id] = _A_COPY
        return keeper.record.provenance.source

    def bring_back(self, arrivals: Sequence[Arrival]) -> None:
        """Make anew what was withdrawn only by an undo, or by its source, which took that back."""
        stored = {one.id: one for one in arrivals if not one.is_new}
        for id, event in last_decisions(self._ws, stored).items():
            one = stored[id]
            was_closed = event.action is Action.DONE and event.origin is Origin.IMPORT
            reopened = was_closed and not (one.changes or one.standing)
            one.is_new = reopened or event.reason in (REMOVED, UNLEARNED)

    def follow_standing(self, arrivals: Sequence[Arrival]) -> None:
        """Make anew what imports left in another standing than its source now gives it.

        What a person has decided here stands.
        """
        known = {o.lineage: o for o in arrivals if o.standing and o.lineage in self._heads}
        ids = [self._heads[lineage].id for lineage in known]
        events = defaultdict(list)
        for event in rows.events_on(self._ws.db, ids):
            events[event.target].append(event)
        left, demoted = {}, []
        for lineage, one in known.items():
            head = self._heads[lineage]
            was = left[lineage] = _left_by_imports(head, events[head.id])
            if one.standing is Status.CURRENT:
                one.is_new |= was is Status.DONE
            elif one.standing is Status.PROPOSED:
                one.is_new |= was not in (None, Status.PROPOSED)
            if one.record.proposed and was is Status.CURRENT:
                self.withdrawn[head.id] = _NOT_IN_FORCE
                demoted.append(head.id)
        # Withdrawing a record never brings back what it ended.
        for record in rows.revisions(self._ws.db, demoted).values():
            for lineage in known.keys() & map(lineage_of, record.supersedes):
                is_misplaced = known[lineage].standing is left[lineage] is Status.CURRENT
                known[lineage].is_new |= is_misplaced and known[lineage].id in record.supersedes


def last_decisions(ws: Workspace, ids: Iterable[str]) -> dict[str, Event]:
    return {e.target: e for e in rows.events_on(ws.db, ids) if e.action in _DECIDING}


def _wording(record: Record) -> tuple[str | None, str]:
    """A file's own name as a title, as in "# CLAUDE.md", is no part of what it says."""
    return None if is_instruction_file(record.title) else record.title, record.text


def _left_by_imports(head: Imported, events: list[Event]) -> Status | None:
    """DONE for any withdrawal of what was accepted, and None if a person has had a say."""
    status = Status.PROPOSED if head.proposed else Status.CURRENT
    for event in sorted(events, key=lambda event: (event.at, event.id)):
        if event.action not in _DECIDING:
            continue
        if event.origin is not Origin.IMPORT or (event.reason or "").startswith(RESTATED):
            return None
        outcomes = {Action.ACCEPT: Status.CURRENT, Action.REJECT: Status.REJECTED}
        status = outcomes.get(event.action, Status.DONE)
    return status
