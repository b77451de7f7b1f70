"""Each slot's values over time, as they stand on either time axis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...model.entries import Entry
from ...model.limits import storable
from ...model.records import State, Status
from ...store import lookup, rows
from ...store.workspace import Workspace
from . import queries
from .paging import Page, Window
from .stores import in_each

LANES = 15
_VERSIONS = 12
_WIDTH = 120
_BETWEEN = " · "
_NEVER_HELD = (Status.PROPOSED, Status.REJECTED, Status.ELSEWHERE)


@dataclass(frozen=True)
class Span:
    """A stretch of time over which one value stood, however often it was restated."""

    id: str  #: of the version that decides its status
    value: str
    status: Status
    disputed: bool
    starts_at: int
    ends_at: int | None


@dataclass(frozen=True)
class Lane:
    id: str  #: of its latest version
    name: str
    spans: Sequence[Span]
    hidden: int  #: versions left out, the furthest from the asked time
    scope: str | None = None  #: unless it is the project's own


def timeline(
    ws: Workspace,
    name: str = "",
    as_of: int | None = None,
    known_at: int | None = None,
    page: int = 1,
) -> Page[Lane]:
    """The slots that have `name` in their name or in a value, the last written first.

    The project's come before those of personal and linked memory.
    """
    name = storable(name)
    window, words = Window(page, LANES), name.replace(_BETWEEN, " ")
    most = window.offset + window.limit
    found = in_each(ws, lambda s: (s, queries.slots(s.db, s.view, words, as_of, known_at, most)))
    heads = window.page([(store, *head) for store, its in found for head in its][window.offset :])
    moment = next(time for time in (as_of, known_at, ws.now()) if time is not None)
    lanes = []
    for store, id, slot in heads.results:
        states = lookup.states_at(store, [id], as_of, known_at)
        lanes.append(_lane(store, _members(store, id, slot, states), states, moment))
    return Page([lane for lane in lanes if lane], heads.number, heads.more)


def joined(versions: Iterable[Entry]) -> list[Span]:
    """Spans for versions given oldest first. Equal neighbours become one."""
    spans: list[Span] = []
    for entry in versions:
        record, state = entry.record, entry.state
        value = record.triple.object if record.triple else record.text or "[purged]"
        span = Span(
            entry.id, value, state.status, bool(state.rivals), state.valid_from, state.valid_to
        )
        if spans and _continues(spans[-1], span):
            before = spans.pop()
            decides = before if span.status is Status.SCHEDULED else span
            span = replace(decides, starts_at=before.starts_at, ends_at=span.ends_at)
        spans.append(span)
    return spans


def _continues(before: Span, span: Span) -> bool:
    held = (Status.CURRENT, Status.SUPERSEDED, Status.SCHEDULED)
    return (
        before.ends_at == span.starts_at
        and before.value.split() == span.value.split()
        and before.status in held
        and span.status in held
    )


def _members(ws: Workspace, head: str, slot: str, states: dict[str, State]) -> list[str]:
    """A named slot's versions, or the chain of records that led to an unnamed one."""
    if not slot.startswith("id:"):
        return rows.ids_in_slot(ws.db, slot)
    earlier: dict[str, list[str]] = {}
    for id, state in states.items():
        for successor in state.successors:
            earlier.setdefault(successor, []).append(id)
    # A version that is still to begin has ended nothing yet, but it names what it will end.
    to_begin = [head] if head in states and states[head].status is Status.SCHEDULED else []
    chain = [head, *(id for entry in lookup.by_ids(ws, to_begin) for id in entry.record.supersedes)]
    for id in chain:
        chain += earlier.pop(id, ())
    return chain


def _lane(ws: Workspace, ids: list[str], states: dict[str, State], moment: int) -> Lane | None:
    held = [
        id for id in dict.fromkeys(ids) if id in states and states[id].status not in _NEVER_HELD
    ]
    held.sort(key=lambda id: (states[id].valid_from, states[id].valid_to is None))
    begun = sum(states[id].valid_from <= moment for id in held)
    end = min(len(held), max(begun + _VERSIONS // 4, _VERSIONS))
    shown = lookup.by_ids(ws, held[max(end - _VERSIONS, 0) : end])
    if not shown:
        return None
    latest = shown[-1].record
    if triple := latest.triple:
        name = triple.subject + _BETWEEN + triple.relation
    else:
        name = latest.key or latest.title or latest.kind.value
    spans = joined(entry.replace(state=states[entry.id]) for entry in shown)
    brief = [replace(span, value=_opening(span.value)) for span in spans]
    return Lane(latest.id, _opening(name), brief, len(held) - len(shown), shown[-1].scope_mark)


def _opening(text: str) -> str:
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
