"""One record as an item of a model's context."""

from __future__ import annotations

from ..model import times
from ..model.ids import SHORT_LENGTH
from ..model.records import GIT_SOURCE, Kind, Status
from ..text.quoting import as_data, excerpt
from ..text.sentences import without_next_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.entries import Entry


NAME_WIDTH = 70
_EXCERPT = 160
FORMATS = ("full", "compact", "squeeze")
CUT = " (cut; memory_get has the rest)"
_READING = "a model's reading"
#: These describe a moment, so a reader needs to know which.
_DATED_KINDS = (Kind.SESSION, Kind.EPISODE, Kind.HANDOFF, Kind.PROGRESS)


def item(entry: Entry, format: str = "compact", text: str | None = None) -> str:
    """`text` stands in for the record's own, as a search passage does."""
    record = entry.record
    text = text or record.text or "[purged]"
    if format == "squeeze" and not record.is_candidate:
        from .squeezing import squeeze

        text = squeeze(text)
    if record.title and not text.startswith(record.title):
        text = f"{record.title}: {text}"
    if record.triple and record.triple.object.lower() not in text.lower():
        text += f" ({record.triple})"
    if record.next:
        text += f"\nNext: {without_next_label(record.next)}"
    text += "".join(f"\n{line}" for line in objections(entry))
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


def objections(entry: Entry) -> list[str]:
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
