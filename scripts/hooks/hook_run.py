"""One hook, from its payload to its answer and its notes, in its own process or in a server."""

from __future__ import annotations

import json
import os
import sys
import time
from collections import ChainMap

from core import hosts
from core.hosts.events import EVENTS
from core.hosts.host import session_in
from core.project import location, sessions
from core.project.home import find_home
from core.store import failures
from scripts.hooks import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, MutableMapping
    from types import ModuleType

    from core.hosts.host import Payload
    from core.project.location import Project
    from core.worker.noting import Noting
    from scripts.hooks.reply import Reply

#: What a hook may add when it has to bring the digest too.
_BESIDE_A_DIGEST = 2_000
#: For a round of the worker. What is left then waits for the next.
_WORKER_SECONDS = 20.0


class HookRun:
    def __init__(
        self,
        arguments: list[str],
        environ: MutableMapping[str, str],
        cwd: str,
        say: Callable[[bytes], None],
        started: float,
        ticket: str | None = None,
        *,
        in_server: bool = False,
    ) -> None:
        """The arguments, variables and folder are the hook process's. `say` hears the answer, once.

        An event that is run twice under one `ticket` is applied once.
        """
        self.event, self._options = wire.parse(arguments)
        self.arguments, self.data = arguments, b""
        self.seconds = EVENTS[self.event].deadline if self.event in EVENTS else 1.0
        self.started = started
        self._environ, self.cwd, self._ticket = ChainMap({"PWD": cwd}, environ), cwd, ticket
        self._listener: Callable[[bytes], None] | None = say
        self.payload: Payload | None = None
        self._project: Project | None = None
        self._noting: Noting | None = None
        self._in_server = in_server
        self._is_repeat = False  # a server has answered, so nobody hears this run

    def read(self, data: bytes) -> bool:
        """Take in the host's payload, and say whether it asks for anything."""
        if self.event not in EVENTS:
            raise ValueError(f"There is no hook event {self.event!r}.")
        self.data = data
        text = data.decode("utf-8", "replace").lstrip("\ufeff")
        fields = json.loads(text) if text.strip() else None
        if sessions.is_off(self._environ):
            sessions.withhold(
                self._home(), session_in(fields) if isinstance(fields, dict) else None
            )
        elif isinstance(fields, dict):
            host, via = map(self._options.get, ("--host", "--via"))
            payload = hosts.read(self.event, host, fields, self._environ)
            self.payload = payload and payload.replace(wiring=f"{host or hosts.DEFAULT}/{via}")
        elif not self._in_server:
            self._log(self.project, skipped=True)
        return self.payload is not None

    @property
    def project(self) -> Project:
        if self._project is None:
            self._project = self._locate()
        return self._project

    def perform(self, share: float, *, answered: bool = False) -> None:
        """Answer within this share of the deadline. A server may have `answered` already."""
        self._is_repeat = answered
        if payload := self.payload:
            module = f"scripts.hooks.{EVENTS[self.event].handler}"
            __import__(module)
            handler = sys.modules[module]
            if self._is_wanted(handler, payload):
                self._handle(handler, payload, self.started + self.seconds * share)
        self._say(None)

    def open(self, deadline: float | None = None) -> Noting:
        from core.worker.noting import Noting

        assert self.payload
        sees, deadline = EVENTS[self.event].sees, deadline or self.started + self.seconds
        self._noting = Noting(self.project, self.payload, deadline, self._ticket, sees)
        self._noting.ws.is_warm = self._in_server
        return self._noting

    def fail(self, error: BaseException) -> None:
        if sessions.is_off(self._environ):
            self._say(None)
        try:
            project: Project | None = self.project
        except Exception:
            project = None
        place = project.main_root if project else self.payload.cwd if self.payload else None
        failures.log(self._home(), project.folder if project else None, self.event, error, place)
        if project:
            self._log(project, ok=False)
        if project and self.event == "session-start":
            from core.health import notices
            from scripts.hooks.reply import with_notices

            self._say(with_notices("", [notices.notice(project)]))
        elif project and self._listener and isinstance(error, Exception):
            from scripts.hooks.reply import Reply

            self._say(Reply(failure=error))
        self._say(None)

    def close(self) -> None:
        if self._noting:
            self._noting.ws.close()

    @property
    def needs_worker(self) -> bool:
        return self._noting is not None and self._noting.needs_worker

    def work(self, seconds: float = _WORKER_SECONDS) -> None:
        """Be the worker, if what was noted should not wait. Nobody is left to hear of a failure."""
        if not self.needs_worker:
            return
        from core.worker import rounds

        try:
            rounds.after_hook(self.project, self.event, seconds, with_upkeep=not self._in_server)
        except Exception as error:
            failures.log(self.project.home, self.project.folder, self.event, error)

    def _is_wanted(self, handler: ModuleType, payload: Payload) -> bool:
        is_unplaced = payload.in_root is False and self.event == "prompt" and payload.transcript
        if is_unplaced and not sessions.is_remembered(self._home(), payload.session):
            return False  # the turn's work will show whose prompt it is, and its end reads it
        host = hosts.load(payload.host)
        may_bring_digest = host.drops_start_context and host.room(self.event)
        always = may_bring_digest or not hasattr(handler, "concerns")
        if not (always or handler.concerns(self.project, payload)):
            return False
        if EVENTS[self.event].unanimous:
            return True
        from scripts.hooks.once import is_first

        folder, wiring = self.project.folder, map(self._options.get, ("--host", "--via"))
        return folder is None or is_first(folder, self.event, payload, *wiring)

    def _handle(self, handler: ModuleType, payload: Payload, deadline: float) -> None:
        noting = self.open(deadline)
        try:
            reply = self._reply(handler, noting, payload)
            self._say(reply)
            noting.answered(is_repeat=self._is_repeat)
            if reply and reply.failure:
                raise reply.failure
        finally:
            self._project = noting.ws.project
            if payload.in_root is not False:
                sessions.remember(self._project, payload.session)
        # A start also finds the sessions whose end no hook reported, and what is due a retry.
        if self.event in ("session-start", "session-end") and noting.ws.settings.reflect_with:
            from core.learn.reflection import readers

            readers.start(noting.ws, self._environ)
        self._log(self._project, ok=True)
        if self.event == "session-start" and sys.platform != "win32":
            from scripts.hooks import last_start

            asked = self.arguments, self.cwd, self.data
            if last_start.save(noting.ws, payload, *asked) and not self._in_server:
                noting.needs_worker = True

    def _reply(self, handler: ModuleType, noting: Noting, payload: Payload) -> Reply | None:
        """The handler's, after the digest if the session's start may not have brought it."""
        host, digest = hosts.load(payload.host), ""
        room = host.room(self.event)
        if (
            host.drops_start_context
            and room
            and self.event != "session-start"
            and not payload.agent
        ):
            from core.recall import openings

            digest = openings.unheard_start(noting.ws, room - _BESIDE_A_DIGEST - 1, sure=True)
        reply: Reply | None = handler.handle(noting, payload, _BESIDE_A_DIGEST if digest else room)
        if not digest:
            return reply
        from scripts.hooks.reply import Reply

        reply = reply or Reply()
        return reply.replace(context="\n".join(filter(None, (digest, reply.context))))

    def _locate(self) -> Project:
        home, payload = self._home(), self.payload
        named = self._options.get("--project") or self._environ.get("MEMORY_PROJECT_DIR")
        cwd = self._absolute(named or (payload and payload.cwd) or "")
        if (
            named
            or not payload
            or payload.in_root
            or payload.source in ("startup", "resume", "fork")
        ):
            return location.locate(cwd, home)
        return sessions.project_of(home, payload.session, cwd, payload.start_dir)

    def _home(self) -> str:
        given = self._options.get("--home") or self._environ.get("BACKSTORY_HOME")
        return find_home(given and self._absolute(given))

    def _absolute(self, path: str) -> str:
        return os.path.join(self.cwd, os.path.expanduser(path))

    def _say(self, reply: Reply | None) -> None:
        say, self._listener = self._listener, None
        text = ""
        if reply and (payload := self.payload):
            text = reply.worded(self.event, payload, self.project)
        if say:
            say(text.encode())
            if text and self.payload and not self._is_repeat:
                from core.recall import given

                project = self._noting.ws.project if self._noting else self.project
                given.add_answer(project, self.event, self.payload, text)

    def _log(self, project: Project, **outcome: bool) -> None:
        host = self.payload.host if self.payload else self._options.get("--host")
        outcome["warm"] = self._in_server
        via = self._options.get("--via", "")
        failures.log_run(project, self.event, host, via, time.monotonic() - self.started, outcome)
