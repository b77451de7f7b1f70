"""Doctor's checks of the settings, the disk, the backups and the hooks. None reads a record."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from ..model import times
from ..model.checks import Check, Level
from ..model.errors import StoreBusy, StoreError
from ..project.files import read_small, write_atomically
from ..project.sessions import is_off
from ..store import failures, journal, loss
from ..store.failures import Failure
from ..store.workspace import Workspace
from ..upkeep import backups
from . import activity
from .stoppages import unwritable
from .stores import written_at

FIX = 'Run "backstory doctor --fix".'
_SEEN = "failures.seen"
_PROBLEM_DAYS, _WARNING_DAYS = 1, 14
_SPARE_BYTES = 20_000_000
_LONGEST_WAIT = 600 * times.SECOND
_LAST_RUNS = 20


def settings(ws: Workspace) -> Iterator[Check]:
    problems = ws.loaded_settings.problems
    for problem in problems:
        yield Check("settings", Level.PROBLEM, problem, "Correct it there.")
    if not problems:
        yield Check("settings", Level.OK, "All are known and valid.")
    if is_off(os.environ):
        message = "BACKSTORY_OFF is set, so hooks record, give and refuse nothing."
        yield Check("settings", Level.WARNING, message, "Unset it before you start an agent.")


def disk(ws: Workspace) -> Iterator[Check]:
    if reason := unwritable(ws.project):
        remedy = "Free some space or correct its access, or set BACKSTORY_HOME to another folder."
        yield Check("disk", Level.PROBLEM, reason, remedy)
        return
    folder = loss.nearest_folder(ws.project)
    free = shutil.disk_usage(folder).free
    # A backup, a purge and a repair each need room for a copy.
    if free < 2 * backups.bytes_on_disk(ws.project.database) + _SPARE_BYTES:
        level = Level.PROBLEM if free < _SPARE_BYTES // 20 else Level.WARNING
        message = f"The disk holding {folder} is nearly full: {free // 1_000_000} MB are free."
        yield Check("disk", level, message, "Free some space.")


def backed_up(ws: Workspace) -> Iterator[Check]:
    remedy = '"backstory backup" makes one now.'
    if kept := backups.existing(ws.project.folder):
        message = f"{len(kept)} kept, the last on {times.day(kept[0].at)}."
        behind = written_at(ws.project.database or "") - kept[0].at > _WARNING_DAYS * times.DAY
        yield Check(
            "backups", Level.WARNING if behind else Level.OK, message, remedy if behind else None
        )
    elif ws.project.has_store:
        yield Check("backups", Level.OK, "None yet.", remedy)


def upgraded(ws: Workspace) -> Iterator[Check]:
    """An earlier version's server sends people here, and cannot know why it fails."""
    for backup in backups.existing(ws.project.folder):
        if backup.sort.startswith("format") and ws.now() - backup.at < _WARNING_DAYS * times.DAY:
            message = (
                f"The store was upgraded on {times.day(backup.at)}. In a session that began "
                "before that, memory tools fail and save nothing."
            )
            yield Check("upgrade", Level.OK, message, "Restart any such session.")
            return


def hook_failures(ws: Workspace) -> Iterator[Check]:
    if not (failed := _unseen(ws)):
        yield Check("hooks", Level.OK, "No recent failures.")
        return
    last = failed[-1]
    is_fresh = ws.now() - last.at < _PROBLEM_DAYS * times.DAY
    yield Check(
        "hooks",
        Level.PROBLEM if is_fresh else Level.WARNING,
        f"Failed runs: {len(failed):,}. Last, on {times.day(last.at)} ({last.event}): {last.error}",
        'Once the cause is mended, "backstory doctor --fix" clears this.',
    )


def clear_hook_failures(ws: Workspace) -> Iterator[Check]:
    """They stay in the log and in stats, and stop counting as something wrong."""
    if failed := _unseen(ws):
        last = failed[-1]
        write_atomically(_seen_path(ws), str(last.at))
        message = f"Cleared failed runs: {len(failed):,}. Last ({last.event}): {last.error}"
        yield Check("hooks", Level.FIXED, message)
    else:
        yield from hook_failures(ws)


def journal_waiting(ws: Workspace) -> Iterator[Check]:
    """Opening the store applies the journal, so an old entry that is still there is stuck."""
    folder, entries = ws.project.folder, journal.waiting(ws.project.folder)
    if not (folder and entries):
        return
    try:
        since = os.stat(entries[0].path).st_mtime_ns // 1000
    except FileNotFoundError:  # the worker is getting on with them
        return
    if ws.now() - since > _LONGEST_WAIT:
        cause, remedy = _why_stuck(ws, folder)
        count = f"Events from hooks that wait to be stored: {len(entries):,}"
        message = f"{count}, the first since {times.day(since)}. {cause}"
        level = Level.PROBLEM if len(entries) >= journal.MOST else Level.WARNING
        yield Check("journal", level, message, f"None of them is lost. {remedy}")


def _why_stuck(ws: Workspace, folder: str) -> tuple[str, str]:
    if not ws.project.has_store:
        return "The store is gone.", "They are stored once there is one again."
    if reason := unwritable(ws.project):
        return reason, "Free some space or correct its access."
    try:
        with journal.working(folder, 0), ws.db.write(0):
            pass
    except StoreBusy:
        return "Another process is holding the store.", "Wait for it, or end it if it hangs."
    except StoreError as error:
        return str(error), "They are stored once that is mended."
    if failed := [each for each in _unseen(ws) if each.event == "worker"]:
        return f"The last try failed: {failed[-1].error}", "They are stored once that is mended."
    return "There were too many for one command.", "Each command and hook stores more."


def hook_paths(ws: Workspace) -> Iterator[Check]:
    """Cold is slower and recalls by keywords alone, but is no fault."""
    if runs := activity.hook_runs(activity.read(ws))[-_LAST_RUNS:]:
        warm, last = sum(x.get("warm") is True for x in runs), runs[-1]
        message = (
            f"The last run ({last.get('event')}) was {'warm' if last.get('warm') else 'cold'}. "
            f"Of the last {len(runs)}: {warm} warm, by the session's server, "
            f"and {len(runs) - warm} cold."
        )
        yield Check("hooks", Level.OK, message)


def payloads(ws: Workspace) -> Iterator[Check]:
    if skipped := activity.skipped_payloads(
        activity.read(ws), ws.now() - _WARNING_DAYS * times.DAY
    ):
        message = f"Runs that did nothing, as the host sent no usable payload: {skipped:,}."
        yield Check("hooks", Level.WARNING, message, 'If it goes on, run "backstory init" again.')


def _unseen(ws: Workspace) -> list[Failure]:
    seen = (read_small(_seen_path(ws)) or "").strip()[:20]
    since = max(int(seen) if seen.isdecimal() else 0, ws.now() - _WARNING_DAYS * times.DAY)
    return [failure for failure in failures.recent(ws.project) if failure.at > since]


def _seen_path(ws: Workspace) -> str:
    return os.path.join(ws.project.folder or ws.project.home, _SEEN)
