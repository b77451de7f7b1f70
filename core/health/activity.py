"""What the activity log says of hooks, injections and searches. It covers the recent past."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..store import logs
from ..store.workspace import Workspace

Line = Mapping[str, Any]


@dataclass(frozen=True)
class Runs:
    runs: int
    failures: int
    median_ms: float | None
    p95_ms: float | None
    warm: int = 0  #: runs that a session's server answered


@dataclass(frozen=True)
class Activity:
    hooks: Runs
    hooks_by_event: dict[str, Runs]
    skipped_payloads: int  #: hook runs that the host gave nothing usable
    injections: int
    tokens: int  #: injected in all, as an estimate
    #: For the injections that know the size of the history behind them, theirs and its.
    digest_tokens: int
    raw_tokens: int
    verdicts: dict[str, int]


def read(ws: Workspace) -> Sequence[Line]:
    """The log's dated lines, oldest first."""
    folder = ws.project.folder
    lines = logs.read(folder, logs.ACTIVITY) if folder else []
    return [line for line in lines if isinstance(line.get("at"), int)]


def about(lines: Sequence[Line], what: str) -> list[Line]:
    return [line for line in lines if line.get("what") == what]


def hook_runs(lines: Sequence[Line]) -> list[Line]:
    return [line for line in about(lines, "hook") if "ok" in line]


def skipped_payloads(lines: Sequence[Line], since: int = 0) -> int:
    return sum("skipped" in line and line["at"] >= since for line in about(lines, "hook"))


def summarise(lines: Sequence[Line]) -> Activity:
    hooks, injections = hook_runs(lines), about(lines, "inject")
    digests = [line for line in injections if line.get("raw_tokens") is not None]
    return Activity(
        hooks=_runs(hooks),
        hooks_by_event={
            event: _runs([line for line in hooks if str(line.get("event")) == event])
            for event in sorted({str(line.get("event")) for line in hooks})
        },
        skipped_payloads=skipped_payloads(lines),
        injections=len(injections),
        tokens=int(sum(_numbers(injections, "tokens"))),
        digest_tokens=int(sum(_numbers(digests, "tokens"))),
        raw_tokens=int(sum(_numbers(digests, "raw_tokens"))),
        verdicts=dict(Counter(str(line.get("verdict")) for line in about(lines, "search"))),
    )


def _runs(lines: Sequence[Line]) -> Runs:
    took = sorted(_numbers(lines, "ms"))
    median, p95 = (took[math.ceil(len(took) * rank) - 1] if took else None for rank in (0.5, 0.95))
    failures, warm = sum(not x["ok"] for x in lines), sum(x.get("warm") is True for x in lines)
    return Runs(len(lines), failures, median, p95, warm)


def _numbers(lines: Sequence[Line], name: str) -> list[float]:
    return [value for line in lines if isinstance(value := line.get(name), int | float)]
