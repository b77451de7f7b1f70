"""What a set of files amounts to: the rules that concern more than one file."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..model.errors import quoted
from ..model.ids import SHORT_LENGTH, is_id
from ..store.shared import Reading
from .contents import Content


@dataclass(frozen=True)
class Selection:
    records: dict[str, Reading]  #: the file that stands for each id
    events: dict[str, str]  #: the target of each event that applies
    problems: dict[str, str]  #: causes, by stamp


def select(readings: Mapping[str, Reading], purged: Collection[str]) -> Selection:
    """Choose among readings, given by path, in a way that no order of arrival affects."""

    def precedence(path: str) -> tuple[bool, bool, str]:
        reading = readings[path]
        named_for_it = f"-{(reading.id or '')[:SHORT_LENGTH]}.md"
        return not reading.event, not path.endswith(named_for_it), path

    records: dict[str, Reading] = {}
    problems = {each.stamp: each.problem for each in readings.values() if each.problem}
    for reading in (readings[path] for path in sorted(readings, key=precedence)):
        if reading.id is None:
            continue
        chosen = records.setdefault(reading.id, reading)
        if reading.event:
            continue
        if reading.id in purged:
            problems[reading.stamp] = (
                "its text, or one much like it, has been purged, so it is not used; "
                f'run "backstory forget --purge {reading.id[:SHORT_LENGTH]}" again, and remove '
                "the file if it stays, or rename it if it is meant"
            )
        elif chosen.revision != reading.revision:
            problems[reading.stamp] = (
                f"skipped: another file has its id, {reading.id}; "
                'remove the "id" line to make it a memory of its own'
            )
    # Without its target's file, an event would act only in clones that once had that file.
    events = {
        each.event: each.target
        for each in readings.values()
        if each.event and each.target and each.target in records
    }
    return Selection(records, events, problems)


def with_whole_links(content: Content, ids: Mapping[str, str]) -> tuple[Content, str | None]:
    """Spell out short links, given each file's id by path. Also says if one leads nowhere."""
    lost: list[str] = []

    def whole(*links: str) -> tuple[str, ...]:
        found = {link: _named(link, ids) for link in links}
        lost.extend(link for link, id in found.items() if id is None)
        return tuple(dict.fromkeys(filter(None, found.values())))

    if record := content.record:
        record = record.replace(saw=whole(*record.saw), supersedes=whole(*record.supersedes))
    if event := content.event:
        event = event.replace(target=target[0]) if (target := whole(event.target)) else None
    problem = f"{quoted(lost[0])} does not name exactly one shared memory" if lost else None
    return content.replace(record=record, event=event), problem


def _named(link: str, ids: Mapping[str, str]) -> str | None:
    if is_id(link):
        return link
    if "." in link:
        ending = "/" + posixpath.normpath(link.replace("\\", "/")).replace("../", "").casefold()
        found = {id for path, id in ids.items() if f"/{path}".casefold().endswith(ending)}
    else:
        found = {id for id in ids.values() if id.startswith(link)}
    return found.pop() if len(found) == 1 else None
