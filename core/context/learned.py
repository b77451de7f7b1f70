"""What was learned with nobody saving it, in the order that it is worth giving."""

from __future__ import annotations

from core.reading import lookup
from core.records import HINT, REMARK, RULE, TRAP, Status
from core.storage import lessons, sayings
from core.storage.sayings import Heard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence, Set

    from core.records.entries import Entry
    from core.workspace import Workspace

_MOST_TRAPS = 12
_BATCH = 24
#: What being the latest adds to a score, and after how many newer statements half of it is left.
_RECENCY, _HALF_LIFE = 0.8, 25
#: An episode this short is quoted whole, since its other words say what the sentence is about.
_WHOLE = 140


class Said:
    """The live statements, as rules and as hints. A hint may be a stretch of an episode."""

    def __init__(self, ws: Workspace, most: int) -> None:
        self._ws = ws
        rows = [Heard(*row) for row in sayings.best(ws.db, ws.view, REMARK, most)]
        age = {row: n for n, row in enumerate(sorted(rows, key=lambda row: -row.at))}
        rows.sort(key=lambda row: -row.score - _RECENCY * 0.5 ** (age[row] / _HALF_LIFE))
        self._rules = [row for row in rows if row.score >= RULE and row.is_candidate]
        self._hints = [row for row in rows if row.score < RULE or not row.is_candidate]
        self._given: list[frozenset[str]] = []

    def rules(self) -> Iterator[Entry]:
        """Loaded a few at a time, since there may be many more than have room."""
        for start in range(0, len(self._rules), _BATCH):
            yield from self._entries(self._rules[start : start + _BATCH])

    def hints(self, most: int) -> list[Entry]:
        found = self._entries(self._hints[:most])
        if remarks := [entry for entry in found if entry.is_current]:
            from core.capture.retired_values import repeats_retired

            retired = repeats_retired(self._ws, [entry.record.text for entry in remarks])
            outdated = {entry.id for entry, is_so in zip(remarks, retired, strict=True) if is_so}
            return [entry for entry in found if entry.id not in outdated]
        return found

    def _entries(self, rows: list[Heard]) -> list[Entry]:
        stretches: dict[str, list[Heard]] = {}
        for row in filter(self._is_news, rows):
            stretches.setdefault(row.id, []).append(row)
        found = lookup.by_ids(self._ws, stretches) if stretches else []
        return [_cut(entry, stretches[entry.id]) for entry in found]

    def _is_news(self, row: Heard) -> bool:
        """People repeat themselves, with new typos. One of the wordings is enough."""
        terms = row.terms
        for other in self._given if len(terms) > 3 else ():
            if len(terms - other) * 3 <= len(terms) and _are_typos(terms - other, other - terms):
                return False
        self._given.append(terms)
        return True


def _are_typos(terms: Set[str], others: Set[str]) -> bool:
    return all(
        len(term) > 3 and term.isalpha() and any(o[:3] == term[:3] for o in others)
        for term in terms
    )


def _cut(entry: Entry, rows: list[Heard]) -> Entry:
    text = entry.record.text
    if rows[0].length is not None and len(text) > _WHOLE:
        parts = sorted(rows, key=lambda row: row.start)
        text = " … ".join(text[row.start :][: row.length] for row in parts)
    return entry.replace(record=entry.record.replace(text=" ".join(text.split("\n"))))


def ways(ws: Workspace) -> list[Entry]:
    """How the project is tested, built and run, then the traps, without the agent's accounts."""
    routines = sorted(
        _live(ws, lessons.ROUTINES), key=lambda row: lessons.ROUTINES.index(row.topic)
    )
    ids = [*(row.id for row in routines), *lessons.best(ws.db, ws.view, TRAP, _MOST_TRAPS)]
    return [
        entry.replace(record=entry.record.replace(text=entry.record.text.partition("\n")[0]))
        for entry in (lookup.by_ids(ws, ids) if ids else ())
    ]


def on_error(ws: Workspace, signatures: Sequence[str]) -> list[Entry]:
    """The lesson on the most telling of these errors that has one. It may have been accepted."""
    rows = lessons.on(ws.db, ws.view, signatures) if signatures else []
    standing = [row for row, status in rows if status in (Status.PROPOSED, Status.CURRENT)]
    standing.sort(key=lambda row: signatures.index(row.topic))
    return lookup.by_ids(ws, [standing[0].id]) if standing else []


def naming(ws: Workspace, names: Iterable[str], held: Set[str], limit: int = 2) -> list[Entry]:
    """Candidates that name one of these files or programs, as a word of its own."""
    found: dict[str, Entry] = {}
    for name in dict.fromkeys(names):
        ids = set(sayings.naming(ws.db, ws.view, HINT, name, 20)) - held
        for entry in lookup.by_ids(ws, sorted(ids)) if ids else ():
            from core.text.sentences import words

            if name.lower().strip(".") in (
                word.rpartition("/")[2].lstrip("@") for word in words(entry.record.text)
            ):
                found[entry.id] = entry
    return sorted(found.values(), key=lambda entry: -(entry.score or 0))[:limit]


def _live(ws: Workspace, topics: Iterable[str]) -> list[lessons.Fared]:
    return [row for row, status in lessons.on(ws.db, ws.view, topics) if status == Status.PROPOSED]
