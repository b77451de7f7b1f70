"""One record as text for whoever asked to see it: in a row of a list, in a history, or in full."""

from collections.abc import Iterator

from ..model import times
from ..model.entries import Detail, Entry
from ..text.quoting import as_data, excerpt
from .items import objections, short

_LISTED = 10
_EXCERPT = 160


def described(detail: Detail) -> Iterator[str]:
    entry, record = detail.entry, detail.entry.record
    yield f"[{entry.id}] {record.kind}, {_standing(entry)}"
    yield "  " + as_data(record.text or "[purged]")
    who = record.provenance
    origin = [who.origin.value, who.author, who.host, who.source, who.branch and f"on {who.branch}"]
    fields = {
        "linked from": entry.link,
        "place": entry.apart,
        "title": record.title,
        "next": record.next,
        "key": record.key,
        "fact": record.triple and " | ".join(record.triple.as_dict().values()),
        "tags": ", ".join(record.tags),
        "importance": record.importance,
        "anchors": ", ".join(one.place if one.stale else str(one) for one in entry.sightings),
        "stale": entry.stale,
        "guards": ", ".join(map(str, entry.guards)),
        "valid": interval(entry),
        "recorded": f"{times.day(record.recorded_at)} by {', '.join(filter(None, origin))}",
        "commit": who.commit and who.commit[:12],
        "superseded by": short(entry.state.successors),
        "disputed with": short(entry.state.rivals),
        "may repeat": short(entry.duplicates),
    }
    yield from (f"{name}: {as_data(str(value))}" for name, value in fields.items() if value)
    yield from map(as_data, objections(entry))
    for event in detail.events[-_LISTED:]:
        reason = f": {as_data(event.reason)}" if event.reason else ""
        yield f"event: {times.day(event.at)} {event.action} by {event.origin}{reason}"
    if len(detail.history) > 1:
        yield f"history ({len(detail.history)} versions, oldest first):"
        yield from ("  " + version_line(each, _EXCERPT) for each in detail.history[-_LISTED:])


def version_line(entry: Entry, width: int | None = None) -> str:
    text = excerpt(entry.record.text or "[purged]", width)
    return f"[{entry.short_id}] {interval(entry)}, {_standing(entry)}: {text}"


def row(entry: Entry, text: str | None = None) -> str:
    """One line, with the kind in a column. `text` stands in for the record's own."""
    record, marked = entry.record, ", ".join(marks(entry))
    name = record.title or record.key
    parts = [
        f"{entry.short_id}  {times.day(entry.state.valid_from)}  {record.kind:<10}",
        f"({marked})" if marked else "",
        f"{name}:" if name else "",
        " ".join((text or record.text or "[purged]").split()),
    ]
    return " ".join(filter(None, parts))


def marks(entry: Entry) -> list[str]:
    """How it differs from a current, private memory of this project."""
    status = None if entry.is_current else entry.status.value
    audience = "shared" if entry.is_shared else entry.scope_mark
    return [mark for mark in (status, *entry.flags, audience) if mark]


def _standing(entry: Entry) -> str:
    return ", ".join(dict.fromkeys([entry.status.value, *marks(entry)]))


def interval(entry: Entry) -> str:
    start, end = entry.state.valid_from, entry.state.valid_to
    return f"from {times.day(start)}" if end is None else f"{times.day(start)} to {times.day(end)}"
