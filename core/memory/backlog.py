"""Capture that the session's server puts off until its hook has answered.

Each job is first a file beside the store, and whoever opens the store next does what is still
there. So a reader never misses a prompt or a turn, and a server that is killed loses none.
A job that is done twice, after a crash, leaves what it would have left once.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import closing, suppress

from core.base.locks import locked
from core.errors import StoreError
from core.memory.catching_up import BACKLOG, follow_changes
from core.project import locate
from core.records import Actor, Origin
from core.storage import failures
from core.text.redaction import redact
from core.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from core.project import Project

#: Past these, a hook does the work before it answers.
_MOST_JOBS, _LONGEST_TEXT = 20, 20_000
#: For another process that is at the backlog, and for one job.
_WAIT_SECONDS, _JOB_SECONDS = 0.5, 3.0


def add(ws: Workspace, event: str, text: str | None, transcript: str | None = None) -> bool:
    """False if it cannot be put off. Text with a secret or a private part never reaches a file."""
    if not ws.project.has_store or (
        text and (len(text) > _LONGEST_TEXT or redact(text)[0] != text)
    ):
        return False
    job = {"event": event, "text": text, "transcript": transcript, "root": ws.project.root}
    job |= {"host": ws.actor.host, "session": ws.actor.session}
    folder = _folder(ws.project)
    with suppress(OSError, StoreError), locked(f"{folder}.lock", _WAIT_SECONDS):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        if len(names := os.listdir(folder)) < _MOST_JOBS:
            number = max(map(int, filter(str.isdecimal, names)), default=0) + 1
            with open(os.path.join(folder, f"{number:09}"), "xb") as file:
                file.write(json.dumps(job).encode())
            return True
    return False


def work_off(project: Project, seconds: float | None = None, *, own: bool = False) -> None:
    """Do the jobs in order. They stay while the store cannot be written, which `own` jobs log."""
    folder, seconds = _folder(project), _JOB_SECONDS if seconds is None else seconds
    deadline = time.monotonic() + seconds
    with suppress(OSError, StoreError), locked(f"{folder}.lock", min(seconds, _WAIT_SECONDS)):
        for name in sorted(os.listdir(folder)):
            path, job = os.path.join(folder, name), {"event": "stop"}
            try:
                with open(path, "rb") as file, suppress(json.JSONDecodeError):  # never acknowledged
                    _do(project, job := json.load(file), deadline)
            except Exception as error:
                stays = isinstance(error, StoreError | OSError)
                if own or not stays:
                    failures.log(project.home, project.folder, job["event"], error)
                if stays:
                    return
            os.remove(path)


def _do(project: Project, job: dict[str, Any], deadline: float) -> None:
    from core.memory.capture import Capture

    if job["root"] != project.root and os.path.isdir(job["root"]):
        checkout = locate(job["root"], project.home)
        project = checkout if checkout.folder == project.folder else project
    actor = Actor(Origin.HOOK, job["host"], job["session"], unattended=True)
    with closing(Workspace(project, actor, deadline=deadline, on_open=follow_changes)) as ws:
        if job["event"] == "prompt":
            Capture(ws).prompt(job["text"])
        else:
            Capture(ws).turn(job["transcript"], job["text"])


def _folder(project: Project) -> str:
    return os.path.join(project.folder or project.home, BACKLOG)
