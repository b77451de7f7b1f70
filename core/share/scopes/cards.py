"""A card is what a hook needs of an outer store, in one small file beside it.

Opening three more databases would cost a hook a third of its time. A card names the state of
the store and of its files that it was made from, and is made again when either differs.
"""

from __future__ import annotations

import marshal
import os
import sys
import time
from binascii import crc32
from contextlib import suppress
from enum import StrEnum

from ...model.entries import Condition, Entry, Objection, Sighting
from ...model.errors import StoreError
from ...model.guards import Guard
from ...model.records import (
    LASTING_KINDS,
    Anchor,
    Kind,
    Lesson,
    Origin,
    Provenance,
    Reach,
    Record,
    Scope,
    State,
    Status,
    Triple,
    value_of,
)
from ...model.value import Value
from ...project.files import write_atomically
from ...project.location import SHARED_FOLDER
from ...store import lookup, migrations
from ...store.entries import cursor as cursor_of
from ..folder import Listing
from ..watching import BEHIND
from . import queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from ...project.location import Project
    from .outer import Outer

    #: Entries that are shown together, packed, with their characters, slots, values and ids.
    Item = tuple[bytes, int, tuple[str, ...], tuple[str, ...], tuple[str, ...]]
    #: For each term, the numbers of the records that hold it, a character each. Then the terms of
    #: each record's names and content, and the live ids that it leads to.
    Index = tuple[dict[str, str], list[tuple[str, str, str]]]

#: Items on a card. A digest with room for more reads the store.
MOST = 40
FILE = "card"
_MOST_ENDED = 500
#: File times move in ticks, so a second write this soon after the first could go unseen.
_SETTLING_NS = 20_000_000
_BINDING = (Kind.CONSTRAINT, Kind.PREFERENCE, Kind.DECISION, Kind.GOTCHA)
_CLASSES: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (
        *(Entry, Record, State, Provenance, Triple, Anchor, Objection, Sighting, Guard),
        *(Kind, Status, Origin, Scope, Condition, Lesson, Reach),
    )
}
#: A card made by another Python, or in another layout or for other classes, is not read.
_MADE_BY = 2, sys.hexversion, Entry._names, Record._names, State._names, Provenance._names


class Card(Value):
    ids: str = ""  #: of every live record, each after a space
    slots: str = ""  #: and their slots, each between line breaks
    size: int = 0
    packed_items: bytes = marshal.dumps([])
    packed_index: bytes = marshal.dumps(({}, []))
    warnings: tuple[str, ...] = ()
    due: int | None = None  #: when time alone will change what is current
    cursor: int = 0

    @property
    def count(self) -> int:
        return self.ids.count(" ")

    def items(self) -> list[Item]:
        """The best first."""
        found: list[Item] = marshal.loads(self.packed_items)
        return found

    def index(self) -> Index:
        found: Index = marshal.loads(self.packed_index)
        return found


def of(outer: Outer, *, glance: bool = False) -> Card:
    """An empty one if the store cannot be read, which the project is told.

    A `glance` asks only the folders for their times, and so misses a file edited in place.
    """
    project = outer.project
    with outer.spared():
        with suppress(OSError, ValueError), open(_path(project), "rb") as file:
            check, data = file.read(4), file.read()
            stamp, *fields = marshal.loads(data) if check == _checksum(data) else [None]
            if stamp and stamp[0] == _store_stamp(project):
                card, (signature, folders) = Card(*fields), stamp[1]
                is_same = glance and folders == _folder_times(folders)
                is_same = is_same or signature == Listing(project).signature()
                if is_same and (card.due is None or outer.now() < card.due):
                    outer.tell(*card.warnings)
                    return card
        return _renewed(outer)
    return Card()


def discard(project: Project) -> None:
    """It holds text, so a purge calls this."""
    with suppress(OSError):
        os.remove(_path(project))


def best(outer: Outer, most: int, first: list[str]) -> list[Item]:
    """Items from the store itself, those with the ids in `first` before the rest."""
    seqs = {id: seq for seq, id, _slot, _size in _live(outer)}
    ids = list(dict.fromkeys([*(id for id in first if id in seqs), *seqs]))
    return [
        _item(outer, entry) for entry in lookup.by_seqs(outer, map(seqs.__getitem__, ids[:most]))
    ]


def kinds(outer: Outer) -> frozenset[Kind]:
    """Those that are given unasked. Another repository's open work is no concern of this one."""
    return LASTING_KINDS if outer.is_linked else LASTING_KINDS | {Kind.TODO, Kind.PROGRESS}


def values_like(record: Record) -> list[str]:
    """The values of notes that say the same, with a full stop or without."""
    text = record.text.rstrip(".")
    return [] if record.triple else list(map(value_of, {text, f"{text}.", record.text}))


def entries(item: Item) -> list[Entry]:
    return [_unpacked(each) for each in marshal.loads(item[0])]


def _renewed(outer: Outer) -> Card:
    project = outer.project
    outer.warnings.clear()
    discard(project)
    outer.close()  # so that it catches up, and then leaves its file as the next reader finds it
    is_stored = outer.db.path
    outer.close()
    listing, at = Listing(project), time.time_ns()
    folders = _folder_times(map(project.place, {SHARED_FOLDER, *listing.folders}))
    stamp = _store_stamp(project)
    card = _read(outer)
    moments = [*(moment for moment, _size in stamp[-1]), *folders.values()]
    has_settled = all(abs(at - moment) > _SETTLING_NS for moment in moments)
    if is_stored and has_settled and not listing.just_written() and BEHIND not in card.warnings:
        data = marshal.dumps([(stamp, (listing.signature(), folders)), *card.as_dict().values()])
        # Under the lock, so that no card made before a purge can appear after it.
        with suppress(StoreError, OSError), outer.db.exclusive(0):
            if stamp == _store_stamp(project):
                write_atomically(_path(project), _checksum(data) + data, durable=False)
    return card


def _read(outer: Outer) -> Card:
    cursor, live = cursor_of(outer.db), _live(outer)
    return Card(
        "".join(f" {id}" for _seq, id, _slot, _size in live),
        "".join(f"\n{slot}\n" for _seq, _id, slot, _size in live),
        sum(size for *_rest, size in live),
        marshal.dumps(best(outer, MOST, [])),
        marshal.dumps(_index(outer, {seq: id for seq, id, _slot, _size in live})),
        tuple(dict.fromkeys(outer.warnings)),
        queries.next_due(outer.db),
        cursor,
    )


def _index(outer: Outer, live: dict[int, str]) -> Index:
    """A superseded record leads to what stands in its place."""
    from ...store.keyword_index import held_terms

    ended, ids = queries.superseded(outer.db, outer.view, _MOST_ENDED), set(live.values())
    then = lookup.states_at(outer, ended.values(), None, None)
    leads = live | {
        seq: " ".join(heir for heir in lookup.heirs(id, then) if heir in ids)
        for seq, id in ended.items()
    }
    holders: dict[str, list[str]] = {}
    records: list[tuple[str, str, str]] = []
    for seq, (head, content) in held_terms(outer.db, filter(leads.get, leads)).items():
        for term in {*head.split(), *content.split()}:
            holders.setdefault(term, []).append(chr(len(records)))
        records.append((head, content, leads[seq]))
    return {term: "".join(numbers) for term, numbers in holders.items()}, records


def _live(outer: Outer) -> list[tuple[Any, ...]]:
    return queries.live(outer.db, outer.view, kinds(outer), _BINDING)


def _item(outer: Outer, entry: Entry) -> Item:
    """The sides of a dispute or a contradiction come together or not at all."""
    rivals = lookup.by_ids(outer, entry.state.rivals) if entry.state.rivals else []
    shown = lookup.opposed_by(outer, entry) or [entry, *rivals]
    return (
        marshal.dumps([_packed(each) for each in shown]),
        sum(len(each.record.text) for each in shown),
        tuple(each.record.slot for each in shown),
        tuple(value for each in shown for value in values_like(each.record)),
        tuple(each.id for each in shown),
    )


def _packed(value: object) -> object:
    """A list stands for a value class or an enumeration: its name, then its fields."""
    if isinstance(value, Value):
        return [type(value).__name__, *map(_packed, value.as_dict().values())]
    if isinstance(value, StrEnum):
        return [type(value).__name__, value.value]
    return tuple(map(_packed, value)) if isinstance(value, tuple) else value


def _unpacked(packed: Any) -> Any:
    fields = [_unpacked(each) if each and type(each) in (list, tuple) else each for each in packed]
    return _CLASSES[fields[0]](*fields[1:]) if type(packed) is list else tuple(fields)


def _store_stamp(project: Project) -> tuple[Any, ...]:
    written = []
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            status = os.stat(f"{project.database}{suffix}")
            # A reader makes an empty WAL.
            written += [(status.st_mtime_ns, status.st_size)] if status.st_size else []
    files = project.files and (project.files, os.path.isdir(project.files))
    return _MADE_BY, migrations.latest(), files, written


def _folder_times(places: Iterable[str]) -> dict[str, int]:
    times = dict.fromkeys(places, 0)
    for place in times:
        with suppress(OSError):
            times[place] = os.stat(place).st_mtime_ns
    return times


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(4)


def _path(project: Project) -> str:
    return os.path.join(project.folder or "", FILE)
