"""Keep up with a live session's transcript, within the time that the worker has.

When too much is unread for that, reading skips to its tail, which says where the work stands.
The gap is filled with the time that remains, now and after the following turns.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable

from .. import hosts
from ..hosts import transcripts
from ..hosts.batches import read_batch
from ..hosts.items import Item, Reply, Said
from ..hosts.transcripts import open_transcript
from ..model.ids import derived_id
from ..project import sessions as switch
from ..store import sessions
from ..store.private_words import Cleaner
from ..store.sessions import Bookmark
from ..store.workspace import Workspace
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


_TAIL_LINES = 300
_TAIL_BYTES = 4 << 20
#: The share of the remaining time that goes to reading in order, and again to the gap.
_SHARE = 0.2


def resume(file: BinaryIO, place: Bookmark) -> Bookmark:
    """`place`, or the beginning if the file is no longer the one that was read."""
    return place if transcripts.mark(file, place.position) == place.mark else Bookmark()


def follow(
    ws: Workspace,
    path: str | None,
    reply: Said | None,
    *,
    over: bool = True,
    size: int | None = None,
) -> None:
    """Read what is new at `path`, then take in `reply`, which the file may not hold yet.

    The turn is `over` unless a compaction has cut into it. `size` is the file's as the turn ended,
    since the next turn may have begun by now.
    """
    host = hosts.named(ws.actor.host or hosts.DEFAULT)
    if path and host and host.has_transcripts and (file := open_transcript(path)):
        with file:
            if switch.is_withheld(ws.project.home, ws.actor.session, file):
                switch.withhold(ws.project.home, ws.actor.session)  # it may be a fork of one
            elif end := min(file.seek(0, os.SEEK_END), sys.maxsize if size is None else size):
                _Reader(ws, file, host.name, os.path.basename(path), reply, over).catch_up(end)
                return
    if reply or ws.project.has_store:
        with ws.write():
            Session(ws).end_turn(reply, over=over)


class _Reader:
    def __init__(
        self, ws: Workspace, file: BinaryIO, host: str, name: str, reply: Said | None, over: bool
    ) -> None:
        self._ws, self._file, self._host, self._reply = ws, file, host, reply
        self._over = over
        # Not the path, which changes when the session moves to a worktree.
        self._key = derived_id("live", ws.actor.session or "", name)
        self._place = resume(file, sessions.bookmark(ws.db, self._key))
        self._skipped: dict[str, int] = {}

    def catch_up(self, size: int) -> None:
        self._read_on(size)
        self._fill_gap()
        if self._skipped:
            self._ws.log("skipped", lines=self._skipped)

    def _read_on(self, size: int) -> None:
        """Read to the end: in order while there is time, then only the tail, which is bounded."""
        more, has_time = True, self._timer()
        while more and has_time():
            more = self._step("position", size)
        if more:
            self._skip_to_tail(size)
        while more:
            more = self._step("position", size)

    def _fill_gap(self) -> None:
        more, has_time = self._place.gap_start < self._place.gap_end, self._timer()
        while more and has_time():
            more = self._step("gap_start", self._place.gap_end)

    def _timer(self) -> Callable[[], bool]:
        left = self._ws.time_left()
        stop = time.monotonic() + (left or 0) * _SHARE
        return lambda: left is None or time.monotonic() < stop

    def _skip_to_tail(self, size: int) -> None:
        place = self._place
        tail = transcripts.tail_start(self._file, place.position, _TAIL_LINES, _TAIL_BYTES)
        if place.position < tail <= size:
            start = place.gap_start if place.gap_start < place.gap_end else place.position
            self._place = place.replace(position=tail, gap_start=start, gap_end=tail)
            with self._ws.write():
                session = Session(self._ws)
                session.skip_ahead()
                session.save(with_note=False)

    def _step(self, edge: str, end: int) -> bool:
        """Read and store one batch from that edge of the bookmark. True if there is more."""
        start, in_gap = getattr(self._place, edge), edge == "gap_start"
        batch = read_batch(self._file, self._host, start, end)
        place = self._place.replace(**{edge: batch.offset})
        self._place = place.replace(mark=transcripts.mark(self._file, place.position))
        items, ends_turn = batch.items, batch.last and not in_gap
        if ends_turn and items and self._is_the_reply(items[-1]):
            items = items[:-1]
        with self._ws.write() as db:
            if items or ends_turn:
                session = Session(self._ws)
                session.read(items, opening=start == 0, in_gap=in_gap)
                if ends_turn:
                    session.end_turn(self._reply, over=self._over)
                else:
                    session.save(with_note=in_gap)
            sessions.save_bookmark(db, self._key, self._place)
            sessions.count_skipped(db, batch.skipped)
        for reason, count in batch.skipped.items():
            self._skipped[reason] = self._skipped.get(reason, 0) + count
        return not batch.last

    def _is_the_reply(self, item: Item) -> bool:
        if not (isinstance(item, Reply) and self._reply):
            return False
        clean = Cleaner(self._ws.db, self._ws.actor.session)
        return self._reply.text in (item.text, clean.for_journal(item.text))
