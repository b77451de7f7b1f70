"""`memory.code`. It only delegates, and imports late: the file-touch hook passes through here."""

from __future__ import annotations

from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from core.code.index import Index
    from core.code.indexing import Progress
    from core.code.savings import Question, Savings
    from core.code.symbol_search import SymbolMatch
    from core.entries import Entry
    from core.workspace import Workspace
    from core.writing.receipts import Receipt


class Synced(Value):
    files: int  #: in the index
    symbols: int
    read: int  #: files that were new or had changed
    stale: int  #: current records whose code has changed or gone

    def __str__(self) -> str:
        index = f"Code index: {self.symbols:,} symbols in {self.files:,} files, {self.read:,} read."
        return index + f' Stale memories: {self.stale:,}; see "backstory review".' * bool(
            self.stale
        )


class Code:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def anchored_to(self, files: Iterable[str]) -> list[Entry]:
        """Current records whose code is now in one of `files`, most important first."""
        from core.code.touching import anchored_to

        return anchored_to(self._ws, files)

    def lag(self) -> list[str]:
        """A notice, if time ran out before every anchor shown so far had been checked."""
        from core.code.freshness import BEHIND

        return [BEHIND] if BEHIND in self._ws.warnings else []

    def stale(self, limit: int | None = None) -> list[Entry]:
        from core.code.anchoring import stale

        return stale(self._ws, limit)

    def count_stale(self) -> int:
        from core.code.anchoring import stale_seqs

        return len(stale_seqs(self._ws))

    def confirm(self, id: str, reason: str | None = None, anchors: Sequence[str] = ()) -> Receipt:
        """Anchor a record to its code as it is now, or to `anchors` instead."""
        from core.code.confirming import confirm

        return confirm(self._ws, id, reason, anchors)

    def symbols(self, query: str, limit: int = 5) -> list[SymbolMatch]:
        """The best matches in the code index, after a bounded slice of bringing it up to date."""
        from core.code.symbol_search import search

        return search(self._ws, query, limit)

    def sync(self, progress: Progress | None = None) -> Synced:
        """Bring the index and every anchor up to date, making the store if there is none."""
        from core.code import anchoring, indexing

        def work(index: Index) -> tuple[int, int, int]:
            read = indexing.catch_up(index, progress)
            index.discard_orphans()
            return *index.counts(), read

        self._ws.create_store()
        files, symbols, read = indexing.with_index(self._ws, work, indexing.PATIENT)
        return Synced(files, symbols, read, len(anchoring.stale_seqs(self._ws, thorough=True)))

    def map(self, budget: int, progress: Progress | None = None) -> Receipt:
        from core.code.repository_map import save

        return save(self._ws, budget, progress)

    def bench(
        self, questions: Sequence[Question], k: int, progress: Progress | None = None
    ) -> Savings:
        from core.code.savings import measure

        return measure(self._ws, questions, k, progress)
