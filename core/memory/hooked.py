"""The facade as a hook opens it: with a deadline, and with its writes held until it has answered.

What a model was given is then on record only if the answer left, and a run that breaks off can
be done again from the start.
"""

from __future__ import annotations

from contextlib import ExitStack, contextmanager, suppress

from core.errors import StoreError
from core.memory import Memory
from core.memory.catching_up import catch_up
from core.records import Actor, Origin
from core.storage import meta
from core.workspace import BRIEF_WAIT, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from core.memory.capture import Heard
    from core.project import Project
    from core.storage.database import Database

_TICKETS = "hook tickets"
#: A ticket is asked for within a second of its commit, or never.
_MOST_TICKETS = 40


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

    def put_off_prompt(self, text: str) -> Heard | None:
        """Capture it after the answer, if this process lasts and what comes of it is plain."""
        foreseen = self.capture.foresee(text) if self.ws.is_warm else None
        return foreseen if foreseen and self._put_off("prompt", text, None) else None

    def put_off_turn(self, transcript: str | None, reply: str | None) -> bool:
        return self.ws.is_warm and self._put_off("stop", reply, transcript)

    def close(self) -> None:
        try:
            if self._has_put_off:
                from core.memory import backlog

                backlog.work_off(self.project, own=True)
        finally:
            super().close()

    def _put_off(self, event: str, text: str | None, transcript: str | None) -> bool:
        from core.memory import backlog

        self._has_put_off = self.settings.capture and backlog.add(self.ws, event, text, transcript)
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
        catch_up(ws)
    finally:
        ws.held = held
