"""Looking for duplicates among imported and pulled records, which a local model may settle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..llm.ollama import InputRefused, OllamaError
from ..model.drafts import Draft
from ..model.entries import Entry
from ..notes import decisions, judge
from ..notes import duplicates as pairs
from ..notes.duplicates import Finder, Pair
from ..store import duplicates, lookup
from ..store.rows import last_seq
from ..store.workspace import Workspace

_BATCH = 100


def judge_open(ws: Workspace, limit: int | None = None) -> dict[str, int]:
    """Ask once about each open pair, and count the verdicts. A failure leaves the flag."""
    settled: Counter[str] = Counter()
    for pair in pairs.open_pairs(ws, limit, unjudged=True):
        verdict = None
        try:
            if _may_judge(ws, pair):
                older, newer = _by_date(pair)
                verdict = judge.judge(ws, older.record.text, newer.record.text)
        except (judge.UnusableReply, InputRefused) as error:
            ws.warnings.append(f"A pair stays flagged. {error}")
        except OllamaError as error:
            ws.warnings.append(f"The pairs were not judged. {error}")
            break
        with ws.write() as db:
            duplicates.mark_judged(db, pair.newer.id, pair.older.id)
            if verdict and _settle(ws, pair, verdict):
                settled[verdict] += 1
    return dict(settled)


def _may_judge(ws: Workspace, pair: Pair) -> bool:
    """What a person pinned, the team shares or a person must review is for a person to settle."""
    return ws.settings.review != "required" and not any(
        side.state.pinned or side.record.shared or len(side.record.text) > judge.LONGEST
        for side in (pair.newer, pair.older)
    )


def _by_date(pair: Pair) -> list[Entry]:
    """An import may bring the earlier statement later."""
    return sorted((pair.older, pair.newer), key=lambda entry: entry.state.valid_from)


def _settle(ws: Workspace, pair: Pair, verdict: judge.Verdict) -> bool:
    # The model took its time, and someone may have settled or pinned the pair meanwhile.
    newer, older = lookup.by_ids(ws, [pair.newer.id, pair.older.id])
    pair = replace(pair, newer=newer, older=older)
    is_open = older.id in duplicates.partners(ws.db, ws.view, [newer.id]).get(newer.id, ())
    if not (is_open and _may_judge(ws, pair)):
        return False
    older, newer = _by_date(pair)
    if verdict == "distinct":
        decisions.mark_distinct(
            ws, newer.id, older.id, f"judged distinct by {ws.settings.llm_model}"
        )
    else:
        ws.warnings += decisions.revise(
            ws, newer.id, Draft(supersedes=(older.id,), share=False)
        ).warnings
    return True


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
