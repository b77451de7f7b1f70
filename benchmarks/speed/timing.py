"""Timing two things by turns, so that both meet the same noise."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

#: Does one round, and returns what it measured.
Trial = Callable[[], float]

WARM_UP = 3


@dataclass(frozen=True)
class Comparison:
    ours: list[float]
    baseline: list[float]
    unit: str

    def __str__(self) -> str:
        """Round by round, since a machine's speed drifts."""
        ratios = [ours / other for ours, other in zip(self.ours, self.baseline, strict=True)]
        p95 = statistics.quantiles(ratios, n=20, method="inclusive")[-1]
        usual = f"{statistics.median(self.ours):.1f} {self.unit}"
        return f"**{statistics.median(ratios):.2f}** ({usual}; p95 {p95:.2f})"


def compare(ours: Trial, baseline: Trial, rounds: int, unit: str = "ms") -> Comparison:
    pairs = [(ours(), baseline()) for _ in range(WARM_UP + rounds)][WARM_UP:]
    return Comparison([pair[0] for pair in pairs], [pair[1] for pair in pairs], unit)


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000
