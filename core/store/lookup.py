"""Finding entries by id or key, now or at another time, and what has replaced them."""

from __future__ import annotations

from ..model import limits
from ..model.entries import Detail, Entry, Objection
from ..model.errors import BadInput, NotFound, quoted
from ..model.ids import ALPHABET, SHORT_LENGTH
from ..model.limits import NAME, storable
from ..model.records import AWAY, Action, Kind, Scope, Status, slot_of, value_of
from . import anchors, branches, duplicates, entries, guards, rows, sayings, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..model.records import Event, Record, State
    from .entries import Stored
    from .workspace import Workspace


_LIVE = ((Status.CURRENT,), (Status.SCHEDULED,), (Status.PROPOSED,))
#: The versions that a decision is about, where that is not the one in force.
_MEANT = {
    Action.ACCEPT: ((Status.PROPOSED,), (Status.CURRENT,), (Status.REJECTED,)),
    Action.REJECT: ((Status.PROPOSED,), (Status.REJECTED,)),
    Action.RESTORE: ((Status.FORGOTTEN, Status.EVICTED, Status.DONE), (Status.REJECTED,)),
}

#: A person and a model both read it.
_FINDING_IDS = 'Run "backstory list" to see ids, or use memory_search.'


def versions_of(ws: Workspace, key: str) -> list[Stored]:
    """Every version with this key, the latest last."""
    slot = slot_of(storable(key), None) if len(key) <= NAME else None
    order = "r.slot = ? ORDER BY s.valid_from, r.seq"
    return entries.select(ws.db, ws.view, order, [slot]) if slot else []


def meant(key: str, found: list[Stored], action: Action | None, *, reading: bool) -> str:
    """The id of the one in force, or else of the latest. A change never guesses between two."""
    # A version that was corrected before its day came never holds.
    found = [row for row in found if row[2].valid_to != row[2].valid_from] or found
    if action is Action.RESTORE:
        found = [row for row in found if row[2].valid_to is None] or found
    for statuses in (*(_MEANT.get(action, ()) if action else ()), *_LIVE):
        if ids := [record.id for _, record, state in found if state.status in statuses]:
            if len(ids) > 1 and statuses in _LIVE and not reading:
                raise BadInput(
                    f"The key {quoted(key)} has {len(ids)} {statuses[0]} versions "
                    f"({', '.join(id[:SHORT_LENGTH] for id in ids[:5])}). Name one by its id."
                )
            return ids[-1]
    here = [row for row in found if row[2].status not in (Status.ELSEWHERE, Status.REJECTED)]
    return (here or found)[-1][1].id


def full_id(
    ws: Workspace, prefix: str, action: Action | None = None, *, reading: bool = False
) -> str:
    """The one id that starts with `prefix`, which may be bracketed as in our output.

    Or it is a key, which beats any prefix shorter than those we print. A key means the version
    that `action` is about, and only for `reading` one side of a dispute.
    """
    wanted = prefix.strip().strip("[]#`").lower()
    if not wanted:
        raise BadInput(f"The id is empty. {_FINDING_IDS}")
    found = [] if wanted.strip(ALPHABET) else rows.ids_starting(ws.db, wanted, 2)
    is_plainly_an_id = found and len(wanted) >= SHORT_LENGTH
    if not is_plainly_an_id and (versions := versions_of(ws, prefix)):
        return meant(prefix, versions, action, reading=reading)
    if not found:
        raise NotFound(
            f"No memory starts with {quoted(prefix)} or has it as its key. {_FINDING_IDS}"
        )
    if len(found) > 1:
        raise BadInput(f"More than one memory starts with {quoted(prefix)}. Give more of the id.")
    return found[0]


def one(
    ws: Workspace, prefix: str, action: Action | None = None, *, reading: bool = False
) -> Entry:
    return by_ids(ws, [full_id(ws, prefix, action, reading=reading)])[0]


def by_ids(
    ws: Workspace, ids: Iterable[str], as_of: int | None = None, known_at: int | None = None
) -> list[Entry]:
    """Entries in the order asked. Ids that are not stored, or not yet known, are left out."""
    order = {id: position for position, id in enumerate(dict.fromkeys(ids))}
    stored = sorted(entries.by_ids(ws.db, ws.view, order), key=lambda row: order[row[1].id])
    if as_of is not None or known_at is not None:
        then = states_at(ws, order, as_of, known_at)
        stored = [(seq, record, then[record.id]) for seq, record, _ in stored if record.id in then]
    return to_entries(ws, stored)


def by_seqs(ws: Workspace, seqs: Iterable[int]) -> list[Entry]:
    """Entries in the order asked. A revision that this checkout does not use is left out."""
    order = {seq: position for position, seq in enumerate(dict.fromkeys(seqs))}
    stored = entries.by_seqs(ws.db, ws.view, order)
    return to_entries(ws, sorted(stored, key=lambda row: order[row[0]]))


def to_entries(ws: Workspace, stored: Iterable[entries.Stored]) -> list[Entry]:
    given = list(stored)
    if not given:
        return []
    ids = [record.id for _, record, _ in given]
    sightings, scope = {}, ws.project.scope
    if scope is Scope.PROJECT and anchors.any_cites(ws.db, ids):
        from . import freshness

        sightings = freshness.of_records(ws, given)
    alike = duplicates.partners(ws.db, ws.view, ids)
    short = rows.short_ids(ws.db, ids)
    guarded = guards.of(ws.db, ws.view, ids)
    captured = [record.id for _, record, _ in given if record.is_candidate]
    needed = sayings.needed(ws.db, captured) if captured else {}
    objections: dict[str, tuple[Objection, ...]] = {}
    current = (record.id for _, record, state in given if state.status is Status.CURRENT)
    for id, *said in sayings.against(ws.db, ws.view, current):
        objections[id] = (*objections.get(id, ()), Objection(*said))
    unmerged = branches.apart(ws, (record for _, record, _ in given))
    return [
        Entry(
            seq,
            record,
            state,
            short[record.id],
            sightings.get(record.id, ()),
            alike.get(record.id, ()) if state.status is Status.CURRENT else (),
            objections.get(record.id, ()),
            needed.get(record.id, 0),
            guarded.get(record.id, ()),
            scope,
            ws.project.root if scope is Scope.LINKED else None,
            "; ".join(filter(None, (_place(ws, record), unmerged.get(record.id)))) or None,
        )
        for seq, record, state in given
    ]


def _place(ws: Workspace, record: Record) -> str | None:
    """Within its own package, "this package" needs no name."""
    if record.kind is Kind.SESSION or ws.project.scope is not Scope.PROJECT:
        return None
    if record.provenance.is_away:
        return f"about another repository, {record.about.removeprefix(AWAY)}"
    about = record.about
    return f"in {about}/" if about and about != ws.project.package else None


def states_at(
    ws: Workspace, ids: Iterable[str], as_of: int | None, known_at: int | None
) -> dict[str, State]:
    """The states of these records and of all their relatives, on either time axis."""
    from ..model.resolver import Resolution, View
    from . import states

    found: dict[str, State] = {}
    view = ws.view
    for family in states.load(ws.db, ids):
        chosen, events, hidden = family.in_view(view)
        versions = [revision.version for revision in chosen.values()]
        found |= Resolution(versions, events, View(ws.now(), as_of, known_at, hidden)).states()
    return found


def heirs(id: str, states: dict[str, State]) -> list[str]:
    """The current records that stand in place of `id`, given `states_at`; itself if current."""
    reached = [id] if id in states else []
    known = set(reached)
    for each in reached:
        reached += (new := [other for other in states[each].successors if other not in known])
        known.update(new)
    return [each for each in reached if states[each].status is Status.CURRENT]


def newest(
    ws: Workspace,
    statuses: Iterable[Status],
    kinds: Iterable[Kind] = Kind,
    limit: int | None = None,
    offset: int = 0,
) -> list[Entry]:
    return to_entries(ws, entries.newest(ws.db, ws.view, statuses, list(kinds), limit, offset))


def saying(ws: Workspace, text: str) -> list[Entry]:
    """Every note with exactly this text, spacing aside, whatever its status."""
    return by_ids(ws, rows.ids_with_value(ws.db, value_of(text)))


def history(ws: Workspace, id: str) -> list[Entry]:
    """A record's slot and all that `supersedes` ties to it, oldest first."""
    from . import states

    relatives = states.load(ws.db, [id])[0].revisions
    found = by_ids(ws, (revision.version.id for revision in relatives))
    return sorted(found, key=lambda e: (e.state.valid_from, e.record.recorded_at, e.seq))


def events(ws: Workspace, ids: Iterable[str]) -> list[Event]:
    """The events of these records that apply in this checkout, oldest first."""
    from . import states

    wanted, view = set(ids), ws.view
    found = [e for family in states.load(ws.db, wanted) for e in family.in_view(view)[1]]
    return sorted((e for e in found if e.target in wanted), key=lambda e: (e.at, e.id))


def detail(ws: Workspace, prefix: str) -> Detail:
    entry = one(ws, prefix, reading=True)
    count, _last = usage.uses(ws.db, [entry.record.slot]).get(entry.record.slot, (0, 0))
    return Detail(entry, tuple(history(ws, entry.id)), tuple(events(ws, [entry.id])), count)


def fetch(prefixes: Sequence[str], find: Callable[[str], Detail]) -> tuple[list[Detail], list[str]]:
    """Details of the records asked for, and a message for each id that names none."""
    limits.few_enough("ids", prefixes)
    found, problems = [], []
    for prefix in dict.fromkeys(prefixes):
        try:
            found.append(find(prefix))
        except BadInput as error:
            problems.append(str(error))
    if not found:
        raise NotFound(problems[0] if problems else "No id was given. Name at least one.")
    return found, problems


def opposed_by(ws: Workspace, candidate: Entry) -> list[Entry]:
    """The current records that a live candidate seems to contradict."""
    ids = candidate.record.supersedes if candidate.status is Status.PROPOSED else ()
    return [entry for entry in by_ids(ws, ids) if entry.is_current] if ids else []
