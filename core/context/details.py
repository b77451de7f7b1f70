"""One record in full, as text."""

from __future__ import annotations

from core import times
from core.context.items import short
from core.context.quoting import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.entries import Detail, Entry

_LISTED = 10
_EXCERPT = 160


def described(detail: Detail) -> Iterator[str]:
    entry, record = detail.entry, detail.entry.record
    yield f"[{entry.id}] {record.kind}, {_standing(entry)}"
    yield "  " + as_data(record.text or "[purged]")
    who = record.provenance
    origin = [who.origin.value, who.author, who.host, who.source, who.branch and f"on {who.branch}"]
    fields = {
        "title": record.title,
        "next": record.next,
        "key": record.key,
        "fact": record.triple and " | ".join(record.triple.as_dict().values()),
        "tags": ", ".join(record.tags),
        "importance": record.importance,
        "anchors": ", ".join(one.place if one.stale else str(one) for one in entry.sightings),
        "stale": entry.stale,
        "valid": _interval(entry),
        "recorded": f"{times.day(record.recorded_at)} by {', '.join(filter(None, origin))}",
        "commit": who.commit and who.commit[:12],
        "superseded by": short(entry.state.successors),
        "disputed with": short(entry.state.rivals),
        "may repeat": short(entry.duplicates),
    }
    yield from (f"{name}: {as_data(str(value))}" for name, value in fields.items() if value)
    for event in detail.events[-_LISTED:]:
        reason = f": {as_data(event.reason)}" if event.reason else ""
        yield f"event: {times.day(event.at)} {event.action} by {event.origin}{reason}"
    if len(detail.history) > 1:
        yield f"history ({len(detail.history)} versions, oldest first):"
        yield from ("  " + version_line(each, _EXCERPT) for each in detail.history[-_LISTED:])


def version_line(entry: Entry, width: int | None = None) -> str:
    text = excerpt(entry.record.text or "[purged]", width)
    return f"[{entry.short_id}] {_interval(entry)}, {_standing(entry)}: {text}"


def excerpt(text: str, width: int | None) -> str:
    """The start of a text on one line, as data."""
    line = " ".join(text.split())
    return as_data(line if width is None or len(line) <= width else line[:width] + "…")


def _standing(entry: Entry) -> str:
    return ", ".join([entry.status.value, *entry.flags, *["shared"] * entry.record.shared])


def _interval(entry: Entry) -> str:
    start, end = entry.state.valid_from, entry.state.valid_to
    return f"from {times.day(start)}" if end is None else f"{times.day(start)} to {times.day(end)}"
