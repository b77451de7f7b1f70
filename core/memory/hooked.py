"""The facade as a hook opens it: with a deadline, and with its writes held until it has answered.

What a model was given is then on record only if the answer left, and a run that breaks off can
be done again from the start.
"""

from __future__ import annotations

from contextlib import ExitStack, contextmanager, suppress

from ..model.errors import StoreBusy, StoreError
from ..model.records import Actor, Origin
from ..store import meta
from ..store.workspace import BRIEF_WAIT, Workspace
from . import Memory
from .catching_up import catch_up, finish_backlog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..project.location import Project
    from ..store.database import Database

_TICKETS = "hook tickets"
#: A ticket is asked for within a second of its commit, or never.
_MOST_TICKETS = 40
#: Characters in a prompt that a cold hook captures at once, as that costs it little more.
_SHORT = 600
#: For the work that a server does after its answer.
_SECONDS_AFTER = 4.0


class HookMemory(Memory):
    def __init__(
        self, project: Project, host: str, session: str | None, deadline: float, ticket: str | None
    ) -> None:
        """`ticket` names a run that was handed to the session's server, which this then is."""
        actor = Actor(Origin.HOOK, host, session, unattended=True)
        self.ws: _Holding = _Holding(project, actor, deadline=deadline, on_open=_catch_up_apart)
        self.ws.is_warm = ticket is not None
        self._ticket = ticket
        self._has_put_off = False

    def leave_own_jobs(self) -> None:
        """Before the store is opened, say that the answer does not depend on what this session
        has put off. A cold hook then leaves that to the turn's end, which loads capture anyway.
        """
        self.ws.does_own_jobs = self.ws.is_warm

    def can_wait(self, prompt: str) -> bool:
        """Whether capturing the prompt can wait until after the answer."""
        is_worth_it = (self.ws.is_warm or len(prompt) > _SHORT) and self.project.has_store
        if not is_worth_it:
            return False
        self.leave_own_jobs()
        if self._can_put_off(prompt) and self.capture.has_nothing_to_tell(prompt):
            return True
        self.ws.does_own_jobs = True
        finish_backlog(self.ws)
        return False

    def put_off_prompt(self, text: str) -> bool:
        return self._put_off("prompt", text, None)

    def take_for_a_script(self) -> None:
        """Nobody attends this session, so its prompts are not the person's."""
        if not self.settings.learn_from_scripts:
            loaded = self.ws.loaded_settings
            self.ws.loaded_settings = loaded.replace(settings=self.settings.replace(capture=False))

    def put_off_turn(self, transcript: str | None, reply: str | None) -> bool:
        is_possible = self.ws.is_warm and self._can_put_off(reply)
        return is_possible and self._put_off("stop", reply, transcript)

    @contextmanager
    def kept_if_busy(
        self, event: str, text: str | None, transcript: str | None = None
    ) -> Iterator[None]:
        """Around a capture. The hook still fails, but what was said waits in the backlog."""
        try:
            yield
        except StoreBusy:
            if self._can_put_off(text):
                self._put_off(event, text, transcript)
            raise

    def close(self) -> None:
        try:
            if self._has_put_off and self.ws.is_warm:
                from . import backlog

                backlog.work_off(self.project, _SECONDS_AFTER, own=True)
        finally:
            super().close()

    def _can_put_off(self, text: str | None) -> bool:
        from ..store.private_words import masked
        from . import backlog

        if not (self.settings.capture and backlog.has_room(self.project, text)):
            return False
        return not text or masked(self.ws.db, self.ws.actor.session, text) == text

    def _put_off(self, event: str, text: str | None, transcript: str | None) -> bool:
        from . import backlog

        self._has_put_off = backlog.add(self.ws, event, text, transcript)
        return self._has_put_off

    @contextmanager
    def writing(self, *, at_once: bool) -> Iterator[None]:
        """With `at_once`, the first write opens a transaction that lasts to the end."""
        ws = self.ws
        with ExitStack() as held:
            ws.held = held if at_once else None
            yield
            if self._ticket and ws.has_written:
                meta.put(
                    ws.db, _TICKETS, " ".join([self._ticket, *self._tickets()][:_MOST_TICKETS])
                )
        ws.held = None
        for what, details in ws.unlogged:
            ws.log(what, **details)

    def has_committed(self, ticket: str) -> bool:
        """Under the write lock, so that a server which is still at it has ended either way."""
        if not self.project.has_store:
            return False
        with self.ws.write():
            return ticket in self._tickets()

    def _tickets(self) -> list[str]:
        return str(meta.get(self.ws.db, _TICKETS) or "").split()


class _Holding(Workspace):
    held: ExitStack | None = None
    has_written = False
    does_own_jobs = True
    unlogged: tuple[tuple[str, dict[str, object]], ...] = ()

    @contextmanager
    def write(self) -> Iterator[Database]:
        if self.held is not None and not self.has_written:
            self.held.enter_context(super().write())
            self.has_written = True
        with super().write() as db:
            yield db

    def write_if_free(self, change: Callable[[Database], None]) -> None:
        if self.held is None:
            return super().write_if_free(change)
        if self.db.path and not self.has_written:
            with suppress(StoreError, OSError):
                self.held.enter_context(self.db.write(BRIEF_WAIT))
                self.has_written = True
        return change(self.db) if self.has_written else None

    def log(self, what: str, **details: object) -> None:
        if self.held is None:
            super().log(what, **details)
        else:
            self.unlogged += ((what, details),)


def _catch_up_apart(ws: Workspace) -> None:
    """It is nobody's answer, and may be long."""
    assert isinstance(ws, _Holding)
    held, ws.held = ws.held, None
    try:
        catch_up(ws, own_jobs=ws.does_own_jobs)
    finally:
        ws.held = held
