"""What the `status` screen shows."""

from __future__ import annotations

from core.insight.status import Standing, gather
from core.memory import Memory

__all__ = ["Standing", "standing"]


def standing(memory: Memory) -> Standing:
    return gather(memory.ws, memory.review(offers=True), len(memory.guards.in_force()))
