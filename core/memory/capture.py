"""`memory.capture`. The host and the session are those of the workspace's actor."""

from __future__ import annotations

from core import hosts
from core.base.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from core.capture.commands import Ran
    from core.capture.mining import Mined
    from core.hosts.items import Said
    from core.records import Scope
    from core.workspace import Workspace


__all__ = ["Capture", "Mined"]


class Heard(Value):
    invites: bool = False  #: the agent should be invited to save a lesson
    rules: tuple[tuple[str, str, Scope], ...] = ()  #: each new clear rule's short id and words


class Capture:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def prompt(self, text: str) -> Heard:
        """Keep a prompt and its candidates. Its words identify it, since not every host has ids."""
        from core.hosts.items import Prompt
        from core.text.typed import typed_text

        return self._hear(Prompt(text), with_note=False) if typed_text(text) else Heard()

    def foresee(self, text: str) -> Heard | None:
        """What `prompt` will have to tell, where that is much quicker to find out."""
        from core.capture.foresight import may_invite, new_rules
        from core.capture.statements import may_correct
        from core.records import Scope
        from core.storage import records
        from core.text.typed import typed_text

        settings, typed = self._ws.settings, typed_text(text)
        if not (settings.announce and self._shows_lines()):
            corrects = settings.ask_to_save and may_correct(typed)
            return None if corrects and may_invite(self._ws) else Heard()
        if (rules := new_rules(self._ws, typed)) is None:
            return None
        named = records.short_ids(self._ws.db, rules) if rules else {}
        return Heard(rules=tuple((named[id], words, Scope.PROJECT) for id, words in rules.items()))

    def command(self, line: str, ok: bool | None, output: str = "") -> Ran:
        """Learn from a shell command that has ended. `ok` is None where the host does not say."""
        from core.capture.commands import take_in

        return take_in(self._ws, line, ok, output)

    def edit(self, paths: Sequence[str]) -> None:
        """Note that files were changed, which may be what cures a failure."""
        from core.capture.lessons.watching import has_failure_open

        ws = self._ws
        if has_failure_open(ws.project, ws.actor.session) and ws.settings.capture:
            from core.capture.session import Session

            with ws.write():
                session = Session(ws)
                session.learner.edited(paths)
                session.save(with_note=False)

    def turn(self, transcript: str | None, reply: str | None, *, over: bool = True) -> None:
        """Catch up with the transcript and the final reply, and bring the note up to date."""
        from core.capture.live_transcript import follow
        from core.hosts.items import Reply

        if self._ws.settings.capture:
            follow(self._ws, transcript, Reply(reply) if reply else None, over=over)

    def summary(self, text: str) -> None:
        """Keep what the host wrote when it compacted the conversation."""
        from core.hosts.items import Summary

        if text.strip():
            self._hear(Summary(text), with_note=True)

    def skipped(self) -> dict[str, int]:
        """How many transcript lines the hooks have passed over, by reason."""
        from core.storage import sessions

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
        from core.capture.mining import mine
        from core.transfer.unlearning import bring_back

        mined = mine(self._ws, hosts, write=write, progress=progress, moved_from=moved_from)
        for entry in bring_back(self._ws) if write else ():
            mined.count(entry.record)
        return mined

    def _shows_lines(self) -> bool:
        host = hosts.named(self._ws.actor.host)
        return bool(host and host.shows_lines("prompt"))

    def _hear(self, said: Said, *, with_note: bool) -> Heard:
        from core.capture.session import Session

        if not self._ws.settings.capture:
            return Heard()
        with self._ws.write():
            session = Session(self._ws)
            invites = session.hear(said) and session.invites()
            session.save(with_note=with_note)
        return Heard(invites, session.noted())
