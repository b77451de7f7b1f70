"""The work that upkeep does by itself. Each chore takes one short step and says if more remain."""

from __future__ import annotations

from collections.abc import Callable

from ..lessons import candidates
from ..model.errors import StoreError
from ..model.times import DAILY, DAY
from ..store import duplicates, keyword_index, meta, tombstones
from ..store.rows import last_seq
from ..store.workspace import Workspace
from . import ageing, backups
from .eviction import consolidate_after
from .purge.scrubbing import scrub
from .sweep import sweep_after

_BATCH = 200
#: Hosts drop a session's transcript at about this age, and it can no longer be resumed.
_CONTEXT_DAYS = 30
#: The file cannot be copied in slices, so that starts only if it would end in time at this rate.
_BYTES_A_SECOND = 8_000_000
_UNBACKED = 7 * DAY
#: Records that the worker or a command compares in a day.
_FEW = 30
#: A scrub rewrites the whole file, so one that a reader spoiled is not tried again at once.
_RETRY = DAY // 24
_CONSOLIDATED, _COMPARED, _SCRUB_TRIED = "consolidated_to", "compared_to", "scrub_tried_at"


def _scrub(ws: Workspace) -> bool:
    now = ws.now()
    if (
        tombstones.unscrubbed(ws.db)
        and _can_copy_in_time(ws)
        and not 0 <= now - (meta.get(ws.db, _SCRUB_TRIED) or 0) < _RETRY
    ):
        _remember(ws, _SCRUB_TRIED, now)
        if scrub(ws).finished:
            _remember(ws, _SCRUB_TRIED, None)
    return False


def _lapse(ws: Workspace) -> bool:
    return len(candidates.lapse(ws, _BATCH)) == _BATCH


def _consolidate(ws: Workspace) -> bool:
    if not ws.settings.upkeep:
        return False
    reached = consolidate_after(ws, meta.get(ws.db, _CONSOLIDATED) or 0)
    _remember(ws, _CONSOLIDATED, reached)
    return reached is not None


def _refold(ws: Workspace) -> bool:
    return keyword_index.refold(ws.db)


def _trim(ws: Workspace) -> bool:
    with ws.write() as db:
        duplicates.drop_superseded(db)
        return ageing.drop_contexts(db, ws.now() - _CONTEXT_DAYS * DAY, _BATCH) == _BATCH


def _backup(ws: Workspace) -> bool:
    if not last_seq(ws.db) or _is_backed_up(ws, within=DAILY):
        return False
    if _can_copy_in_time(ws):
        backups.take(ws, backups.AUTOMATIC, wait=0)
    elif not _is_backed_up(ws, within=_UNBACKED):
        raise StoreError(
            "The memory has no backup from the last week, and is too large to copy after a hook. "
            'Run "backstory backup", or connect the MCP server, which does it daily.'
        )
    return False


def _can_copy_in_time(ws: Workspace) -> bool:
    left = ws.time_left()
    return left is None or backups.bytes_on_disk(ws.db.path) <= left * _BYTES_A_SECOND


def _is_backed_up(ws: Workspace, within: int) -> bool:
    now = ws.now()
    return any(0 <= now - backup.at < within for backup in backups.existing(ws.project.folder))


def _dedupe(ws: Workspace, limit: int | None = None) -> bool:
    start, last = meta.get(ws.db, _COMPARED) or 0, last_seq(ws.db)
    if not ws.settings.upkeep or start >= last:
        return False
    reached = sweep_after(ws, start, limit)
    _remember(ws, _COMPARED, reached or last)
    return reached is not None


def _dedupe_a_little(ws: Workspace) -> bool:
    _dedupe(ws, _FEW)
    return False


def _judge(ws: Workspace) -> bool:
    if not (ws.settings.upkeep and ws.settings.llm_model):
        return False

    def next_pair() -> object:
        return duplicates.open_pairs(ws.db, ws.view, 1, unjudged=True)

    from .judging import judge_open

    before = next_pair()
    judge_open(ws, 1)
    return next_pair() != before


def _remember(ws: Workspace, name: str, value: int | None) -> None:
    if meta.get(ws.db, name) != value:
        with ws.write() as db:
            meta.put(db, name, value)


CHORES: dict[str, Callable[[Workspace], bool]] = {
    "scrub": _scrub,
    "lapse": _lapse,
    "consolidate": _consolidate,
    "trim": _trim,
    "refold": _refold,
    "backup": _backup,
    # It is timed under a name of its own, so that running out of time does not put the server off.
    "backup in time": _backup,
    "dedupe": _dedupe,
    "dedupe a little": _dedupe_a_little,
    "judge": _judge,
}
