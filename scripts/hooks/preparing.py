"""The worker's side of `prepared`: answer the next session's start ahead of time.

It repeats the last real start for a made-up session, and notes all that the answer rests on. This
is the last thing that a worker does, and never runs in a server.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from core import hosts
from core.hosts.claude_state import claude_state_file
from core.hosts.host import Payload
from core.model.errors import StoreError
from core.project.files import write_atomically
from core.project.location import Project
from core.project.paths import let_settle
from core.store import journal
from core.worker import starts
from core.worker.noting import Noting
from core.worker.starts import Start
from scripts.hooks import last_start, once, prepared, session_start, wire
from scripts.hooks.hook_run import HookRun
from scripts.hooks.inputs import Unfit, Watcher
from scripts.hooks.prepared import SESSION

assert sys.platform != "win32"

#: A few things change with time alone, such as whether old work counts as left behind.
_LIFE_SECONDS = 86_400


def prepare_after(hook: HookRun) -> None:
    """For the host, checkout and variables of the hook that left this worker behind."""
    project, payload = hook.project, hook.payload
    if payload and payload.session and (asked := last_start.load(project, payload.host)):
        for name, value in os.environ.items():
            os.environ[name] = value.replace(payload.session, SESSION.decode())
        with suppress(Unfit, OSError, StoreError):  # the next start then goes the long way
            _prepare(project, *asked)


def _prepare(project: Project, arguments: list[str], cwd: str, data: bytes) -> None:
    @contextmanager
    def starting() -> Iterator[tuple[Noting, Payload]]:
        hook = HookRun(arguments, os.environ, cwd, lambda _: None, time.monotonic())
        hook.read(data)
        if not (hook.payload and hook.project.folder == project.folder):
            raise Unfit
        with closing(hook):
            yield hook.open(), hook.payload

    def rehearse() -> Start:
        with starting() as (noting, payload):
            host = hosts.load(payload.host)
            if host.wiring_notice(project.main_root, os.environ):  # its file is not watched
                raise Unfit
            reply = session_start.handle(noting, payload, host.room("session-start"))
            answer = reply.worded("session-start", payload, noting.ws.project)
            start = starts.rehearsed(noting.ws, payload, answer, prepared.NOW.decode())
            if not (start and last_start.can_be_prepared(noting.ws, payload)):
                raise Unfit
            return start

    assert project.folder
    os.chdir(cwd)
    with starting() as (noting, _):
        session_start.catch_up(noting.ws)
    os.makedirs(waiting := os.path.join(project.folder, journal.FOLDER), 0o700, exist_ok=True)
    let_settle()
    # The client looks at the journal itself, and Claude Code rewrites its state whenever it starts.
    unwatched = [waiting, claude_state_file(os.environ)]
    # A reflog grows with each commit. What is read from one changes only with HEAD or a tip.
    unwatched += [f"{project.checkout.common_dir}/logs/"] if project.checkout else []
    with closing(Watcher(*unwatched)) as watcher:
        # The first run loads every module. It also shows that git's answers were no accident.
        before = rehearse()
        watcher.begin()
        start = rehearse()
    if start.answer == before.answer and watcher.is_settled():
        asked = wire.installation(), arguments, cwd, data
        ready = {"asked": asked, "folder": project.folder, "journal": waiting, **watcher.inputs()}
        _store(
            project.home,
            project.folder,
            prepared.name_for(arguments, cwd),
            ready | _answering(start),
        )


def _answering(start: Start) -> dict[str, Any]:
    now = time.time()
    return {
        "since": now,
        "until": min(now + _LIFE_SECONDS, start.holds_until or float("inf")),
        "firing": once.firing("session-start", start.payload)[1:],
        "most": journal.MOST_STARTS,
        "sort": f".{journal.STARTED}",
        "entry": json.dumps(start.entry).encode(),
        "answer": start.answer.encode(),
    }


def _store(home: str, folder: str, name: str, ready: dict[str, Any]) -> None:
    """A purge changes the store first, and takes the journal's lock before it deletes this."""
    with journal.working(folder, 1.0):
        if any(prepared.stamp(path, watch) != was for path, watch, was in ready["paths"]):
            return
        write_atomically(
            path := os.path.join(folder, f"prepared-{name}"), prepared.packed(ready), durable=False
        )
    os.makedirs(links := os.path.join(home, prepared.LINKS), mode=0o700, exist_ok=True)
    for link in os.scandir(links):
        if link.name == name or not os.path.exists(link):
            os.remove(link)
    os.symlink(path, os.path.join(links, name))
