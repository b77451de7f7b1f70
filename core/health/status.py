"""Whether memory works, what it holds, what it did lately and what awaits a decision."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..guards.in_force import in_force
from ..guards.suggestions import suggestions
from ..model import dates, times
from ..model.checks import Check
from ..model.entries import Entry
from ..model.records import SESSION_KINDS, Origin, Status
from ..notes.offers import pending as pending_offers
from ..recall.search import semantics
from ..share.scopes import outer
from ..store import entries, failures, lookup
from ..store.failures import Failure
from ..store.workspace import Workspace
from ..upkeep import ageing
from . import activity, glance
from .reflection import Reading, reading
from .verdict import LATELY_DAYS, Condition, quick_checks, verdict
from .views import given
from .views.given import Delivery

_LATEST = 3


@dataclass(frozen=True)
class Hooks:
    """Counts are of the last few days, as far as the logs reach."""

    runs: int
    last_run: int | None
    failures: int
    last_failure: Failure | None


@dataclass(frozen=True)
class ProjectStatus:
    project: str
    has_store: bool
    condition: Condition
    days: int  #: what "lately" is
    hooks: Hooks
    search: str  #: the mode that would serve
    by_kind: dict[str, int]  #: current records of the project, without what sessions left
    episodes: int
    pinned: int
    guarded: int
    outside: dict[str, int]  #: current records, by scope
    learned: dict[str, int]  #: lately, by how: saved, said, lessons or imported
    latest_learned: tuple[Entry, ...]
    given: tuple[Delivery, ...]  #: lately, oldest first
    awaiting: dict[str, int]
    reading: Reading

    @property
    def latest_given(self) -> tuple[Delivery, ...]:
        return self.given[-_LATEST:][::-1]

    @property
    def given_counts(self) -> dict[str, int]:
        return {
            "texts": len(self.given),
            "sessions": len({each.session for each in self.given}),
            "tokens": sum(each.tokens for each in self.given),
            "refusals": sum(each.refused for each in self.given),
        }

    def as_json(self) -> dict[str, Any]:
        hooks, failure = self.hooks, self.hooks.last_failure
        return {
            "project": self.project,
            "has_store": self.has_store,
            "days": self.days,
            "hooks": {
                **asdict(hooks),
                "last_run": hooks.last_run and dates.iso(hooks.last_run),
                "last_failure": failure and {**failure.as_dict(), "at": dates.iso(failure.at)},
            },
            "search": self.search,
            "holds": {
                "memories": sum(self.by_kind.values()),
                "by_kind": self.by_kind,
                "episodes": self.episodes,
                "pinned": self.pinned,
                "guarded": self.guarded,
                **self.outside,
            },
            "learned": {**self.learned, "latest": [e.as_json() for e in self.latest_learned]},
            "given": {**self.given_counts, "latest": [e.as_json() for e in self.latest_given]},
            "awaiting": self.awaiting,
            "reading": asdict(self.reading),
        }


def gather(ws: Workspace, wiring: Sequence[Check]) -> ProjectStatus:
    """`wiring` is what doctor finds of the hosts."""
    found = verdict(ws, [*wiring, *quick_checks(ws)])
    guarded, offers = len(in_force(ws)), len(pending_offers(ws))
    since, current = ws.now() - LATELY_DAYS * times.DAY, _current(ws)
    outside = Counter(personal=0, linked=0)
    learned, latest = _learned(ws, since)
    for other in outer.around(ws):
        with other.spared():
            outside[other.project.scope.value] += _deliberate(_current(other)).total()
            if not other.is_linked:
                more, newest = _learned(other, since)
                learned.update(more)
                latest += newest
    return ProjectStatus(
        project=ws.project.name,
        has_store=ws.project.has_store,
        condition=found.condition,
        days=LATELY_DAYS,
        hooks=_hooks(ws, since),
        search=str(semantics.status(ws, probe=False).mode),
        by_kind=dict(_deliberate(current).most_common()),
        episodes=current["episode"],
        pinned=ageing.count_pinned(ws.db, ws.view),
        guarded=guarded,
        outside=dict(outside),
        learned=dict(learned),
        latest_learned=tuple(sorted(latest, key=lambda e: -e.record.recorded_at)[:_LATEST]),
        given=tuple(given.since(ws, since)),
        awaiting={
            **found.waiting.as_dict(),
            "suggested_guards": len(suggestions(ws)),
            "could_be_personal": offers,
        },
        reading=reading(ws),
    )


def _current(ws: Workspace) -> Counter[str]:
    totals = entries.totals(ws.db, ws.view).items()
    return Counter({kind: n for (status, kind), (n, _size) in totals if status == Status.CURRENT})


def _deliberate(current: Counter[str]) -> Counter[str]:
    return Counter({kind: count for kind, count in current.items() if kind not in SESSION_KINDS})


def _learned(ws: Workspace, since: int) -> tuple[Counter[str], list[Entry]]:
    counts = Counter(saved=0, said=0, lessons=0, imported=0)
    for origin, has_ref, count in glance.count_learned(ws.db, ws.view, since):
        if origin == Origin.HOOK:
            counts["lessons" if has_ref else "said"] += count
        else:
            counts["imported" if origin == Origin.IMPORT else "saved"] += count
    return counts, lookup.by_seqs(ws, glance.latest_learned(ws.db, ws.view, since, _LATEST))


def _hooks(ws: Workspace, since: int) -> Hooks:
    runs = [line["at"] for line in activity.hook_runs(activity.read(ws))]
    failed = [failure for failure in failures.recent(ws.project) if failure.at >= since]
    last = failed[-1] if failed else None
    return Hooks(sum(at >= since for at in runs), max(runs, default=None), len(failed), last)
