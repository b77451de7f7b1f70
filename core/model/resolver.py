"""What is current: a pure function of records, events and a view, in any order.

One version *ends* another in two ways: it names it in `supersedes`, or it comes later in the
same slot and one of the two has seen the other. A version that has begun and that no begun
version ends is in force. Two versions in force in one slot never saw each other, which is a
dispute. Withdrawing a version takes it out of force. It still ends the ones before it, unless it
was withdrawn while it waited for its date.

An undated version starts now and never waits, even after a clock went back. A proposal ends nothing
until it is accepted, and starts then unless it was dated. A cycle of `supersedes` is ignored and
flagged.
"""

from __future__ import annotations

from itertools import combinations, product

from .records import Action, State, Status
from .value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import TypeVar

    from .records import Event, Record, Version

    V = TypeVar("V", bound=Version | Record)


_WITHDRAWALS = {
    Action.FORGET: Status.FORGOTTEN,
    Action.EVICT: Status.EVICTED,
    Action.DONE: Status.DONE,
}
_CALLING_OFF = (Action.FORGET, Action.EVICT, Action.PURGE)


class View(Value):
    """Where and when a question is asked."""

    now: int
    as_of: int | None = None  #: what was true then
    known_at: int | None = None  #: what we believed then; alone, it sets `as_of` too
    hidden: frozenset[str] = frozenset()  #: shared records that this checkout does not hold

    def knows(self, recorded_at: int) -> bool:
        return self.known_at is None or recorded_at <= self.known_at

    def has_begun(self, start: int, dated: bool) -> bool:
        if self.as_of is not None:
            return start <= self.as_of
        # An undated write was true when it was made, whatever its author's clock said.
        return not dated or start <= (self.now if self.known_at is None else self.known_at)


def families(versions: Iterable[V], events: Iterable[Event]) -> list[tuple[list[V], list[Event]]]:
    """Split into groups that cannot affect each other: no common slot and no link."""
    every, events = list(versions), list(events)
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (above := leaders.get(name, name)) != name:
            leaders[name] = leaders.get(above, above)
            name = leaders[name]
        return name

    ties = [(v.id, other) for v in every for other in (v.slot, *v.saw, *v.supersedes)]
    for id, other in ties + [(e.target, other) for e in events for other in seen_by(e)]:
        leaders[leader(id)] = leader(other)
    groups: dict[str, tuple[list[V], list[Event]]] = {}
    for version in every:
        groups.setdefault(leader(version.id), ([], []))[0].append(version)
    for event in events:
        if group := groups.get(leader(event.target)):
            group[1].append(event)
    return list(groups.values())


def seen_by(event: Event) -> Sequence[str]:
    """A proposal takes its place among the versions there are when it is accepted."""
    return event.data.get("saw", ()) if event.action is Action.ACCEPT and event.data else ()


class _VersionState:
    """One version with its own events applied."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.id = version.id
        self.start = version.valid_from
        self.accepted = not version.proposed
        self.withdrawn: Status | None = None
        self.purged = False
        self.called_off = False  #: withdrawn before its date, so it never begins
        self.links = [*version.saw, *version.supersedes]
        self.begun = False
        self.cyclic = False
        self.enders: list[_VersionState] = []
        self.rivals: set[str] = set()

    def apply(self, event: Event) -> None:
        if event.action in _CALLING_OFF and self.version.dated and event.at < self.start:
            self.called_off = True
        if event.action is Action.PURGE:
            self.purged = True
        elif event.action is Action.RESTORE:
            self.withdrawn, self.called_off = None, self.called_off and self.purged
        elif event.action is Action.ACCEPT and not self.accepted:
            self.accepted, self.withdrawn, self.called_off = True, None, False
            self.links += seen_by(event)
            if not self.version.dated:
                self.start = max(self.start, event.at)
        elif event.action in (Action.REJECT, Action.LAPSE) and not self.accepted:
            self.withdrawn = Status.REJECTED
        elif event.action in _WITHDRAWALS:
            self.withdrawn = _WITHDRAWALS[event.action]

    @property
    def ended(self) -> bool:
        return any(ender.begun for ender in self.enders)

    @property
    def status(self) -> Status:
        if self.purged:
            return Status.FORGOTTEN
        if self.withdrawn:
            return self.withdrawn
        if self.ended:
            return Status.SUPERSEDED
        if not self.accepted:
            return Status.PROPOSED
        return Status.CURRENT if self.begun else Status.SCHEDULED


class Resolution:
    """The resolver's work on one family of versions."""

    def __init__(self, versions: Iterable[Version], events: Iterable[Event], view: View) -> None:
        self._view = view
        self._all = {version.id: _VersionState(version) for version in versions}
        self._pins: dict[str, bool] = {}
        self._apply(events)
        self.ancestry = Ancestry({id: one.links for id, one in self._all.items()})

        # Ancestry runs through everything; only these may end or dispute another.
        self._active = [
            one
            for one in self._all.values()
            if one.accepted and not one.called_off and self._in_view(one)
        ]
        slots: dict[str, list[_VersionState]] = {}
        for one in self._active:
            one.begun = view.has_begun(one.start, one.version.dated)
            slots.setdefault(one.version.slot, []).append(one)
        superseders = self._follow_supersedes()
        for members in slots.values():
            if len(members) > 1:
                self._settle_slot(self._in_order(members))
        for group in superseders:
            self._dispute_superseders(group)

    def states(self) -> dict[str, State]:
        return {
            id: self._state(one)
            for id, one in self._all.items()
            if self._view.knows(one.version.recorded_at)
        }

    def _in_view(self, one: _VersionState) -> bool:
        return one.id not in self._view.hidden and self._view.knows(one.version.recorded_at)

    def _apply(self, events: Iterable[Event]) -> None:
        view, pins = self._view, []
        for event in sorted(events, key=lambda event: (event.at, event.id)):
            if event.target not in self._all or not view.knows(event.at):
                continue
            if event.action in (Action.PIN, Action.UNPIN):
                pins.append(event)
            elif event.action is not Action.DONE or view.has_begun(event.at, dated=False):
                self._all[event.target].apply(event)
        for event in pins:
            if (target := self._all[event.target]).accepted:
                self._pins[target.version.slot] = event.action is Action.PIN

    def _follow_supersedes(self) -> list[list[_VersionState]]:
        """End each named target, and return the begun superseders of each."""
        links = {one.id: one.version.supersedes for one in self._active if one.version.supersedes}
        chains = Ancestry(links)
        by_target: dict[str, list[_VersionState]] = {}
        for id, targets in links.items():
            one = self._all[id]
            for target in targets:
                if target in links and chains.saw(target, id):
                    one.cyclic = True
                    continue
                if target in self._all:
                    self._all[target].enders.append(one)
                if one.begun:
                    by_target.setdefault(target, []).append(one)
        return list(by_target.values())

    def _in_order(self, members: list[_VersionState]) -> list[_VersionState]:
        """By start; ties go to the one that saw the other, then to recorded_at, then id."""
        ties: dict[int, list[str]] = {}
        for one in sorted(members, key=lambda m: (m.version.recorded_at, m.id), reverse=True):
            ties.setdefault(one.start, []).append(one.id)
        return [
            self._all[id]
            for start in sorted(ties)
            for id in reversed(self.ancestry.seers_first(ties[start]))
        ]

    def _settle_slot(self, ordered: list[_VersionState]) -> None:
        # Naming a later version in `supersedes` must not leave both of them ended.
        named = {(ender.id, one.id) for one in ordered for ender in one.enders}
        for position, one in enumerate(ordered):
            for index in range(position + 1, len(ordered)):
                later = ordered[index]
                if self.ancestry.related(one.id, later.id) and (one.id, later.id) not in named:
                    one.enders.append(later)
                    if later.begun:
                        break
        latest_saying: dict[str, _VersionState] = {}
        for one in reversed(ordered):
            if one.begun and not one.ended:
                agreeing = latest_saying.setdefault(one.version.value, one)
                if agreeing is not one:
                    one.enders.append(agreeing)
        in_force = {one.id for one in latest_saying.values() if one.status is Status.CURRENT}
        for id in in_force:
            self._all[id].rivals |= in_force - {id}

    def _dispute_superseders(self, superseders: list[_VersionState]) -> None:
        """Rival replacements of one record stay in dispute through their later versions."""
        for first, second in combinations(superseders, 2):
            if self.ancestry.related(first.id, second.id):
                continue
            for one, other in product(_heirs(first), _heirs(second)):
                differ = one.version.value != other.version.value
                if differ and not self.ancestry.related(one.id, other.id):
                    one.rivals.add(other.id)
                    other.rivals.add(one.id)

    def _state(self, one: _VersionState) -> State:
        if one.id in self._view.hidden and not one.purged:
            return State(Status.ELSEWHERE, one.start)
        return State(
            one.status,
            one.start,
            min((max(one.start, ender.start) for ender in one.enders), default=None),
            one.accepted and self._pins.get(one.version.slot, False),
            tuple(sorted({ender.id for ender in one.enders if ender.begun})),
            tuple(sorted(one.rivals)),
            one.cyclic,
        )


def _heirs(start: _VersionState) -> list[_VersionState]:
    """The current versions that stand in place of this one, or itself."""
    reached, queue = {start.id}, [start]
    for one in queue:
        for ender in one.enders:
            if ender.begun and ender.id not in reached:
                reached.add(ender.id)
                queue.append(ender)
    return [one for one in queue if one.status is Status.CURRENT]


class Ancestry:
    """The transitive closure of links between ids. People edit files, so cycles are allowed."""

    def __init__(self, links: Mapping[str, Sequence[str]]) -> None:
        self._bit = {id: 1 << position for position, id in enumerate(links)}
        self._seen: dict[str, int] = {}
        for cycle in _cycles_from_the_roots(links):
            seen = 0
            for id in cycle:
                for parent in links[id]:
                    seen |= self._bit.get(parent, 0) | self._seen.get(parent, 0)
            self._seen.update(dict.fromkeys(cycle, seen))

    def saw(self, id: str, other: str) -> bool:
        return bool(self._seen[id] & self._bit[other])

    def related(self, id: str, other: str) -> bool:
        return self.saw(id, other) or self.saw(other, id)

    def cover(self, ids: Iterable[str]) -> list[str]:
        """Those of `ids` that no earlier one has seen: naming them names all the rest."""
        chosen, covered = [], 0
        for id in ids:
            if not covered & self._bit[id]:
                chosen.append(id)
                covered |= self._seen[id]
        return chosen

    def seers_first(self, ids: Sequence[str]) -> list[str]:
        """Repeatedly take the first of `ids` that none of the others left has seen."""
        left = list(ids)
        # `seen_from[n]` is all that `left[n:]` has seen, so the usual case takes one pass.
        seen_from = [0] * (len(left) + 1)
        for position in reversed(range(len(left))):
            seen_from[position] = seen_from[position + 1] | self._seen[left[position]]
        if not any(self._bit[id] & seen_from[n + 1] for n, id in enumerate(left)):
            return left
        ordered = []
        while left:
            seen = 0
            for id in left:
                seen |= self._seen[id]
            ordered.append(next((id for id in left if not seen & self._bit[id]), left[0]))
            left.remove(ordered[-1])
        return ordered


def _cycles_from_the_roots(links: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Tarjan's strongly connected components, each after all it links to, with no recursion."""
    lowest: dict[str, int] = {}
    open_ids: list[str] = []
    closed = len(links)
    for root in links:
        if root in lowest:
            continue
        lowest[root] = 0
        open_ids.append(root)
        path = [(root, 0, iter(links[root]))]
        while path:
            id, depth, parents = path[-1]
            parent = next((p for p in parents if p in links and p not in lowest), None)
            if parent is not None:
                lowest[parent] = len(open_ids)
                path.append((parent, len(open_ids), iter(links[parent])))
                open_ids.append(parent)
                continue
            path.pop()
            lowest[id] = min([depth, *(lowest[p] for p in links[id] if p in links)])
            if lowest[id] == depth:
                cycle = open_ids[depth:]
                del open_ids[depth:]
                lowest.update(dict.fromkeys(cycle, closed))
                yield cycle
