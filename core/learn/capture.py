"""What the worker learns from each event of a live session."""

from __future__ import annotations

from collections.abc import Sequence

from ..hosts.items import Prompt, Reply, Summary
from ..lessons.errors import Ran, errors_of
from ..lessons.watching import has_failure_open
from ..model.records import Scope
from ..project.sessions import is_withheld
from ..store import contexts
from ..store.workspace import Workspace
from ..text import rules
from ..text.shell import Command
from ..text.typed import typed_text
from .invitations import Heard
from .session import Session


class Capture:
    """The host and the session are those of the workspace's actor."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def prompt(self, text: str, *, tells: bool = False) -> Heard:
        """Keep a prompt and its rules. `tells` promises that the person will hear the result."""
        if not (self._ws.settings.capture and (typed := typed_text(text))):
            return Heard()
        with self._ws.write():
            session = Session(self._ws)
            session.hear(Prompt(text), may_cross=tells)
            noted = session.noted()
            is_personal = any(scope is Scope.PERSONAL for *_, scope in noted)
            invites = not is_personal and rules.may_teach(typed) and session.invites()
            session.save(with_note=False)
        return Heard(invites, noted)

    def command(self, line: str, ok: bool | None, output: str = "") -> Ran:
        """Learn from a shell command that has ended."""
        # Where a hook is not told how a command ended, the transcript is learned from instead.
        if ok is None or not self._ws.settings.capture:
            return Ran.of(line, ok, output, errors_of(Command(line), output, ok=ok))
        with self._ws.write():
            session = Session(self._ws)
            errors = session.ran(line, ok, output)
            invites = session.failures.is_unexplained and session.invites()
            session.save(with_note=False)
        return Ran.of(line, ok, output, errors).replace(invites=invites)

    def edit(self, paths: Sequence[str]) -> None:
        """Note that files were changed, which may be what cures a failure."""
        ws = self._ws
        if has_failure_open(ws.project, ws.actor.session) and ws.settings.capture:
            with ws.write():
                session = Session(ws)
                session.failures.edited(paths)
                session.save(with_note=False)

    def turn(
        self,
        transcript: str | None,
        reply: str | None,
        *,
        over: bool = True,
        size: int | None = None,
    ) -> None:
        """Catch up with the transcript and the final reply, and bring the note up to date."""
        from .live_transcript import follow  # hooks load this module, but read no transcript

        if self._ws.settings.capture:
            follow(self._ws, transcript, Reply(reply) if reply else None, over=over, size=size)

    def summary(self, text: str) -> None:
        """Keep what the host wrote when it compacted the conversation."""
        if is_withheld(self._ws.project.home, self._ws.actor.session):
            return  # it retells what was said while Backstory was off
        if text.strip() and self._ws.settings.capture:
            with self._ws.write():
                session = Session(self._ws)
                session.hear(Summary(text))
                session.save()

    def end(self) -> None:
        """The session is over."""
        ws = self._ws
        if ws.actor.session and ws.project.has_store:
            with ws.write() as db:
                contexts.end(db, ws.actor.session, ws.now())
