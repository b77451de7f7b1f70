"""`memory.capture`. The host and the session are those of the workspace's actor."""

from __future__ import annotations

from ..model.records import Scope
from ..model.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..learn.commands import Ran
    from ..learn.mining import Mined
    from ..store.workspace import Workspace


__all__ = ["Capture", "Mined"]


class Heard(Value):
    invites: bool = False  #: the agent should be invited to save a lesson
    rules: tuple[tuple[str, str, Scope], ...] = ()  #: each new rule's short id, words and scope


class Capture:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def prompt(self, text: str, *, tells: bool = False) -> Heard:
        """Keep a prompt and its rules. `tells` promises that the person will hear the result."""
        from ..hosts.items import Prompt
        from ..learn.session import Session
        from ..text import rules
        from ..text.typed import typed_text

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

    def keep_private(self, prompt: str) -> None:
        """Learn what not to store if the agent repeats it. This holds with capture off too."""
        from ..store import private_words

        private_words.remember(self._ws, self._ws.actor.session, prompt, is_now=True)

    def has_nothing_to_tell(self, text: str) -> bool:
        """Whether `prompt` is sure to return an empty `Heard`, so that it can wait."""
        from ..text import everywhere, rules
        from ..text.typed import typed_text

        typed = typed_text(text)
        if everywhere.found_in(typed) or rules.plain_rules(typed) or rules.orders_in(typed):
            return False
        if any(map(rules.changes_mind, rules.said_in(typed))):
            return False
        if not rules.may_teach(typed):
            return True
        from ..learn.invitations import may_invite
        from ..work.progress import Progress

        return not may_invite(self._ws, Progress())

    def command(self, line: str, ok: bool | None, output: str = "") -> Ran:
        """Learn from a shell command that has ended. `ok` is None where the host does not say."""
        from ..learn.commands import take_in

        return take_in(self._ws, line, ok, output)

    def edit(self, paths: Sequence[str]) -> None:
        """Note that files were changed, which may be what cures a failure."""
        from ..lessons.watching import has_failure_open

        ws = self._ws
        if has_failure_open(ws.project, ws.actor.session) and ws.settings.capture:
            from ..learn.session import Session

            with ws.write():
                session = Session(ws)
                session.learner.edited(paths)
                session.save(with_note=False)

    def turn(self, transcript: str | None, reply: str | None, *, over: bool = True) -> None:
        """Catch up with the transcript and the final reply, and bring the note up to date."""
        from ..hosts.items import Reply
        from ..learn.live_transcript import follow

        if self._ws.settings.capture:
            follow(self._ws, transcript, Reply(reply) if reply else None, over=over)

    def summary(self, text: str) -> None:
        """Keep what the host wrote when it compacted the conversation."""
        from ..hosts.items import Summary
        from ..learn.session import Session
        from ..project.sessions import is_withheld

        if is_withheld(self._ws.project.home, self._ws.actor.session):
            return  # it retells what was said while Backstory was off
        if text.strip() and self._ws.settings.capture:
            with self._ws.write():
                session = Session(self._ws)
                session.hear(Summary(text))
                session.save()

    def skipped(self) -> dict[str, int]:
        """How many transcript lines the hooks have passed over, by reason."""
        from ..store import sessions

        return sessions.skipped(self._ws.db)

    def mine(
        self,
        hosts: Sequence[str] = (),
        *,
        write: bool = False,
        progress: Callable[[int, int], None] | None = None,
        moved_from: Sequence[str] = (),
    ) -> Mined:
        """Read this project's past transcripts. `progress` gets bytes done and in all."""
        from ..learn.mining import mine
        from ..transfer.unlearning import bring_back

        mined = mine(self._ws, hosts, write=write, progress=progress, moved_from=moved_from)
        for entry in bring_back(self._ws) if write else ():
            mined.count(entry.record)
        return mined
