"""Looking for duplicates among imported and pulled records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..notes import duplicates as pairs
from ..notes.duplicates import Finder, Pair
from ..store import duplicates
from ..store.rows import last_seq
from ..store.workspace import Workspace

_BATCH = 100


@dataclass(frozen=True)
class Swept:
    compared: int
    open: tuple[Pair, ...]
    settled: dict[str, int]  #: by the LLM's verdict
    dry_run: bool

    def as_json(self) -> dict[str, Any]:
        return {
            "dry_run": self.dry_run,
            "compared": self.compared,
            "flagged": len(self.open),
            "pairs": [pair.as_json() for pair in self.open],
            "settled": self.settled,
        }


def dedupe(
    ws: Workspace, *, dry_run: bool = False, progress: Callable[[int, int], None] | None = None
) -> Swept:
    """Compare each current record with its near ones. The LLM judges, if there is one."""
    finder, last = Finder(ws, for_all=True), last_seq(ws.db)
    found: list[tuple[str, str, str]] = []
    seq = compared = 0
    while seqs := duplicates.compared_after(ws.db, ws.view, seq, _BATCH):
        found += _sweep(ws, finder, seqs, dry_run=dry_run)
        seq, compared = seqs[-1], compared + len(seqs)
        if progress:
            progress(seq, last)
    settled: dict[str, int] = {}
    if ws.settings.llm_model and not dry_run:
        from .judging import judge_open

        settled = judge_open(ws)
    rows = duplicates.open_pairs(ws.db, ws.view)
    if dry_run:
        known = {frozenset(row[:2]) for row in rows}
        rows = [row for row in reversed(found) if frozenset(row[:2]) not in known] + rows
    return Swept(compared, tuple(pairs.loaded(ws, rows)), settled, dry_run)


def sweep_after(ws: Workspace, seq: int, limit: int | None) -> int | None:
    """One batch. Returns the last seq that it compared, or None if there was none."""
    seqs = duplicates.compared_after(ws.db, ws.view, seq, limit or _BATCH)
    _sweep(ws, Finder(ws), seqs, dry_run=False)
    return seqs[-1] if seqs else None


def _sweep(
    ws: Workspace, finder: Finder, seqs: list[int], *, dry_run: bool
) -> list[tuple[str, str, str]]:
    found = [
        (record.id, other.id, likeness.value)
        for seq, (record, _statement) in finder.read(seqs).items()
        for other, likeness in finder.alike(seq, older_only=True)
    ]
    if found and not dry_run:
        with ws.write() as db:
            duplicates.add(db, found)
    return found
