"""Recall: what the facade offers for finding memories.

Each method imports its own part, since the prompt hook needs only one of them.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Set

    from core.entries import Entry
    from core.search.answers import Answer, Query
    from core.search.semantics import VectorStatus
    from core.workspace import Workspace

    Progress = Callable[[int, int], None]


class Recall:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def search(self, query: Query) -> Answer:
        from core.search import searching

        return searching.search(self._ws, query)

    def strong_matches(self, prompt: str, exclude: Set[str], limit: int = 3) -> list[Entry]:
        """Current deliberate records that the prompt is clearly about, less the excluded ids."""
        from core.search import prompts

        return prompts.strong_matches(self._ws, prompt, exclude, limit)

    def relevance(self, text: str, limit: int) -> dict[str, float]:
        """From 0 to 1 for the ids of current records that match, best first. Keywords only."""
        from core.search import searching

        return searching.relevance(self._ws, text, limit)

    def passage(self, text: str, query: str, width: int) -> str:
        """About `width` characters of `text`: the part that matches `query`."""
        from core.search import passages

        return passages.about(text, query, width)

    def embed_pending(
        self, seconds: float | None = 2.0, progress: Progress | None = None
    ) -> VectorStatus:
        """Make missing vectors for about `seconds`, or all of them when that is None.

        `progress` hears how many records are done, of how many. A failing embedder raises
        nothing: it is the status's `problem`.
        """
        from core.search import semantics

        return semantics.embed_pending(self._ws, seconds, progress)

    def status(self, *, probe: bool = True) -> VectorStatus:
        """How searches are served. Without `probe`, an embedder that once worked is not tried."""
        from core.search import semantics

        return semantics.status(self._ws, probe=probe)

    def download_model(self) -> str | None:
        """Fetch the local model unless it is there and sound, and return its folder.

        Someone who has chosen Ollama needs none.
        """
        from core.search import download

        return download.ensure(self._ws.settings, self._ws.project.home)
