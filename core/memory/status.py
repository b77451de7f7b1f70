"""What the `status` screen shows."""

from __future__ import annotations

from collections.abc import Sequence

from ..health.status import Standing, gather
from ..model.checks import Check
from . import Memory

__all__ = ["Standing", "standing"]


def standing(memory: Memory, wiring: Sequence[Check]) -> Standing:
    """`wiring` is what doctor finds of the hosts."""
    verdict = memory.insight.verdict([*wiring, *memory.insight.quick_checks()])
    return gather(memory.ws, verdict, len(memory.guards.in_force()), len(memory.scopes.offers()))
