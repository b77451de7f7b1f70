"""The state of a memory in figures. Nothing here reads the whole store.

`tiers` is scaled from a sample in a large store. `regrets` counts evicted records that were wanted
again. `activity` covers only what the log still holds, its last 1 to 2 MB.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..model import dates, times
from ..model.records import Action, Status
from ..project.files import size
from ..recall import anchored
from ..recall.search import semantics
from ..recall.search.semantics import VectorStatus
from ..store import anchors, duplicates, entries, failures, sessions
from ..store.failures import Failure
from ..store.workspace import Workspace
from ..text.quoting import as_data
from ..upkeep import ageing, backups
from ..upkeep.ageing import Tiers, census
from . import activity
from .activity import Activity, Line

_MOST_CITATIONS = 500


@dataclass(frozen=True)
class Stats:
    project: str
    database: str | None  #: None until something is saved
    bytes: int  #: of the database and its WAL
    last_backup: int | None
    by_status: dict[str, int]
    by_kind: dict[str, int]  #: of current records
    tiers: Tiers
    evictions: int
    regrets: int
    flags: dict[str, int]  #: records, but pairs for `possible_duplicate`
    search: VectorStatus
    hook_failures: int
    last_failure: Failure | None
    skipped_lines: dict[str, int]  #: of transcripts, by reason
    activity: Activity

    @property
    def current(self) -> int:
        return self.by_status.get(Status.CURRENT, 0)

    @property
    def records(self) -> int:
        return sum(self.by_status.values())

    def as_json(self) -> dict[str, Any]:
        last = self.last_failure
        return {
            "records": self.records,
            "current": self.current,
            **asdict(self),
            "search": self.search.as_json(),
            "last_backup": self.last_backup and dates.iso(self.last_backup),
            "last_failure": last and {**last.as_dict(), "at": dates.iso(last.at)},
        }

    def lines(self) -> list[str]:
        return [f"{name}: {as_data(text)}" for name, text in self._rows() if text]

    def _rows(self) -> Iterator[tuple[str, str]]:
        where = f"{self.database} ({size(self.bytes)})" if self.database else "nothing saved yet"
        yield "Project", f"{self.project}, {where}"
        yield "Records", _listed(self.by_status) or "0"
        yield "Current", _listed(self.by_kind)
        yield "Tiers", str(self.tiers) if self.current else ""
        yield "Evictions", f"{self.evictions:,}, of which {self.regrets:,} regretted"
        yield "Flags", _listed(self.flags)
        yield "Search", _search(self.search)
        yield "Verdicts", _listed(self.activity.verdicts)
        if (hooks := self.activity.hooks).runs:
            took = "" if hooks.median_ms is None else f", median {hooks.median_ms:,.0f} ms"
            yield "Recent hook runs", f"{hooks.runs:,}{took}"
        if count := self.activity.injections:
            yield "Recent injections", f"{count:,}, about {self.activity.tokens:,} tokens in all"
        last = self.last_failure
        latest = f"; last on {times.day(last.at)} ({last.event}): {last.error}" if last else ""
        yield "Hook failures", f"{self.hook_failures:,}{latest}"
        yield "Hook payloads skipped", _listed({"unusable": self.activity.skipped_payloads})
        yield "Transcript lines skipped", _listed(self.skipped_lines)
        if self.database:
            yield "Last backup", times.day(self.last_backup) if self.last_backup else "none yet"


def gather(ws: Workspace, log: Sequence[Line] | None = None) -> Stats:
    """`log` is the activity log, for a caller who has read it already."""
    db, view, folder = ws.db, ws.view, ws.project.folder
    by_status: Counter[str] = Counter()
    by_kind: Counter[str] = Counter()
    for (status, kind), (count, _size) in entries.totals(db, view).items():
        by_status[status] += count
        if status == Status.CURRENT:
            by_kind[kind] += count
    failed = failures.recent(ws.project)
    return Stats(
        project=ws.project.name,
        database=db.path,
        bytes=backups.bytes_on_disk(db.path),
        last_backup=next((backup.at for backup in backups.existing(folder)), None),
        by_status=dict(by_status.most_common()),
        by_kind=dict((+by_kind).most_common()),
        tiers=census(ws, by_status[Status.CURRENT]),
        evictions=ageing.count_events(db, Action.EVICT.value),
        regrets=ageing.count_regrets(db),
        flags={
            "pinned": ageing.count_pinned(db, view),
            "disputed": ageing.count_disputed(db, view),
            "possible_duplicate": duplicates.count_open(db, view),
            **_stale(ws),
        },
        search=semantics.status(ws, probe=False),
        hook_failures=len(failed),
        last_failure=failed[-1] if failed else None,
        skipped_lines=sessions.skipped(ws.db),
        activity=activity.summarise(activity.read(ws) if log is None else log),
    )


def _stale(ws: Workspace) -> dict[str, int]:
    """Counting them means looking at every cited file, so it is left to `review` beyond a few."""
    too_many = len(anchors.cited_after(ws.db, 0, _MOST_CITATIONS + 1)) > _MOST_CITATIONS
    return {} if too_many else {"stale": len(anchored.stale(ws))}


def _search(status: VectorStatus) -> str:
    model = f" with {status.model}, {status.pending:,} vectors pending" if status.model else ""
    return f"{status.mode}{model}" + (f". {status.problem}" if status.problem else "")


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
