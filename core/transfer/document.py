"""Memory as one Markdown document, for reading."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..model import times
from ..model.entries import Entry
from ..model.records import SESSION_KINDS, Kind, Status
from ..store import lookup
from ..store.workspace import Workspace
from ..text.quoting import printable

_HEADINGS = {Kind.PROGRESS: "Progress", Kind.TODO: "To do", Kind.SESSION: "Session notes"}
_HEADING_WIDTH = 70


def lines(ws: Workspace, *, include_all: bool = False) -> Iterator[str]:
    """What is current, by kind. `include_all` adds history, proposals and session state."""
    yield f"# Memory of {_inline(ws.project.name)}"
    statuses = list(Status) if include_all else [Status.CURRENT]
    kinds = [kind for kind in Kind if include_all or kind not in SESSION_KINDS]
    count = 0
    for kind in kinds:
        entries = [e for e in reversed(lookup.newest(ws, statuses, [kind])) if not e.purged]
        count += len(entries)
        if entries:
            yield from ("", f"## {_HEADINGS.get(kind, kind.capitalize() + 's')}")
        for entry in sorted(entries, key=lambda entry: not entry.is_current):
            yield from ("", f"### {_heading(entry)}", "", _facts(entry), "")
            yield from _quote(entry)
    if not count:
        yield from ("", "Nothing is remembered yet.")


def _heading(entry: Entry) -> str:
    record = entry.record
    name = record.title or record.key or record.text.strip().partition("\n")[0]
    return _inline(name if len(name) <= _HEADING_WIDTH else name[:_HEADING_WIDTH] + "…")


def _facts(entry: Entry) -> str:
    record, state = entry.record, entry.state
    start = times.day(state.valid_from)
    origin = record.provenance.source or record.provenance.author
    parts = [
        f"since {start}" if state.valid_to is None else f"{start} to {times.day(state.valid_to)}",
        *([] if entry.is_current else [entry.status.value]),
        *(flag.replace("_", " ") for flag in entry.flags),
        f"from {origin}" if origin else "",
        f"tags: {', '.join(record.tags)}" if record.tags else "",
        f"cites {', '.join(map(str, record.anchors))}" if record.anchors else "",
        f"guards {', '.join(guard.pattern for guard in entry.guards)}" if entry.guards else "",
    ]
    return " · ".join([f"`{entry.short_id}`", *map(_inline, filter(None, parts))])


def _quote(entry: Entry) -> Iterator[str]:
    """A block quote, so that a heading or an open fence in the text stays inside its record."""
    record = entry.record
    text = printable(f"{record.text}\n\nNext: {record.next}" if record.next else record.text)
    lines = text.split("\n")
    if re.search(r"<[a-zA-Z/!?]|!\[", text):  # a viewer would run the HTML or fetch the image
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        lines = [fence, *lines, fence]
    return (f"> {line}".rstrip() for line in lines)


def _inline(text: str) -> str:
    return re.sub(r"[\\`*\[\]<#]|(?<!\w)_", r"\\\g<0>", " ".join(printable(text).split()))
