"""Check rows against the limits, and give each the two hashes that its id is made of.

An imported id is 8 characters for what the row says and 12 for its *lineage*: which row of which
source it is. So everybody who imports a row gets the same id, a changed row gets a new one, and
the versions of one row can be found from ids alone, which is all that a purge leaves.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from ..model import dates, ids, limits
from ..model.drafts import Draft, checked
from ..model.errors import BadInput
from ..model.records import (
    SESSION_KINDS,
    Action,
    Anchor,
    Origin,
    Provenance,
    Record,
    Status,
    slot_of,
)
from ..text.redaction import Redacted, public_items, scrubbed, scrubbed_draft
from .rows import Row, Skip

_VERSION_LENGTH = ids.SHORT_LENGTH
_Dates = Callable[[str | None], tuple[int | None, str]]


@dataclass(eq=False, slots=True)
class Arrival:
    """A checked row on its way into the store."""

    where: str
    record: Record  #: with no id or links yet, and the import's own time where it gave none
    named: str  #: the lineage that its source's name for it gives
    lineage: str  #: the same, unless it turns out to be an edit of another row
    content: str
    part: bool
    undated: bool
    unrecorded: bool  #: its source does not say when it was written
    supersedes: tuple[str, ...]  #: as its source names them
    changes: list[tuple[Action, int | None, str | None]]
    secrets: list[str]
    standing: Status | None
    absorbs: str | None
    id: str = ""
    is_new: bool = False
    said_before: str | None = None  #: the latest stored version with the same content
    follows: list[Arrival] = field(default_factory=list)  #: the rows that it ends

    def version_id(self, nth: int) -> str:
        """The id of the `nth` version in its lineage to say what it says."""
        return ids.derived_id(self.lineage, self.content, str(nth))[:_VERSION_LENGTH] + self.lineage


def lineage_of(id: str) -> str:
    return id[_VERSION_LENGTH:]


def lineage_named(source: str | None, *name: str) -> str:
    return lineage_of(ids.derived_id((source or "").casefold(), *name))


def arrivals(rows: Iterable[Row], root: Path, skips: list[Skip]) -> Iterator[Arrival]:
    """The rows that can be stored. The others are added to `skips`."""
    said: Counter[str] = Counter()
    dated = lru_cache(maxsize=4096)(_date)
    for row in rows:
        try:
            yield _arrival(row, root, said, dated)
        except BadInput as error:
            skips.append(Skip(row.where, str(error)))


def _arrival(row: Row, root: Path, said: Counter[str], dated: _Dates) -> Arrival:
    limits.few_enough("refs to supersede", row.supersedes)
    draft = checked(Draft(row.text, key=row.key, title=row.title, tags=row.tags, triple=row.triple))
    # Ids are made of the redacted text, so that none is a hash of a secret. The other fields
    # are left to `commit`, unless one of them may be the name of a secret in the text.
    secrets: list[str] = []
    if draft.key or draft.triple or draft.title or draft.tags:
        draft = scrubbed_draft(draft, secrets)
    (at, date), recorded_at = dated(row.at), dated(row.recorded_at)[0]
    record = Record(
        id="",
        kind=row.kind,
        text=Redacted(scrubbed(draft.text or str(draft.triple), secrets)),
        valid_from=at or 0,
        recorded_at=recorded_at or 0,
        provenance=Provenance(
            Origin.IMPORT,
            session=_name("session", row.session),
            branch=_name("branch", row.branch),
            commit=_name("commit", row.commit),
            source=_name("source's name", row.source),
        ),
        # A tool's own timestamp is no choice of date, so a fast clock leaves nothing waiting.
        dated=at is not None and at != recorded_at,
        proposed=row.proposed,
        title=draft.title,
        tags=draft.tags or (),
        importance=row.importance,
        key=draft.key,
        triple=draft.triple,
        multi=row.multi,
        anchors=_anchors(public_items(row.paths, secrets), root),
        ref=_name("ref", row.ref),
    )
    lineage = _lineage(row, record, date, said)
    stated = (record.kind, record.key, record.title, record.importance, row.session, date)
    content = ids.derived_id(record.text, *map(str, stated), *record.tags, "", *row.supersedes)
    changes = [
        (
            change.action,
            dated(change.at)[0],
            limits.within("reason", change.reason or "", limits.REMARK) or None,
        )
        for change in row.changes
    ]
    return Arrival(
        row.where, record, lineage, lineage, content, row.part, at is None, recorded_at is None,
        row.supersedes, changes, secrets, row.standing, row.absorbs,
    )  # fmt: skip


def _lineage(row: Row, record: Record, date: str, said: Counter[str]) -> str:
    if name := row.identity or row.ref:
        return lineage_named(row.source, name)
    if slot := slot_of(record.key, record.triple, record.multi):
        return lineage_named(row.source, slot, date)
    if record.kind not in SESSION_KINDS:
        # Nothing names it but its words, and those are the same in a renamed file.
        return lineage_named(None, record.text, date)
    words = lineage_named(row.source, record.text, date, row.session or "")
    said[words] += 1  # a conversation may well say "OK" twice
    return lineage_named(words, str(said[words]))


def _date(text: str | None) -> tuple[int | None, str]:
    """The time in the user's zone, and a form of it that teammates in other zones agree on."""
    if text is None:
        return None, ""
    fixed = dates.parse(text, fixed=True)
    return fixed if text.endswith("Z") else dates.parse(text), str(fixed)


def _name(field_name: str, text: str | None) -> str | None:
    return text and limits.within(field_name, text, limits.NAME)


def _anchors(paths: tuple[str, ...], root: Path) -> tuple[Anchor, ...]:
    """Cited files inside the project. What they held at the time is unknown, so no fingerprint."""
    if not paths:
        return ()
    found = []
    for given in paths[: limits.ITEMS]:
        path = PureWindowsPath(given)  # takes both kinds of slash
        if path.anchor and path.is_relative_to(str(root)):
            path = path.relative_to(str(root))
        if path.parts and not path.anchor and ".." not in path.parts and len(given) < limits.NAME:
            found.append(Anchor(path.as_posix()))
    return tuple(dict.fromkeys(found))
