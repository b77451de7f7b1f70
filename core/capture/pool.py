"""The statements that a new one is compared with: the best, the latest and the unstored."""

from __future__ import annotations

from core.capture.evidence import terms_of
from core.records import HINT
from core.storage import records, sayings
from core.storage.sayings import Heard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from core.records import Record
    from core.storage.database import Row
    from core.workspace import Workspace

    Place = tuple[str, int]


_BEST, _LATEST = 300, 200


class Pool:
    """Reads the store once, and writes nothing until `store`."""

    def __init__(self, ws: Workspace, unstored: Mapping[str, Record]) -> None:
        self._ws, self._unstored = ws, unstored
        self._heard: dict[Place, Heard] = {}
        self._changed: set[Place] = set()
        self._gone: set[Place] = set()
        db, view = ws.db, ws.view
        for row in (*sayings.best(db, view, HINT, _BEST), *sayings.latest(db, view, _LATEST)):
            self._load(row)

    def __iter__(self) -> Iterator[Heard]:
        return iter(list(self._heard.values()))

    def get(self, id: str, start: int = 0) -> Heard | None:
        if (id, start) not in self._heard:
            self.include([id])
        return self._heard.get((id, start))

    def include(self, ids: Iterable[str]) -> None:
        for row in sayings.of_records(self._ws.db, self._ws.view, ids):
            self._load(row)

    def put(self, heard: Heard) -> None:
        place = heard.id, heard.start
        self._heard[place] = heard
        self._changed.add(place)
        self._gone.discard(place)

    def drop(self, heard: Heard) -> None:
        """A candidate keeps its row, and so its score, in case it is restored."""
        self._heard.pop((heard.id, heard.start), None)
        self._gone.add((heard.id, heard.start))

    def record_of(self, heard: Heard) -> Record:
        return self._unstored.get(heard.id) or next(
            iter(records.revisions(self._ws.db, [heard.id]).values())
        )

    def text_of(self, heard: Heard) -> str:
        return self.record_of(heard).text[heard.start :][: heard.length]

    def store(self) -> None:
        """Call it once the records are stored."""
        db = self._ws.db
        sayings.score(db, (self._heard[place] for place in self._changed - self._gone))
        sayings.unscore(db, self._gone)
        self._changed.clear()

    def _load(self, row: Row) -> None:
        place = row[0], row[1]
        if place in self._heard or place in self._gone:
            return
        heard = self._heard[place] = Heard(*row)
        if row[-1] is None:
            heard.terms = terms_of(self.text_of(heard))
            self.put(heard)
