"""One memory as text: an item of context in each format, or the record in full.

Only whole words from short lists go, so code, paths, identifiers, URLs, numbers and negations
are never altered. When it is unclear whether a line is prose, it is kept as it is.
"""

from __future__ import annotations

import re

from ..model import times
from ..model.ids import SHORT_LENGTH
from ..model.records import Kind, Status
from ..store.imported import GIT_SOURCE
from ..text.english import NEGATIONS
from ..text.quoting import as_data, excerpt
from ..text.sentences import without_next_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.entries import Detail, Entry


_VERBATIM = re.compile(
    r"(```.*?(?:```|\Z)|`[^`]*`|\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w))", re.S
)
_CODE = re.compile(r"^(?:\s|[$>#])|[={}|<>\\]|;\s*$|\w\(|&&|\s--?[a-z]")
_FILLER = re.compile(
    r"(?<!\S)(?:[Tt]he|[Pp]lease|[Bb]asically,?|[Aa]ctually,?|really|simply|very|quite"
    r"|[Ii]n order(?= to )|(?:[Pp]lease )?[Nn]ote that) (?=\S)"
    # "a" can be a name, as in "plan a or b", so it goes only between a link word and a noun.
    r"|(?:(?<=\bis )|(?<=\bas )|(?<=\bin )|(?<=\bon )|(?<=\bof )|(?<=\bfor )|(?<=\bwith ))"
    r"an? (?!few\b|little\b|and\b|then\b|but\b|not\b)(?=[a-z]{3})"
)
# "not very fast" and "not the cause" mean something else without their middle word.
_NEGATION = re.compile(rf"(?i)(?:\b(?:{'|'.join(sorted(NEGATIONS))}|nor|without)|n['’]t) $")


NAME_WIDTH = 70
FORMATS = ("full", "compact", "squeeze")
CUT = " (cut; memory_get has the rest)"
_READING = "a model's reading"
#: These describe a moment, so a reader needs to know which.
_DATED_KINDS = (Kind.SESSION, Kind.EPISODE, Kind.HANDOFF, Kind.PROGRESS)


def squeeze(text: str) -> str:
    parts = _VERBATIM.split(text)
    parts[::2] = [_squeezed(part, continues=index > 0) for index, part in enumerate(parts[::2])]
    return "".join(parts)


def _squeezed(prose: str, *, continues: bool) -> str:
    """`continues` says that the first line began before a quoted span."""
    return "\n".join(
        line
        if _CODE.search(line.lstrip() if continues and not number else line)
        else _FILLER.sub(_dropped, line)
        for number, line in enumerate(prose.split("\n"))
    )


def _dropped(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 9) : match.start()]
    return match[0] if _NEGATION.search(before) else ""


def item(entry: Entry, format: str = "compact", text: str | None = None) -> str:
    """`text` stands in for the record's own, as a search passage does."""
    record = entry.record
    text = text or record.text or "[purged]"
    if format == "squeeze" and not record.is_candidate:
        text = squeeze(text)
    if record.title and not text.startswith(record.title):
        text = f"{record.title}: {text}"
    if record.triple and record.triple.object.lower() not in text.lower():
        text += f" ({record.triple})"
    if record.next:
        text += f"\nNext: {without_next_label(record.next)}"
    text += "".join(f"\n{line}" for line in _objections(entry))
    notes = "; ".join(_notes(entry, format))
    return as_data(f"- [{entry.short_id}] {label(entry)}{f' ({notes})' if notes else ''}: {text}")


def quotation(entry: Entry) -> str:
    """A candidate, a lesson or a passage, under a heading that says which it is."""
    record = entry.record
    grade = " (unconfirmed)" if record.is_candidate and not record.is_lesson else ""
    grade = " (the agent)" if "reply" in record.tags else grade
    grade = "" if record.quote else grade
    grade = f" ({entry.scope_mark}; said by the user)" if entry.scope_mark else grade
    grade += f" ({entry.apart})" if entry.apart else ""
    return as_data(f"- [{entry.short_id}] {times.day(record.valid_from)}{grade}: {record.text}")


def mention(entry: Entry) -> str:
    """One line that names a record: its title, or else how it opens."""
    record = entry.record
    scope = f" ({mark})" if (mark := entry.scope_mark or entry.apart) else ""
    return as_data(f"- [{entry.short_id}] {label(entry)}{scope}: ") + excerpt(
        record.title or record.text, NAME_WIDTH
    )


def open_work(entry: Entry) -> str:
    record = entry.record
    what = record.text.replace("\n", "; ")
    if record.next:
        task = f"{excerpt(what, _EXCERPT // 2)}; " if record.kind is Kind.SESSION else ""
        what = f"{task}next, {without_next_label(record.next)}"
    branch = record.provenance.branch or "a detached worktree"
    where = f"{branch} ({times.day(entry.state.valid_from)})"
    return as_data(f"- [{entry.short_id}] {where}: ") + excerpt(what, 2 * _EXCERPT)


def _objections(entry: Entry) -> list[str]:
    return [
        f"Newer, and may replace this: the user said on {times.day(said.at)} "
        f"[{said.id[:SHORT_LENGTH]}]{f' ({_READING})' if said.is_reading else ''}: {said.text}"
        for said in entry.objections[-2:]
    ]


def label(entry: Entry) -> str:
    """The kind, and the key that a later write would use to replace it."""
    record = entry.record
    if record.provenance.source == GIT_SOURCE:
        return "history"
    if record.key and record.kind not in (Kind.HANDOFF, Kind.SESSION):
        return f"{record.kind} key={record.key}"
    return record.kind.value


def retirement(entry: Entry) -> str:
    """Names a record that has left, without saying its text again."""
    how = {
        Status.SUPERSEDED: f"superseded by {short(entry.state.successors)}",
        Status.ELSEWHERE: "not on this branch",
    }.get(entry.status, entry.status.value)
    if entry.scope_mark:
        how = f"{'removed' if entry.status is Status.ELSEWHERE else how} ({entry.scope_mark})"
    return as_data(f"- [{entry.short_id}] {label(entry)}: {how}")


def short(ids: tuple[str, ...]) -> str:
    return ", ".join(id[:SHORT_LENGTH] for id in ids)


def _notes(entry: Entry, format: str) -> list[str]:
    record, state = entry.record, entry.state
    notes = [mark for mark in (entry.scope_mark, entry.apart) if mark]
    if format == "full" or record.kind in _DATED_KINDS:
        notes.append(times.day(state.valid_from))
    if state.valid_to is not None:
        notes.append(f"until {times.day(state.valid_to)}")
    if entry.status is Status.PROPOSED:
        grade = "observed" if record.is_lesson else "unconfirmed"
        notes.append(f"{grade}, {_READING}" if record.quote else grade)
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
        "valid": _interval(entry),
        "recorded": f"{times.day(record.recorded_at)} by {', '.join(filter(None, origin))}",
        "commit": who.commit and who.commit[:12],
        "superseded by": short(entry.state.successors),
        "disputed with": short(entry.state.rivals),
        "may repeat": short(entry.duplicates),
    }
    yield from (f"{name}: {as_data(str(value))}" for name, value in fields.items() if value)
    yield from map(as_data, _objections(entry))
    for event in detail.events[-_LISTED:]:
        reason = f": {as_data(event.reason)}" if event.reason else ""
        yield f"event: {times.day(event.at)} {event.action} by {event.origin}{reason}"
    if len(detail.history) > 1:
        yield f"history ({len(detail.history)} versions, oldest first):"
        yield from ("  " + version_line(each, _EXCERPT) for each in detail.history[-_LISTED:])


def version_line(entry: Entry, width: int | None = None) -> str:
    text = excerpt(entry.record.text or "[purged]", width)
    return f"[{entry.short_id}] {_interval(entry)}, {_standing(entry)}: {text}"


def _standing(entry: Entry) -> str:
    reach = "shared" if entry.is_shared else entry.scope_mark
    return ", ".join(filter(None, [entry.status.value, *entry.flags, reach]))


def _interval(entry: Entry) -> str:
    start, end = entry.state.valid_from, entry.state.valid_to
    return f"from {times.day(start)}" if end is None else f"{times.day(start)} to {times.day(end)}"
