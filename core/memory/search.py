"""`memory.recall`: finding memories, and acting on what a search has met."""

from __future__ import annotations

import time

from ..model import limits
from ..model.drafts import kind_named
from ..model.errors import StoreError
from ..recall import demand
from ..recall.search import searching
from ..recall.search.answers import Answer, Hit, Mode, Query, Verdict
from ..share.scopes import outer as scopes
from ..store import tombstones
from ..store.private_words import kept_from
from ..text.redaction import scrubbed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Set

    from ..model.entries import Entry
    from ..recall.providers.asking import ProviderStatus
    from ..recall.providers.joining import Opinion
    from ..recall.search.semantics import VectorStatus
    from ..store.workspace import Workspace

    Progress = Callable[[int, int], None]
    from ..recall.search.findings import Findings


__all__ = ["Findings", "Hit", "Mode", "Query", "Recall", "VectorStatus", "Verdict"]

_SYMBOL_KIND = ("symbol", "symbols")
#: A broad query has many strong matches, and its asker reads the first few.
_MOST_USED = 3
_LOGGED_CHARACTERS = 120


class Recall:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def search(self, query: Query) -> Answer:
        ws, started = self._ws, time.perf_counter()
        found, answers = _search(ws, query, self._opinion(query)), []
        for outer in scopes.around(ws) if query.text.strip() else ():
            with outer.spared():
                answers.append(_search(outer, query))
        if answers:
            from ..recall.search.scopes import widened

            found = widened(ws, query, found, answers)
        if query.counts_as_use:
            _log(ws, query, found, time.perf_counter() - started)
        return found

    def find(self, query: Query, kind: str | None = None) -> Findings:
        """With code symbols. `kind` is as typed, and may be "symbol", which no record has."""
        from ..recall.search.findings import with_symbols

        code_only = kind is not None and kind.strip().lower() in _SYMBOL_KIND
        if kind is not None and not code_only:
            query = query.replace(kind=kind_named(kind))
        # An empty question still has its count and mode checked, and names the mode.
        answer = self.search(query.replace(text="", counts_as_use=False) if code_only else query)
        return with_symbols(self._ws, query, answer)

    def strong_matches(
        self, prompt: str, exclude: Set[str], limit: int = 3, *, by_meaning: bool = False
    ) -> list[Entry]:
        """Current deliberate records that the prompt is clearly about, less the excluded ids."""
        from ..recall.search import prompt_matches

        return prompt_matches.strong_matches(
            self._ws, prompt, exclude, limit, by_meaning=by_meaning
        )

    def get_ready(self) -> None:
        """Load the model and the store's vectors, so that no prompt has to wait for that."""
        from ..recall.search.prompt_meaning import Meaning

        if self._ws.settings.recall_on_prompt:
            Meaning(self._ws, "ready").closeness()

    def relevance(self, text: str, limit: int) -> dict[str, float]:
        """From 0 to 1 for the ids of current records that match, best first. Keywords only."""
        return searching.relevance(self._ws, text, limit)

    def passage(self, text: str, query: str, width: int) -> str:
        """About `width` characters of `text`: the part that matches `query`."""
        from ..text import passages

        return passages.about(text, query, width)

    def embed_pending(
        self, seconds: float | None = 2.0, progress: Progress | None = None
    ) -> VectorStatus:
        """Make missing vectors for about `seconds`, or all of them when that is None.

        `progress` hears how many records are done, of how many. A failing embedder raises
        nothing: it is the status's `problem`.
        """
        from ..recall.search import semantics

        return semantics.embed_pending(self._ws, seconds, progress)

    def sync_provider(self, progress: Progress | None = None) -> ProviderStatus | None:
        """Bring the recall provider's copy up to date. A failure is the status's `problem`."""
        from ..recall.providers import asking

        return asking.catch_up(self._ws, progress)

    def feed_provider(self) -> bool:
        """A slice of that, for the server. Returns whether there is more to do."""
        if self._ws.settings.recall_provider == "none":
            return False
        from ..recall.providers import asking

        return asking.catch_up_a_little(self._ws)

    def status(self, *, probe: bool = True) -> VectorStatus:
        """How searches are served. Without `probe`, an embedder that once worked is not tried."""
        from ..recall.search import semantics

        return semantics.status(self._ws, probe=probe)

    def download_model(self) -> str | None:
        """Fetch the local model unless it is there and sound, and return its folder.

        Someone who has chosen Ollama needs none.
        """
        from ..llm import download

        return download.ensure(self._ws.settings, self._ws.project.home)

    def _opinion(self, query: Query) -> Opinion | None:
        if self._ws.settings.recall_provider == "none":
            return None
        from ..recall.providers import asking

        return asking.ask(self._ws, query.replace(text=kept_from(self._ws, query.text)))


def _search(ws: Workspace, query: Query, opinion: Opinion | None = None) -> Answer:
    found = searching.search(ws, query, opinion)
    if demand.restore(ws, found.archived):
        found = searching.search(ws, query.replace(counts_as_use=False), opinion)
    if query.counts_as_use:
        demand.count_use(ws, [hit.entry for hit in found.hits[:_MOST_USED] if hit.strong])
    return found


def _log(ws: Workspace, query: Query, found: Answer, seconds: float) -> None:
    """The text of a miss is kept: it shows what is worth writing down.

    After a purge it is not. People search for a part of what they purged, to see that it is gone,
    and no hash can recognise a part.
    """
    missed = {}
    if found.verdict is Verdict.MISS and ws.settings.capture and not _has_purged(ws):
        text = kept_from(ws, scrubbed(limits.storable(query.text[: limits.REMARK]), []))
        missed["query"] = " ".join(text.split())[:_LOGGED_CHARACTERS]
    took = round(seconds * 1000, 1)
    ws.log(
        "search", verdict=found.verdict, mode=found.mode, hits=len(found.hits), ms=took, **missed
    )


def _has_purged(ws: Workspace) -> bool:
    try:
        return any(tombstones.count(each.db) for each in (ws, *ws.others.values()))
    except (StoreError, OSError):
        return True
