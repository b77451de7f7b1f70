"""One memory as an item of context, in each format."""

from __future__ import annotations

from core import times
from core.context.quoting import as_data
from core.ids import SHORT_LENGTH
from core.records import Kind, Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.entries import Entry

FORMATS = ("full", "compact", "squeeze")
CUT = " (cut; memory_get has the rest)"
#: These describe a moment, so a reader needs to know which.
_DATED_KINDS = (Kind.SESSION, Kind.EPISODE, Kind.HANDOFF, Kind.PROGRESS)


def item(entry: Entry, format: str = "compact", text: str | None = None) -> str:
    """`text` stands in for the record's own, as a search passage does."""
    record = entry.record
    text = text or record.text or "[purged]"
    if format == "squeeze" and not record.is_candidate:
        from core.context.squeeze import squeeze

        text = squeeze(text)
    if record.title and not text.startswith(record.title):
        text = f"{record.title}: {text}"
    if record.triple and record.triple.object.lower() not in text.lower():
        text += f" ({record.triple})"
    if record.next:
        text += f"\nNext: {record.next}"
    notes = "; ".join(_notes(entry, format))
    return as_data(f"- [{entry.short_id}] {label(entry)}{f' ({notes})' if notes else ''}: {text}")


def label(entry: Entry) -> str:
    """The kind, and the key that a later write would use to replace it."""
    record = entry.record
    if record.key and record.kind not in (Kind.HANDOFF, Kind.SESSION):
        return f"{record.kind} key={record.key}"
    return record.kind.value


def retirement(entry: Entry) -> str:
    """Names a record that has left, without saying its text again."""
    how = {
        Status.SUPERSEDED: f"superseded by {short(entry.state.successors)}",
        Status.ELSEWHERE: "not on this branch",
    }.get(entry.status, entry.status.value)
    return as_data(f"- [{entry.short_id}] {label(entry)}: {how}")


def short(ids: tuple[str, ...]) -> str:
    return ", ".join(id[:SHORT_LENGTH] for id in ids)


def _notes(entry: Entry, format: str) -> list[str]:
    record, state, notes = entry.record, entry.state, []
    if format == "full" or record.kind in _DATED_KINDS:
        notes.append(times.day(state.valid_from))
    if state.valid_to is not None:
        notes.append(f"until {times.day(state.valid_to)}")
    if entry.status is Status.PROPOSED:
        notes.append("unconfirmed")
    elif not entry.is_current:
        notes.append(entry.status.value)
    if state.rivals:
        who = " on ".join(filter(None, (record.provenance.author, record.provenance.branch)))
        notes.append(f"disputed with {short(state.rivals)}" + (f", by {who}" if who else ""))
    if entry.duplicates:
        notes.append(f"may repeat or contradict {short(entry.duplicates[:2])}")
    if entry.stale:
        notes.append(f"stale: {entry.stale}")
    if format == "full":
        notes.append(f"importance {record.importance}")
        notes += ["tags " + ", ".join(record.tags)] if record.tags else []
        notes += [f"cites {one.place}" for one in entry.sightings]
    elif not entry.stale:
        # A note need not say which code it is about, and the path in its text may be an old one.
        unsaid = [one.place for one in entry.sightings if one.moved or not one.anchor.inferred]
        notes += ["cites " + ", ".join(unsaid[:3])] if unsaid else []
    return notes
