"""Storing a large import quickly, in transactions that are short enough to wait for."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..model.errors import StoreError
from ..model.records import Event, Record
from ..model.resolver import families
from ..store.workspace import Workspace
from .reports import Progress

#: Records in one transaction. Each one rewrites most pages of the indexes, so fewer cost more.
_BATCH = 4_000
#: Longer than a waiting writer sleeps between two tries of the lock.
_PAUSE_SECONDS = 0.025
#: Enough for the pages that one batch changes. SQLite takes it only as it needs it.
_CACHE_KILOBYTES = 48_000

_Batch = tuple[list[Record], list[Event]]


@contextmanager
def without_collection() -> Iterator[None]:
    """Around work that reads or makes a great many records.

    Python's collector of cycles would walk them all again and again, and find nothing to free.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def in_batches(
    ws: Workspace,
    records: list[Record],
    events: list[Event],
    store: Callable[[list[Record], list[Event]], None],
    progress: Progress,
) -> None:
    """Call `store` with each batch, in a transaction of its own."""
    done = 0
    for some_records, some_events in _batches(records, events):
        if done:
            time.sleep(_PAUSE_SECONDS)
        try:
            with ws.write() as db:
                db.run(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
                store(some_records, some_events)
        except StoreError as error:
            if not done:
                raise
            raise type(error)(
                f"{str(error).removesuffix(' Nothing was written.')} {done:,} of "
                f"{len(records):,} records were stored; importing again adds the rest."
            ) from error
        done += len(some_records)
        progress(done, len(records))


def _batches(records: list[Record], events: list[Event]) -> Iterator[_Batch]:
    """Records that affect each other arrive together, and with their events.

    So between two batches, or after an interruption, no retired value is current.
    """
    if not (records or events):
        return
    batch_of: dict[str, int] = {}
    batch = size = 0
    for family, _ in families(records, events):
        if size >= _BATCH:
            batch, size = batch + 1, 0
        batch_of |= {version.id: batch for version in family}
        size += len(family)
    batches: list[_Batch] = [([], []) for _ in range(batch + 1)]
    for record in records:
        batches[batch_of[record.id]][0].append(record)
    for event in events:
        batches[batch_of.get(event.target, 0)][1].append(event)
    yield from batches
