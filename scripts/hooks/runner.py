"""Running one hook so that it always exits 0, in time, with nothing stray on standard output.

Exit 2 would erase a prompt, block a compaction or force more turns, so arguments are read by
hand (parsers exit 2) and the process ends through `os._exit(0)` on every path.
"""

from __future__ import annotations

import _thread
import gc
import json
import os
import sys
import time

from core import hosts
from core.hosts.events import EVENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from core.hosts.host import Payload
    from core.memory import Memory, Project
    from scripts.hooks.reply import Reply


# Kept back from the work, for finishing a write and answering.
_MARGIN = 0.2
_BESIDE_A_DIGEST = 2_500


def run(arguments: list[str]) -> None:
    gc.disable()  # the process lives for milliseconds, and most of what it makes is modules
    try:
        hook = _Run(arguments)
        _thread.start_new_thread(hook.stop_when_late, ())
        try:
            hook.perform()
        except BaseException as error:
            hook.fail(error)
    finally:
        os._exit(0)


class _Run:
    def __init__(self, arguments: list[str]) -> None:
        self.started = time.monotonic()
        self.event, self.options = _parse(arguments)
        self.seconds = EVENTS[self.event].deadline if self.event in EVENTS else 1.0
        self.payload: Payload | None = None
        self.project: Project | None = None
        # One stray line would turn the whole answer into plain text for the model.
        self.stdout = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def perform(self) -> None:
        if self.event not in EVENTS:
            raise ValueError(f"There is no hook event {self.event!r}.")
        text = sys.stdin.buffer.read().decode("utf-8", "replace").lstrip("\ufeff")
        fields = json.loads(text) if text.strip() else None
        if not isinstance(fields, dict):
            self._log(skipped=True)
            return
        host = self.options.get("--host")
        self.payload = payload = hosts.read(
            self.event, host, fields, {**os.environ, "PWD": os.getcwd()}
        )
        if payload is None:
            return
        module = f"scripts.hooks.{EVENTS[self.event].handler}"
        __import__(module)
        handler = sys.modules[module]
        always = hosts.load(payload.host).drops_start_context or not hasattr(handler, "concerns")
        if not (always or handler.concerns(self._locate(), payload)):
            return
        from scripts.hooks.once import is_first

        folder = self._locate().folder
        via = self.options.get("--via")
        if folder is None or is_first(folder, self.event, payload, host, via):
            self._handle(handler, payload, hosts.load(payload.host).room(self.event))
            self._log(ok=True)

    def _handle(self, handler: ModuleType, payload: Payload, room: int) -> None:

        from core.memory import Memory, runs
        from core.records import Actor, Origin

        actor = Actor(Origin.HOOK, payload.host, payload.session, unattended=True)
        deadline = self.started + self.seconds * (1 - _MARGIN)
        with Memory(self._locate(), actor=actor, deadline=deadline) as memory:
            try:
                self._say(self._reply(handler, memory, payload, room))
            finally:
                self.project = memory.project
                if payload.in_root is not False:
                    runs.remember(memory.project, payload.session)

    def _reply(
        self, handler: ModuleType, memory: Memory, payload: Payload, room: int
    ) -> Reply | None:
        """The handler's, after the digest if the session's start may not have brought it."""
        digest = ""
        may_lack = hosts.load(payload.host).drops_start_context and self.event != "session-start"
        if may_lack and room and not payload.agent:
            digest = memory.context.unheard_start(room - _BESIDE_A_DIGEST, sure=True)
        reply: Reply | None = handler.handle(
            memory, payload, _BESIDE_A_DIGEST // 2 if digest else room
        )
        if not digest:
            return reply
        from scripts.hooks.reply import Reply

        reply = reply or Reply()
        return reply.replace(context="\n".join(filter(None, (digest, reply.context))))

    def stop_when_late(self) -> None:
        time.sleep(self.seconds)
        try:
            self.fail(TimeoutError(f"It was stopped at its deadline of {self.seconds} s."))
        finally:
            os._exit(0)

    def fail(self, error: BaseException) -> None:
        from core.memory import runs

        try:
            project: Project | None = self._locate()
        except Exception:
            project = None
        home = runs.find_home(self.options.get("--home"))
        runs.log(home, project.folder if project else None, self.event, error)
        self._log(ok=False)
        if project and self.event == "session-start":
            from scripts.hooks.reply import with_notices

            self._say(with_notices("", [runs.notice(project)]))

    def _locate(self) -> Project:
        from core.memory import runs

        if self.project is None:
            home, payload = runs.find_home(self.options.get("--home")), self.payload
            named = self.options.get("--project") or os.environ.get("MEMORY_PROJECT_DIR")
            if named or payload is None:
                self.project = runs.locate(named, home)
            elif payload.in_root or payload.source in ("startup", "resume", "fork"):
                self.project = runs.locate(payload.cwd, home)
            else:
                self.project = runs.project_of(
                    home, payload.session, payload.cwd, payload.start_dir
                )
        return self.project

    def _say(self, reply: Reply | None) -> None:
        if reply and self.payload:
            host = hosts.load(self.payload.host)
            text = host.answer(self.event, self.payload, reply.context, reply.notice)
            with open(self.stdout, "wb", closefd=False) as stdout:
                stdout.write(text.encode())

    def _log(self, **outcome: bool) -> None:
        from core.memory import runs

        if project := self.project or ("skipped" in outcome and self._locate()):
            host = self.payload.host if self.payload else self.options.get("--host")
            runs.log_run(project, self.event, host, time.monotonic() - self.started, outcome)


def _parse(arguments: list[str]) -> tuple[str, dict[str, str]]:
    """The event and the options. A flag from another version's wiring is ignored."""
    words, options = [], {}
    rest = iter(arguments)
    for word in rest:
        name, equals, value = word.partition("=")
        if name in ("--host", "--home", "--project", "--via"):
            options[name] = value if equals else next(rest, "")
        elif not word.startswith("-"):
            words.append(word)
    return next(iter(words), ""), options
