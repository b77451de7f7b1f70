"""`sync`: bringing the symbol index and every anchor up to date."""

from __future__ import annotations

from dataclasses import dataclass

from ..store import freshness
from ..store.workspace import Workspace
from .index import PATIENT, Index, Progress, catch_up, with_index


@dataclass(frozen=True)
class Synced:
    files: int  #: in the index
    symbols: int
    read: int  #: files that were new or had changed
    stale: int  #: current records whose code has changed or gone

    def __str__(self) -> str:
        index = f"Code index: {self.symbols:,} symbols in {self.files:,} files, {self.read:,} read."
        if self.stale:
            return f'{index} Stale memories: {self.stale:,}; see "backstory review".'
        return index


def sync(ws: Workspace, progress: Progress | None = None) -> Synced:
    """Bring the index and every anchor up to date, making the store if there is none."""

    def work(index: Index) -> tuple[int, int, int]:
        read = catch_up(index, progress)
        index.discard_orphans()
        return *index.counts(), read

    ws.create_store()
    files, symbols, read = with_index(ws, work, PATIENT)
    return Synced(files, symbols, read, len(freshness.stale_seqs(ws, thorough=True)))
