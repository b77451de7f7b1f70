"""How much a record is worth keeping at hand, and how many are hot, warm and cold.

The score is a product, so each factor buys time and none buys for ever: a doubling is one more
half-life. That is what lets the live set level off.
"""

from __future__ import annotations

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ..model.records import DEFAULT_IMPORTANCE, SESSION_KINDS, Kind
from ..model.times import DAY
from ..store.database import Database
from ..store.rows import AMONG, last_seq, listed
from ..store.workspace import Workspace

HALF_LIFE_DAYS = 14
HOT_FROM, WARM_FROM, EVICT_BELOW = 1 / 2, 1 / 8, 1 / 64
#: Not even an unused episode of importance 1 is spent at this age.
SAFE_DAYS = 14

#: A current todo is an open one.
PROTECTED_KINDS = frozenset({Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE, Kind.TODO})
#: The state of one piece of work, which ages twice as fast.
PASSING_KINDS = SESSION_KINDS | {Kind.PROGRESS, Kind.HANDOFF}

SAMPLE = 2_000


class Usage(NamedTuple):
    """What decides how fast a current record ages."""

    seq: int
    id: str
    kind: str
    importance: int
    touched_at: int  #: when it last began, was used, or was vouched for
    uses: int
    pinned: bool
    #: It is shared or disputed, or is a version of something that is.
    involves_others: bool
    guarded: bool = False  #: a person has decided on its guards


_USAGES = """
    SELECT s.seq, r.id, s.kind, s.importance,
        max(s.valid_from, ifnull(u.last_at, s.valid_from), ifnull((
            SELECT max(at) FROM events
            WHERE target = r.id AND +action IN ('restore', 'confirm', 'unpin')
        ), s.valid_from)),
        ifnull(u.count, 0), s.pinned, s.view != 0 OR s.rivals != '',
        EXISTS (SELECT 1 FROM events WHERE target = r.id AND +action = 'guard')
    FROM states s CROSS JOIN records r ON r.seq = s.seq LEFT JOIN uses u ON u.slot = r.slot
    WHERE +s.view IN (0, ?) AND +s.status = 'current' AND
"""


def after(db: Database, view: int, seq: int, limit: int) -> list[Usage]:
    """The next current records in the order they were stored."""
    return _usages(db, "s.seq > ? ORDER BY s.seq LIMIT ?", (view, seq, limit))


def among(db: Database, view: int, seqs: Iterable[int]) -> list[Usage]:
    return _usages(db, f"s.seq {AMONG}", (view, listed(seqs)))


def calendar_of(db: Database) -> list[tuple[int, int]]:
    """Each day of use, with the newest seq as it began."""
    return db.rows("SELECT day, last_seq FROM active_days ORDER BY day")


def count_events(db: Database, action: str) -> int:
    return int(db.value("SELECT count(*) FROM events WHERE action = ?", [action]))


def count_regrets(db: Database) -> int:
    return int(
        db.value(
            "SELECT count(*) FROM events "
            "WHERE action = 'restore' AND json_extract(data, '$.regret')"
        )
    )


def count_pinned(db: Database, view: int) -> int:
    return _count_current(db, view, "states_pinned", "pinned")


def count_disputed(db: Database, view: int) -> int:
    return _count_current(db, view, "states_disputed", "rivals != ''")


def drop_contexts(db: Database, before: int, limit: int) -> int:
    """Forget what was given to contexts last seen before then. Returns how many there were."""
    names = db.column("SELECT context FROM contexts WHERE at < ? LIMIT ?", (before, limit))
    for table in ("injections", "contexts"):
        db.run(f"DELETE FROM {table} WHERE context {AMONG}", [listed(names)])
    return len(names)


def _usages(db: Database, where: str, params: Sequence[int | str]) -> list[Usage]:
    return list(map(Usage._make, db.rows(_USAGES + where, params)))


def _count_current(db: Database, view: int, index: str, condition: str) -> int:
    return int(
        db.value(
            f"SELECT count(*) FROM states INDEXED BY {index} "
            f"WHERE {condition} AND status = 'current' AND view IN (0, ?)",
            [view],
        )
    )


class Tier(StrEnum):
    HOT = "hot"
    WARM = "warm"
    COLD = "cold"


class Calendar:
    """The days on which the project was used, each with the newest seq as it began."""

    def __init__(self, days: Sequence[tuple[int, int]], now: int) -> None:
        past = [row for row in days if row[0] <= now // DAY]  # a wrong clock may have left others
        self._days = [day for day, _ in past]
        self._marks = sorted(seq for _, seq in past)

    def age(self, usage: Usage) -> int:
        """Days of use since it was last touched, or since it came into this store if later."""
        since_touched = len(self._days) - bisect_right(self._days, usage.touched_at // DAY)
        return min(since_touched, self.since_arrival(usage.seq))

    def since_arrival(self, seq: int) -> int:
        return len(self._marks) - bisect_left(self._marks, seq)


def score(usage: Usage, age: int) -> float:
    """1 for a new, unused record of the default importance."""
    half_lives = age / HALF_LIFE_DAYS * (2 if usage.kind in PASSING_KINDS else 1)
    importance = 4.0 ** (usage.importance - DEFAULT_IMPORTANCE)
    return float(0.5**half_lives * (1 + usage.uses) ** 2 * importance)


def tier(usage: Usage, age: int) -> Tier:
    worth = score(usage, age)
    if usage.pinned or worth >= HOT_FROM:
        return Tier.HOT
    return Tier.WARM if worth >= WARM_FROM else Tier.COLD


def is_protected(usage: Usage) -> bool:
    is_held = usage.pinned or usage.guarded or usage.involves_others
    return bool(is_held or usage.kind in PROTECTED_KINDS)


def is_spent(usage: Usage, age: int) -> bool:
    """Whether consolidation evicts it, unless it is protected."""
    return score(usage, age) < EVICT_BELOW


@dataclass(frozen=True)
class Tiers:
    hot: int
    warm: int
    cold: int
    estimated: bool = False  #: scaled up from a sample

    def __str__(self) -> str:
        counts = f"{self.hot:,} hot, {self.warm:,} warm, {self.cold:,} cold"
        return counts + (" (from a sample)" if self.estimated else "")


def census(ws: Workspace, current: int) -> Tiers:
    """The tiers of the `current` records: exact up to `SAMPLE` of them."""
    db, last = ws.db, last_seq(ws.db)
    if current <= SAMPLE:
        usages = after(db, ws.view, 0, SAMPLE)
    else:
        # Seeded, so that an unchanged store gives the same figures.
        seqs = random.Random(0).sample(range(1, last + 1), min(last, last * SAMPLE // current))
        usages = among(db, ws.view, seqs)
    calendar = Calendar(calendar_of(db), ws.now())
    counts = Counter(tier(each, calendar.age(each)) for each in usages)
    warm, cold = (counts[each] * current // (len(usages) or 1) for each in (Tier.WARM, Tier.COLD))
    return Tiers(current - warm - cold, warm, cold, current > SAMPLE)
