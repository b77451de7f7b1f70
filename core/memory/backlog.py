"""Capture that a hook puts off until it has answered.

Each job is first a file beside the store, and whoever opens the store next does what is still
there. So a reader never misses a prompt or a turn, and a server that is killed loses none.
A job that is done twice, after a crash, leaves what it would have left once.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import closing, suppress

from ..model import times
from ..model.errors import StoreBusy, StoreError
from ..model.records import Actor, Origin, Provenance
from ..project.files import locked, read_small, write_atomically
from ..project.location import locate
from ..store import failures, tombstones
from ..store.workspace import Workspace
from ..text.redaction import redact
from .catching_up import BACKLOG, follow_changes, job_suffix, jobs_waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..project.location import Project

#: Past these, a hook does the work before it answers.
_MOST_JOBS, _LONGEST_TEXT = 20, 20_000
#: For one who has no deadline.
_SECONDS = 15.0
#: A scratch file this old was left by a kill, and its hook has done the work itself.
_ABANDONED_SECONDS = 60


def has_room(project: Project, text: str | None) -> bool:
    """Text with a secret or a private part never reaches a file."""
    if not project.has_store or len(jobs_waiting(project)) >= _MOST_JOBS:
        return False
    return not text or (len(text) <= _LONGEST_TEXT and redact(text)[0] == text)


def add(ws: Workspace, event: str, text: str | None, transcript: str | None = None) -> bool:
    """False if it could not be written. It takes no lock, since its hook may hold the store's."""
    folder = ws.project.folder
    if (
        text
        and folder
        and (purges := [*tombstones.read_ledger(folder), *tombstones.outer_purges(folder)])
    ):
        from ..store.hashes import Hashes

        text = Hashes(purges).without(text)
    job = {"event": event, "text": text, "transcript": transcript, "root": ws.project.root}
    who = {"host": ws.actor.host, "session": ws.actor.session, "at": ws.now()}
    job["branch"] = ws.project.checkout.branch() if ws.project.checkout else None
    job |= {"package": ws.project.package, "away": ws.project.away}
    name = f"{time.time_ns():020}-{os.urandom(2).hex()}{job_suffix(ws)}"
    try:
        os.makedirs(folder := _folder(ws.project), mode=0o700, exist_ok=True)
        write_atomically(os.path.join(folder, name), json.dumps({**job, **who}), durable=False)
    except OSError:
        return False
    return True


def work_off(project: Project, seconds: float | None = None, *, own: bool = False) -> None:
    """Do the jobs in order, while there is time.

    They stay while the store cannot be written. Whoever has added its `own` logs that, unless
    the store is only busy.
    """
    folder, seconds = _folder(project), _SECONDS if seconds is None else seconds
    deadline = time.monotonic() + seconds
    with suppress(OSError, StoreError), locked(f"{folder}.lock", seconds / 2):
        for name in jobs_waiting(project):
            path = os.path.join(folder, name)
            if name.startswith("."):
                with suppress(FileNotFoundError):
                    if time.time() - os.path.getmtime(path) > _ABANDONED_SECONDS:
                        os.remove(path)
            elif time.monotonic() < deadline and _is_over(project, path, deadline, own=own):
                os.remove(path)
            else:
                return


def _is_over(project: Project, path: str, deadline: float, *, own: bool) -> bool:
    """Whether the job is done, or never can be."""
    event = "backlog"
    try:
        job = json.loads(read_small(path) or "")
        event = str(job["event"])
        _do(project, job, deadline)
    except Exception as error:
        stays = isinstance(error, StoreError | OSError)
        if (own and not isinstance(error, StoreBusy)) or not stays:
            failures.log(project.home, project.folder, event, error)
        return not stays
    return True


def _do(project: Project, job: dict[str, Any], deadline: float) -> None:
    from .capture import Capture

    if job["root"] != project.root and os.path.isdir(job["root"]):
        checkout = locate(job["root"], project.home)
        project = checkout if checkout.folder == project.folder else project
    project = project.replace(package=job.get("package", ""), away=job.get("away", ""))
    actor = Actor(Origin.HOOK, job["host"], job["session"], unattended=True)
    with closing(_AsItWas(project, actor, deadline=deadline, on_open=follow_changes)) as ws:
        ws.branch = job["branch"]
        if ws.db.path:  # caught up as of now. What was said is then dated when it was said.
            delay = max(times.now() - job["at"], 0)
            ws.now = lambda: times.now() - delay
        if job["event"] == "prompt":
            Capture(ws).prompt(job["text"])
            return
        try:
            Capture(ws).turn(job["transcript"], job["text"])
        except OSError as error:  # a transcript that cannot be read would hold up all later jobs
            Capture(ws).turn(None, job["text"])
            failures.log(project.home, project.folder, job["event"], error)


class _AsItWas(Workspace):
    """By the time that a job is done, the checkout may be on another branch."""

    branch: str | None = None

    def provenance(self) -> Provenance:
        return super().provenance().replace(branch=self.branch)


def _folder(project: Project) -> str:
    return os.path.join(project.folder or project.home, BACKLOG)
