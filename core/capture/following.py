"""Keep up with a live session's transcript, within a hook's time.

A long backlog is read tail first, because the end says where the work stands. The gap that
leaves is filled with the time that remains, in this hook run and the following ones.
"""

from __future__ import annotations

import os
import time

from core.capture.session import Session
from core.capture.transcripts import lines
from core.capture.transcripts.reader import HOSTS, open_transcript, read_batch
from core.ids import derived_id
from core.storage import sessions
from core.storage.sessions import Bookmark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from core.capture.transcripts.items import Said
    from core.workspace import Workspace

_TAIL_LINES = 600
_TAIL_BYTES = 4 << 20
#: The share of a hook's remaining time that reading may take.
_SHARE = 0.5


def resume(file: BinaryIO, place: Bookmark) -> Bookmark:
    """`place`, or the beginning if the file is no longer the one that was read."""
    return place if lines.mark(file, place.position) == place.mark else Bookmark()


def follow(ws: Workspace, path: str | None, reply: Said | None) -> None:
    """Read what is new at `path`, then take in `reply`, which the file may not hold yet."""
    host = ws.actor.host or "claude"
    file = open_transcript(path) if path and host in HOSTS else None
    if not path or not file:
        _finish(ws, reply)
        return
    with file:
        reader = _Reader(ws, file, host, os.path.basename(path))
        reader.read_on()
        _finish(ws, reply)
        reader.fill_gap()
    if reader.skipped:
        ws.log("skipped", lines=reader.skipped)


def _finish(ws: Workspace, reply: Said | None) -> None:
    if reply or ws.project.has_store:
        with ws.write():
            session = Session(ws)
            if reply:
                session.hear(reply)
            session.save()


class _Reader:
    def __init__(self, ws: Workspace, file: BinaryIO, host: str, name: str) -> None:
        self._ws, self._file, self._host = ws, file, host
        # Not the path, which changes when the session moves to a worktree.
        self._key = derived_id("live", ws.actor.session or "", name)
        self._place = resume(file, sessions.bookmark(ws.db, self._key))
        left = ws.time_left()
        self._stop = None if left is None else time.monotonic() + left * _SHARE
        self.skipped: dict[str, int] = {}

    def read_on(self) -> None:
        """Read to the end. The tail is bounded, so this needs no look at the clock."""
        place, size = self._place, self._file.seek(0, os.SEEK_END)
        tail = lines.tail_start(self._file, place.position, _TAIL_LINES, _TAIL_BYTES)
        if tail > place.position:
            start = place.gap_start if place.gap_start < place.gap_end else place.position
            self._place = place.replace(position=tail, gap_start=start, gap_end=tail)
            with self._ws.write():
                session = Session(self._ws)
                session.skip_ahead()
                session.save(with_note=False)
        more = self._place.position < size
        while more:
            more = self._step("position", size)

    def fill_gap(self) -> None:
        more = self._place.gap_start < self._place.gap_end
        while more and self._has_time():
            more = self._step("gap_start", self._place.gap_end)

    def _has_time(self) -> bool:
        return self._stop is None or time.monotonic() < self._stop

    def _step(self, edge: str, end: int) -> bool:
        """Read and store one batch from that edge of the bookmark. True if there is more."""
        start, in_gap = getattr(self._place, edge), edge == "gap_start"
        batch = read_batch(self._file, self._host, start, end)
        place = self._place.replace(**{edge: batch.offset})
        self._place = place.replace(mark=lines.mark(self._file, place.position))
        with self._ws.write() as db:
            if batch.items:
                session = Session(self._ws)
                session.read(batch.items, opening=start == 0, in_gap=in_gap)
                session.save(with_note=in_gap)
            sessions.save_bookmark(db, self._key, self._place)
            sessions.count_skipped(db, batch.skipped)
        for reason, count in batch.skipped.items():
            self.skipped[reason] = self.skipped.get(reason, 0) + count
        return not batch.last
