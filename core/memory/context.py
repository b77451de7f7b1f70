"""`memory.context`: the digest, and what a model is given at each moment of a session."""

from __future__ import annotations

from ..recall import moments, page
from ..recall.injections import Window
from ..recall.items import CUT, FORMATS, described, item, version_line
from ..recall.page import OBSERVED, RETIRED, Digest, Placed, Request, items_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..learn.commands import Ran
    from ..model.entries import Entry
    from ..recall.explaining import Explanation
    from ..store.workspace import Workspace


__all__ = [
    "CUT",
    "FORMATS",
    "OBSERVED",
    "RETIRED",
    "Context",
    "Digest",
    "Explanation",
    "Placed",
    "Request",
    "described",
    "item",
    "items_in",
    "version_line",
]


class Context:
    """Methods named after hook events return text for the model, within `cap` UTF-16 units."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def digest(self, request: Request) -> Digest:
        """The digest, or with `since` what changed. No context is recorded as holding it."""
        from ..recall import changes, digest

        if request.since is None:
            return digest.build(self._ws, request)
        return changes.build(self._ws, request, changes.parse_cursor(self._ws, request.since))

    def explain(self, request: Request, about: str | None = None) -> Explanation:
        """Why each item of that digest is in, and why the record `about` is in or out."""
        from ..recall.explaining import _explained, subject

        request, asked = subject(self._ws, request, about) if about else (request, None)
        misses = self.digest(request.replace(explain=True)).left_out
        return _explained(self._ws, request, self.digest(request), misses, asked)

    def omitted(self, request: Request, digest: Digest) -> Iterator[Placed]:
        """What that request's digest left out, and why. It is read as it is asked for."""
        from ..recall.explaining import _omitted

        misses = self.digest(request.replace(explain=True)).left_out
        return _omitted(self._ws, request, digest, misses)

    def meet_own_memories(self, about: str | None = None) -> list[str]:
        """Catch up with the hosts' own memory, and say where it disagrees with ours, or one id."""
        from ..hosts.own_memory import own_memories

        ws = self._ws
        found = own_memories(ws.project.root, ws.project.main_root)
        if found and not ws.follows_own_memories:
            found = [each for each in found if each.host == ws.actor.host and each.is_loaded]
        from ..recall.own_memory import disagreements
        from ..transfer.own_memory import follow

        follow(ws, found)
        return disagreements(ws, found, about)

    def session_start(self, source: str | None, cap: int) -> str:
        return moments.session_start(self._ws, source, cap)

    def unheard_start(self, cap: int, *, sure: bool) -> str:
        return moments.unheard_start(self._ws, cap, sure=sure)

    def subagent_start(self, agent: str | None, cap: int) -> str:
        self._ws.is_for_subagent = True
        return moments.subagent_start(self._ws, agent, cap)

    def prompt(self, typed: str, cap: int) -> str:
        return moments.prompt(self._ws, typed, cap)

    def touch(
        self,
        anchored: Sequence[Entry],
        files: Sequence[str],
        cap: int,
        agent: str | None = None,
        rules: Sequence[Entry] = (),
    ) -> str:
        self._ws.is_for_subagent = agent is not None
        return moments.touch(self._ws, anchored, files, cap, agent, rules)

    def after_command(self, ran: Ran, cap: int, agent: str | None = None) -> str:
        self._ws.is_for_subagent = agent is not None
        return moments.after_command(self._ws, ran, cap, agent)

    def invitation(self) -> str:
        """The line that asks the agent to save a correction."""
        return moments.INVITATIONS["correction"]

    def session_end(self) -> None:
        moments.session_end(self._ws)

    def offer(self, entries: Sequence[Entry], via: str, cap: int, agent: str | None = None) -> str:
        """Those of `entries` that the session, or its subagent, does not hold yet."""
        return Window(self._ws, agent).offer(via, cap, {page.MEMORIES: entries})
