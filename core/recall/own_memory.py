"""Where a host's own memory and ours say the same, and where they disagree.

A host goes on loading a rule that was changed here, and its files are not ours to write. So the
agent is told which of the two is newer, and what to mend. The comparison is kept, without any
text, until one side changes.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from zlib import crc32

from .. import hosts
from ..hosts.own_memory import INDEX, linked_in, source_name
from ..model import times
from ..model.records import Origin, Status
from ..model.value import Value
from ..store import entries, lookup, meta, own_memory
from ..text.quoting import as_data, excerpt, shown
from ..text.sentences import opening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..hosts.own_memory import OwnMemory
    from ..model.records import Record
    from ..store.workspace import Workspace

_MOST_TOLD, _WIDTH = 3, 160
_TIME_NEEDED = 1.5  # seconds
#: Lines of an index that are compared, and of our records those that are nearest to each.
_MOST_LINES, _NEAREST = 400, 4


class _Claim(Value):
    """One thing that a host remembers."""

    host: str
    place: str  #: the file to mend, and where the index has it
    wordings: tuple[str, ...]
    at: int
    copy: str | None  #: the id of the record that it was imported as


def disagreements(ws: Workspace, memories: Sequence[OwnMemory], about: str | None) -> list[str]:
    """Lines for the agent, on all records or `about` one. It also notes which copies to omit."""
    memories = list(filter(_holds_any, memories))  # Claude Code makes the folder for every project
    if not (ws.project.has_store and (memories or own_memory.load(ws.db))):
        return []
    seqs = own_memory.comparable(ws.db, ws.view)
    indexes = [each.index() for each in memories]
    mark = crc32(ascii(([each.folder for each in memories], indexes, seqs)).encode())
    found = own_memory.load(ws.db)
    if found.get("mark") != mark:
        if (left := ws.time_left()) is not None and left < _TIME_NEEDED:
            return []  # the digest matters more, and the next session compares them
        found = {"mark": mark, **_compare(ws, memories, indexes, [seq for seq, _ in seqs])}
        ws.write_if_free(lambda db: meta.put(db, own_memory.COMPARED, json.dumps(found)))
    # A host is told first of the files that it loads itself.
    clashes = [clash for clash in found["clashes"] if about in (None, clash[3])]
    clashes.sort(key=lambda clash: clash[0] != ws.actor.host)
    return [
        _told(host, place, at, entry.record, is_newer=is_newer)
        for host, place, at, id, is_newer in clashes[:_MOST_TOLD]
        for entry in lookup.by_ids(ws, [id])
    ]


def _holds_any(memory: OwnMemory) -> bool:
    with suppress(OSError):
        return bool(os.listdir(memory.folder))
    return False


def _told(host: str, place: str, at: int, ours: Record, *, is_newer: bool) -> str:
    theirs = f"{hosts.load(host).title}'s own memory of {times.day(at)}, in {as_data(place)},"
    said = f'{ours.id[:8]} of {times.day(ours.valid_from)}, "{excerpt(ours.text, _WIDTH)}"'
    age, cure = (
        ("older", "follow the newer and mend that file")
        if is_newer
        else ("newer", f"follow that file, and replace {ours.id[:8]} with memory_note")
    )
    return f"{theirs} is {age} than {said}. They seem to disagree. If so, {cure}."


def _compare(
    ws: Workspace, memories: Sequence[OwnMemory], indexes: list[list[str]], seqs: list[int]
) -> dict[str, list[object]]:
    from ..text.likeness import replaces, restates
    from ..text.likeness.opposition import alternatives
    from ..text.topics import terms_of

    rows = entries.by_seqs(ws.db, ws.view, seqs)
    copies = [
        record
        for _, record, state in rows
        if record.provenance.origin is Origin.IMPORT and state.status is Status.CURRENT
    ]
    ours = [
        (record, state.status, said, terms_of(said))
        for _, record, state in rows
        if record.provenance.origin is not Origin.IMPORT or state.status is Status.SUPERSEDED
        if (said := opening(record.text))
    ]
    clashes: list[object] = []
    aside: list[object] = []
    for memory, index in zip(memories, indexes, strict=True):
        for claim in _claims(memory, index, copies) if ours else ():
            whole = " ".join(claim.wordings)
            terms = terms_of(whole) | alternatives(whole)
            near = sorted(
                (each for each in ours if not terms.isdisjoint(each[3])),
                key=lambda each: -len(terms & each[3]) / len(terms | each[3]),
            )[:_NEAREST]
            is_held, rivals = False, []
            for record, status, said, _ in near:
                if not any(restates(said, each) or restates(each, said) for each in claim.wordings):
                    is_newer = record.valid_from > claim.at
                    pairs = ((said, each) if is_newer else (each, said) for each in claim.wordings)
                    if status is not Status.SUPERSEDED and any(replaces(*pair) for pair in pairs):
                        rivals.append(record)
                elif status is Status.SUPERSEDED:
                    rivals += _heirs(ws, record)
                else:
                    is_held = True
            rival = None if is_held else max(rivals, key=lambda r: r.valid_from, default=None)
            is_outdated = rival is not None and rival.valid_from > claim.at
            if rival:
                clashes.append((claim.host, claim.place, claim.at, rival.id, is_outdated))
            if claim.copy and (is_held or is_outdated):
                aside.append((claim.copy, is_outdated))
    return {"clashes": clashes, "aside": aside}


def _heirs(ws: Workspace, old: Record) -> list[Record]:
    """What has replaced a record here, unless it only adds to it or came from the host."""
    from ..text.likeness import restates

    ids = lookup.heirs(old.id, lookup.states_at(ws, [old.id], None, None))
    return [
        heir
        for heir in (entry.record for entry in lookup.by_ids(ws, ids))
        if heir.provenance.origin is not Origin.IMPORT and old.text not in heir.text
        if not restates(opening(heir.text), opening(old.text))
    ]


def _claims(memory: OwnMemory, index: list[str], copies: list[Record]) -> Iterator[_Claim]:
    prefix = f"{source_name(memory.folder)}/"
    notes = [each for each in copies if (each.provenance.source or "").startswith(prefix)]
    by_name = {note.ref: note for note in notes if note.ref != INDEX}
    listed = shown(os.path.join(memory.folder, INDEX))
    for number, line in enumerate(index[:_MOST_LINES], 1):
        name, said = linked_in(line)
        if not said or line.startswith("#"):
            continue
        place, at = f"line {number} of {listed}", _written(memory, name or INDEX)
        if name:
            note = by_name.pop(name, None)
            place = f"{shown(os.path.join(memory.folder, name))} and line {number} of its {INDEX}"
            wordings = (said, opening(note.text)) if note else (said,)
            yield _Claim(memory.host, place, wordings, at, note.id if note else None)
            continue
        # An index changes with each new line, so an older line is as old as its first copy.
        note = next((each for each in notes if each.ref == INDEX and said in each.text), None)
        is_alone = note is not None and "\n" not in note.text
        at = min(at, note.valid_from) if note else at
        yield _Claim(memory.host, place, (said,), at, note.id if note and is_alone else None)
    for name, note in by_name.items():
        place = shown(os.path.join(memory.folder, name or ""))
        yield _Claim(
            memory.host, place, (opening(note.text),), _written(memory, name or ""), note.id
        )


def _written(memory: OwnMemory, name: str) -> int:
    for each in (name, INDEX):
        with suppress(OSError, ValueError):
            return int(os.path.getmtime(os.path.join(memory.folder, each)) * times.SECOND)
    return 0
