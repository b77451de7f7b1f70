"""Having a local model settle flagged pairs. It loads pydantic, so import it late."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ..llm.ollama import InputRefused, OllamaError
from ..model.drafts import Draft
from ..model.entries import Entry
from ..notes import decisions, judge
from ..notes import duplicates as pairs
from ..notes.duplicates import Pair
from ..store import duplicates, lookup
from ..store.workspace import Workspace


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
