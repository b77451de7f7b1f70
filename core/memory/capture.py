"""`memory.capture`. The host and the session are those of the workspace's actor."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from core.capture.mining import Mined
    from core.hosts.items import Said
    from core.workspace import Workspace

__all__ = ["Capture", "Mined"]


class Capture:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def prompt(self, text: str) -> None:
        """Keep a prompt and its candidates. Its words identify it, since not every host has ids."""
        from core.hosts.items import Prompt
        from core.text.typed import typed_text

        if typed_text(text):
            self._hear(Prompt(text), with_note=False)

    def turn(self, transcript: str | None, reply: str | None) -> None:
        """Catch up with the transcript and the final reply, and bring the note up to date."""
        from core.capture.live_transcript import follow
        from core.hosts.items import Reply

        if self._ws.settings.capture:
            follow(self._ws, transcript, Reply(reply) if reply else None)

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

        return mine(self._ws, hosts, write=write, progress=progress, moved_from=moved_from)

    def _hear(self, said: Said, *, with_note: bool) -> None:
        from core.capture.session import Session

        if self._ws.settings.capture:
            with self._ws.write():
                session = Session(self._ws)
                session.hear(said)
                session.save(with_note=with_note)
