"""`memory.code`. It only delegates, and imports late: the file-touch hook passes through here."""

from __future__ import annotations

from ..model.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..health.savings import Question, Savings
    from ..health.why import Why
    from ..model.entries import Entry, Receipt
    from ..store.workspace import Workspace
    from ..symbols.index import Index, Progress
    from ..symbols.symbol_search import SymbolMatch


class Synced(Value):
    files: int  #: in the index
    symbols: int
    read: int  #: files that were new or had changed
    stale: int  #: current records whose code has changed or gone

    def __str__(self) -> str:
        index = f"Code index: {self.symbols:,} symbols in {self.files:,} files, {self.read:,} read."
        if self.stale:
            return f'{index} Stale memories: {self.stale:,}; see "backstory review".'
        return index


class Code:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def anchored_to(self, files: Iterable[str], lines: range | None = None) -> list[Entry]:
        """Current records whose code is now in one of `files`, most important first."""
        from ..recall.anchored import anchored_to

        return anchored_to(self._ws, files, lines)

    def rules_for(self, files: Iterable[str]) -> list[Entry]:
        """Imported rules whose globs name one of `files`, and that the host does not load."""
        from ..recall.scoped_rules import naming

        return naming(self._ws, files)

    def has_lessons(self) -> bool:
        """Without any, a touch has only rules and anchored memories to give."""
        from ..store import lessons

        return lessons.exist(self._ws.db)

    def why(self, spec: str, limit: int | None = None, *, include_all: bool = False) -> Why:
        """What is known about `PATH` or `PATH::SYMBOL`, the newest first."""
        from ..health.why import explain

        return explain(self._ws, spec, limit, include_all=include_all)

    def is_place(self, spec: str) -> bool:
        from ..health.why import is_place

        return is_place(self._ws, spec)

    def lag(self) -> list[str]:
        """A notice, if time ran out before every anchor shown so far had been checked."""
        from ..store.freshness import BEHIND

        return [BEHIND] if BEHIND in self._ws.warnings else []

    def stale(self, limit: int | None = None) -> list[Entry]:
        from ..recall.anchored import stale

        return stale(self._ws, limit)

    def confirm(self, id: str, reason: str | None = None, anchors: Sequence[str] = ()) -> Receipt:
        """Anchor a record to its code as it is now, or to `anchors` instead."""
        from ..notes.anchoring import confirm
        from ..share.scopes.outer import holder
        from ..store.private_words import kept_from

        reason = reason and kept_from(self._ws, reason)
        return confirm(holder(self._ws, id, to_change=True), id, reason, anchors)

    def symbols(self, query: str, limit: int = 5) -> list[SymbolMatch]:
        """The best matches in the code index, after a bounded slice of bringing it up to date."""
        from ..symbols.symbol_search import search

        return search(self._ws, query, limit)

    def sync(self, progress: Progress | None = None) -> Synced:
        """Bring the index and every anchor up to date, making the store if there is none."""
        from ..store import freshness
        from ..symbols import index as indexing

        def work(index: Index) -> tuple[int, int, int]:
            read = indexing.catch_up(index, progress)
            index.discard_orphans()
            return *index.counts(), read

        self._ws.create_store()
        files, symbols, read = indexing.with_index(self._ws, work, indexing.PATIENT)
        return Synced(files, symbols, read, len(freshness.stale_seqs(self._ws, thorough=True)))

    def map(self, budget: int, progress: Progress | None = None) -> Receipt:
        from ..notes.write import write
        from ..symbols.repository_map import draft

        return write(self._ws, draft(self._ws, budget, progress))

    def bench(
        self, questions: Sequence[Question], k: int, progress: Progress | None = None
    ) -> Savings:
        from ..health.savings import measure

        return measure(self._ws, questions, k, progress)
