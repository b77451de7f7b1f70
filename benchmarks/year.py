"""A simulated year of use with an injected clock: live size, protection and regret.

    python -m benchmarks.year [--seeds 1,2,3] [--days 365]

Each working day writes records and asks for some earlier ones, and upkeep runs as it would by
itself. The same days are then replayed against least-recently-used eviction, which protects the
same records and is held each evening to the size that consolidation reached.
"""

from __future__ import annotations

import argparse
import random
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.duplicates import scratch_memory, sentences
from core.api import Memory
from core.health import stats
from core.model import dates, ids, times
from core.model.records import Action, Kind, Origin, Provenance, Record
from core.recall import demand
from core.store.commit import commit
from core.upkeep import schedule
from core.upkeep.ageing import PROTECTED_KINDS

_START = dates.parse("2031-01-06T09:00Z")  # a Monday
_QUARTER = 92
_HOLIDAY = range(200, 228)
#: Records written on a working day, on average.
_DAILY = {
    Kind.EPISODE: 12.0, Kind.SESSION: 2.0, Kind.PROGRESS: 1.0, Kind.NOTE: 2.0, Kind.GOTCHA: 1.0,
    Kind.FACT: 1.0, Kind.PROCEDURE: 0.3, Kind.DECISION: 0.5, Kind.CONSTRAINT: 0.1,
    Kind.PREFERENCE: 0.1, Kind.TODO: 0.2,
}  # fmt: skip
_CAPTURED = (Kind.EPISODE, Kind.SESSION, Kind.PROGRESS)
_ASKS = 10


@dataclass
class Item:
    id: str
    kind: Kind
    importance: int
    pinned: bool
    born: int
    appeal: float  #: how much more than others it is wanted
    half_life: float  #: working days over which that halves

    @property
    def is_protected(self) -> bool:
        return self.pinned or self.kind in PROTECTED_KINDS


@dataclass
class Day:
    number: int
    written: list[Item]
    asked: list[Item]


@dataclass
class Outcome:
    regrets: int = 0
    protected_lost: int = 0
    live: dict[int, int] = field(default_factory=dict)  #: unprotected records, each evening


def year(seed: int, *, skewed: bool, days: int) -> Iterator[Day]:
    """Interest in everything fades. If `skewed`, some records are also wanted more and longer."""
    chance = random.Random(seed)
    items: list[Item] = []
    working = [day for day in range(days) if day % 7 < 5 and day not in _HOLIDAY]
    for worked, number in enumerate(working):
        kinds = [k for k, mean in _DAILY.items() for _ in range(int(mean + chance.random()))]
        written = [_item(chance, kind, worked, skewed=skewed) for kind in kinds]
        weights = [i.appeal * 0.5 ** ((worked - i.born) / i.half_life) for i in items]
        yield Day(number, written, chance.choices(items, weights, k=_ASKS) if items else [])
        items += written


def _item(chance: random.Random, kind: Kind, born: int, *, skewed: bool) -> Item:
    captured = kind in _CAPTURED
    importance = 2 if captured else chance.choice((2, 3, 3, 3, 3, 4, 4, 5))
    appeal, half_life = 1.0, 20.0
    if skewed:
        appeal = chance.lognormvariate(0, 1.5) * (0.1 if captured else 1.5 ** (importance - 3))
        half_life = 5 if captured else chance.choice((10, 30, 250))
    pinned = not captured and chance.random() < 0.02
    return Item(ids.new_id(), kind, importance, pinned, born, appeal, half_life)


def with_consolidation(days: list[Day]) -> Outcome:
    outcome, texts = Outcome(), sentences(3)
    protected: set[str] = set()
    now = _START
    with scratch_memory(lambda: now) as memory:
        for day in days:
            now = _START + day.number * times.DAY
            _live_through(memory, day, texts)
            protected |= {item.id for item in day.written if item.is_protected}
            outcome.live[day.number] = stats.gather(memory.ws).current - len(protected)
        outcome.regrets = stats.gather(memory.ws).regrets
        # By their events, since one that went and was asked for again would be back by now.
        events = (event for id in protected for event in memory.show(id).events)
        outcome.protected_lost = sum(event.action is Action.EVICT for event in events)
    return outcome


def _live_through(memory: Memory, day: Day, texts: Iterator[str]) -> None:
    now, who = memory.ws.now(), Provenance(Origin.AGENT)
    records = [
        Record(item.id, item.kind, next(texts), now, now, who, importance=item.importance)
        for item in day.written
    ]
    commit(memory.ws, records, deliberate=True)
    for item in day.written:
        if item.pinned:
            memory.act(item.id, Action.PIN)
    if day.asked:
        demand.get(memory.ws, [item.id for item in day.asked])
    while schedule.run_slice(memory.ws):
        pass


def with_lru(days: list[Day], sizes: dict[int, int]) -> int:
    """The regrets of least-recently-used eviction."""
    live: OrderedDict[str, None] = OrderedDict()
    regrets = 0
    for day in days:
        live |= {item.id: None for item in day.written if not item.is_protected}
        for item in (item for item in day.asked if not item.is_protected):
            regrets += item.id not in live
            live[item.id] = None
            live.move_to_end(item.id)
        while len(live) > sizes[day.number]:
            live.popitem(last=False)
    return regrets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="1,2,3")
    parser.add_argument("--days", type=int, default=365)
    arguments = parser.parse_args()
    seeds = [int(seed) for seed in arguments.seeds.split(",")]
    print("demand  seed written protected lost  asks regret LRU  live after each quarter")
    for skewed, seed in ((skewed, seed) for skewed in (True, False) for seed in seeds):
        days = list(year(seed, skewed=skewed, days=arguments.days))
        ours = with_consolidation(days)
        written = [item for day in days for item in day.written]
        ends = {day // _QUARTER: day for day in ours.live}.values()
        print(
            f"{'skewed' if skewed else 'even':7} {seed:4} {len(written):7} "
            f"{sum(item.is_protected for item in written):9} {ours.protected_lost:4} "
            f"{sum(len(day.asked) for day in days):5} {ours.regrets:6} "
            f"{with_lru(days, ours.live):3} {' '.join(f'{ours.live[day]:5}' for day in ends)}"
        )


if __name__ == "__main__":
    main()
