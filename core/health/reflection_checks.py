"""What doctor finds of the model that reads sessions for lessons."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..hosts.wiring import mod_checks
from ..hosts.wiring.site import Site
from ..learn.reflection import conversations, outcomes, readers, running
from ..learn.reflection.conversations import Part
from ..llm import reflector
from ..llm.question import Unanswered
from ..model import times
from ..model.checks import Check, Level
from ..store.workspace import Workspace
from . import activity

_NAME = "reflect"
_TURN_OFF = 'To do without it, run "backstory config set reflect_with none".'
#: The mod and the hook of a session's start run side by side, so either may be first.
_SAME_START = 30 * times.SECOND


def checks(ws: Workspace) -> Iterator[Check]:
    if readers.is_named(ws.settings):
        yield from _named_reader(ws)
    elif readers.is_left_to_hosts(ws.settings):
        yield from _claude_mod(ws)


def _named_reader(ws: Workspace) -> Iterator[Check]:
    try:
        reflector.chosen(ws.project, ws.settings)
    except Unanswered as error:
        yield Check(_NAME, Level.PROBLEM, str(error), _TURN_OFF)
        return
    heading = f"Ended sessions go to {reflector.destination(ws.project, ws.settings)}."
    retry = '"backstory reflect" tries them again now.'
    yield from _progress(ws, heading, conversations.waiting(ws), retry)


def _claude_mod(ws: Workspace) -> Iterator[Check]:
    project, carried = ws.project, readers.last_carried(ws, "claude")
    site = Site(Path(project.root), Path(project.main_root), None, Path(project.home), os.environ)
    if not mod_checks.is_expected(site):
        return
    was_missed = _last_start(ws, "claude") > carried + _SAME_START
    obstacle = mod_checks.obstacle(site)
    if not obstacle and (was_missed or not carried):
        obstacle = mod_checks.old_client()
    if not obstacle and was_missed:
        obstacle = (
            "The mod did not run in the latest session",
            "Start a new one. If that does not help, look in Claude Code's /plugin for the reason.",
        )
    if obstacle:
        message = (
            f"{obstacle[0]}, so no model reads Claude Code's sessions. Where hooks run, the agent "
            "is invited to save instead."
        )
        yield Check(_NAME, Level.WARNING, message, obstacle[1])
    else:
        heading = "Claude Code's sessions are read by its own model."
        parts = conversations.waiting(ws, host="claude")
        yield from _progress(ws, heading, parts, "Later sessions try them again.")


def _last_start(ws: Workspace, host: str) -> int:
    runs = activity.hook_runs(activity.read(ws))
    starts = (x["at"] for x in runs if (x.get("event"), x.get("host")) == ("session-start", host))
    return int(max(starts, default=0))


def _progress(ws: Workspace, heading: str, parts: Iterable[Part], retry: str) -> Iterator[Check]:
    settings = ws.settings
    waiting = [outcomes.attempts(ws.db, part.start) for part in parts]
    totals, calls = outcomes.totals(ws.db), running.calls_today(ws)
    yield Check(
        _NAME,
        Level.WARNING if waiting and calls >= settings.reflect_calls else Level.OK,
        f"{heading} Requests answered: {totals['answers']:,}, waiting: {len(waiting):,}. "
        f"Lessons kept: {totals['kept']:,}, dropped: {totals['dropped']:,}. "
        f"Calls today: {calls} of {settings.reflect_calls}.",
    )
    # One that was cut off is simply asked again.
    if failed := [made for made in waiting if made.tries and made.error != running.UNFINISHED]:
        last = max(failed, key=lambda made: made.at)
        spent = sum(made.tries >= running.MOST_TRIES for made in failed)
        yield Check(
            _NAME,
            Level.PROBLEM if readers.is_named(settings) else Level.WARNING,
            f"Requests that failed: {len(failed):,}, of which {spent:,} are no longer retried. "
            f"Last, on {times.day(last.at)}: {last.error or 'a purge cleared the message.'}",
            f"Nothing is lost. {retry}",
        )
