"""What became of cited code in one checkout. On the hook path."""

from __future__ import annotations

from enum import StrEnum

from core.records import Anchor
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Condition(StrEnum):
    FRESH = "fresh"
    CHANGED = "changed"
    GONE = "gone"
    UNCHECKED = "unchecked"


class Sighting(Value):
    """Where an anchor's code is now (or was last), and whether it still says the same."""

    anchor: Anchor
    condition: Condition
    path: str
    symbol: str | None = None
    line: int | None = None
    #: Time ran out, so this is the last answer known and may be out of date.
    behind: bool = False

    @staticmethod
    def unchecked(anchor: Anchor) -> Sighting:
        return Sighting(anchor, Condition.UNCHECKED, anchor.path, anchor.symbol)

    @property
    def stale(self) -> bool:
        return self.condition in (Condition.CHANGED, Condition.GONE)

    @property
    def moved(self) -> bool:
        return (self.path, self.symbol) != (self.anchor.path, self.anchor.symbol)

    @property
    def place(self) -> str:
        return str(Anchor(self.path, self.symbol))

    def __str__(self) -> str:
        """Such as "cart.py::total changed, and is now at shop/cart.py::total"."""
        if self.condition is Condition.GONE:
            return f"{self.anchor} is gone"
        if self.condition is Condition.CHANGED:
            return f"{self.anchor} changed" + f", and is now at {self.place}" * self.moved
        if self.condition is Condition.UNCHECKED:
            return f"{self.place} (not checked)"
        return self.place + f" (moved from {self.anchor})" * self.moved

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "symbol": self.symbol,
            "line": self.line,
            "state": self.condition.value,
            "cited": str(self.anchor),
            "inferred": self.anchor.inferred,
            "summary": str(self),
            "behind": self.behind,
        }
