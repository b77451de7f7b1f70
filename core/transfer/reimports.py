"""Comparing arriving rows with earlier imports: which are new, and what each of them replaces."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import count

from ..model.errors import quoted
from ..model.records import Action, Record, Status, slot_of
from ..store import lookup, rows
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from . import imported
from .corrections import Corrections, Said
from .identities import Arrival, lineage_named, lineage_of
from .returns import Returns
from .rows import Skip

_ALIKE = 0.6
_MAX_COMPARISONS = 2_500
_MAX_WORDS = 300


def pair(gone: Sequence[Record], came: Sequence[Record]) -> dict[int, Record]:
    """For positions in `came`, the record of `gone` that it is a rewording of."""
    pairs: dict[int, Record] = {}
    left = {record.id: record for record in gone}
    by_text = {(record.title, record.text): record for record in gone}
    for index, new in enumerate(came):
        if (old := by_text.pop((new.title, new.text), None)) is not None:
            pairs[index] = left.pop(old.id)

    waiting = {index: new for index, new in enumerate(came) if index not in pairs}
    if len(waiting) * len(left) <= _MAX_COMPARISONS:
        scores = [
            (_likeness(old, new), index, id)
            for index, new in waiting.items()
            for id, old in left.items()
        ]
        for score, index, id in sorted(scores, reverse=True):
            if score >= _ALIKE and index in waiting and id in left:
                pairs[index] = left.pop(id)
                del waiting[index]

    # One went and one came under the same title: a rewrite, however little they share.
    titles = Counter(record.title for record in (*left.values(), *waiting.values()))
    by_title = {old.title: old for old in left.values() if titles[old.title] == 2}
    return pairs | {i: by_title[new.title] for i, new in waiting.items() if new.title in by_title}


def _likeness(old: Record, new: Record) -> float:
    words = (record.text.lower().split()[:_MAX_WORDS] for record in (old, new))
    return SequenceMatcher(None, next(words), next(words), autojunk=False).ratio()


class Matching:
    """Gives each arrival its id and its `supersedes`. It reads the store and writes nothing."""

    def __init__(
        self,
        ws: Workspace,
        arrivals: list[Arrival],
        said: Said,
        had: Collection[str],
        *,
        mirrored: bool,
    ) -> None:
        self.skips: list[Skip] = []
        self.warnings: list[str] = []
        self.stored = {one.id: one for one in imported.everything(ws.db)}
        #: The latest stored version of each lineage.
        self.heads = {lineage_of(id): one for id, one in self.stored.items()}
        #: For each new arrival, the ids that it supersedes.
        self.targets: dict[Arrival, list[str]] = defaultdict(list)
        #: Rows that did not change, and are stored again only to end a row that did.
        self.restated: set[Arrival] = set()
        #: Parts that were imported earlier, and that their file no longer has.
        self.missing: list[str] = []
        self.corrections = Corrections(ws, self.heads, said)
        self._ws, self._db = ws, ws.db
        self.corrections.absorb(arrivals)
        self._adopt_edits(arrivals)
        self.arrivals = self._wanted(arrivals)
        self._last = {one.lineage: one for one in self.arrivals}
        self._find_stored()
        self.arrivals = self.corrections.without_copies(self.arrivals)
        self.skips += self.corrections.skips
        self.corrections.bring_back(self.arrivals)
        self.corrections.follow_standing(self.arrivals)
        self._link()
        returns = Returns(ws, self.stored, self.arrivals, had)
        returns.revive()
        #: Lineages that the source no longer has, and whose predecessors come back.
        self.undone = returns.undone
        self._renew_followers()
        for one, ids in returns.outlived(mirrored=mirrored):
            self.targets[one] += ids
        self._name_new()

    def _adopt_edits(self, arrivals: list[Arrival]) -> None:
        """Let a part that is new to the store continue the lineage of one that went."""
        came: dict[tuple[str | None, str | None], list[Arrival]] = {}
        for one in arrivals:
            if one.part:
                group = came.setdefault((one.record.provenance.source, one.record.ref), [])
                group += [one] if one.lineage not in self.heads else []
        present = {one.lineage for one in arrivals}
        present.update(map(lineage_of, self.corrections.withdrawn))
        gone = defaultdict(list)
        for lineage, head in self.heads.items():
            if lineage not in present and (head.source, head.ref) in came:
                gone[head.source, head.ref].append(head.id)
        for name, ids in gone.items():
            old = list({r.id: r for r in rows.revisions(self._db, ids).values()}.values())
            pairs = pair(old, [one.record for one in came[name]])
            for index, record in pairs.items():
                came[name][index].lineage = lineage_of(record.id)
            events = rows.events_on(self._db, ids)
            withdrawn = {event.target for event in events if event.action is Action.FORGET}
            self.missing += set(ids) - withdrawn - {record.id for record in pairs.values()}

    def _wanted(self, arrivals: list[Arrival]) -> list[Arrival]:
        tombstones = Tombstones(self._db)
        wanted = []
        latest: dict[str, str] = {}
        for one in arrivals:
            head = self.heads.get(one.lineage)
            if (head and head.purged) or tombstones.cover(one.record.text):
                self.skips.append(Skip(one.where, "purged here earlier", fault=False))
            elif latest.get(one.lineage) == one.content:
                self.skips.append(Skip(one.where, "a repeat of an earlier row", fault=False))
            else:
                if one.lineage in latest and one.record.ref:
                    self.warnings.append(
                        f"{one.where}: the ref {quoted(one.record.ref)} was used before, so this "
                        "row is a later version of that one."
                    )
                latest[one.lineage] = one.content
                wanted.append(one)
        return wanted

    def _find_stored(self) -> None:
        for one in self.arrivals:
            versions = self._stored_versions(one)
            one.said_before = versions[-1] if versions else None
            # Going back to an earlier text is a change too.
            if versions and self._last[one.lineage] is one:
                versions = [id for id in versions if id == self.heads[one.lineage].id]
            one.id, one.is_new = (versions[-1], False) if versions else ("", True)

    def _stored_versions(self, one: Arrival) -> list[str]:
        found: list[str] = []
        while one.lineage in self.heads and (id := one.version_id(len(found))) in self.stored:
            found.append(id)
        return found

    def _link(self) -> None:
        by_name = {one.named: one for one in self.arrivals}
        by_ref = defaultdict(list)
        for head in self.heads.values():
            by_ref[head.ref].append(head.id)
        for one in self.arrivals:
            for name in one.supersedes:
                lineage = lineage_named(one.record.provenance.source, name)
                if lineage in by_name:
                    one.follows += [by_name[lineage]] if lineage != one.named else []
                elif lineage in self.heads:
                    self.targets[one].append(self.heads[lineage].id)
                elif len(by_ref[name]) == 1:  # a row of another file
                    self.targets[one].append(by_ref[name][0])
                else:
                    self.warnings.append(
                        f"{one.where}: it supersedes {quoted(name)}, which is the ref of "
                        f"{'several records' if by_ref[name] else 'no row'}, so nothing was ended."
                    )

    def _renew_followers(self) -> None:
        """Records are immutable, so what ended the old version of a row must end the new too."""
        followers: dict[Arrival, list[Arrival]] = defaultdict(list)
        before: dict[object, Arrival] = {}
        for one in self.arrivals:
            record = one.record
            slot = slot_of(record.key, record.triple, record.multi)
            # In one slot, only the order of the file tells apart rows of the same date.
            places = [one.lineage, *([(slot, record.valid_from)] if slot else [])]
            for earlier in (*one.follows, *(before[place] for place in places if place in before)):
                followers[earlier].append(one)
            before.update(dict.fromkeys(places, one))
        # A row that came back while its follower was away has yet to be ended.
        unchanged = {one.id: one for one in self.arrivals if one.follows and not one.is_new}
        for record in rows.revisions(self._db, unchanged).values():
            one = unchanged[record.id]
            if any(self._has_returned(other, record) for other in one.follows):
                one.is_new = True
                self.restated.add(one)
        queue = [one for one in self.arrivals if one.is_new]
        for one in queue:
            for follower in followers.get(one, ()):
                if not follower.is_new:
                    follower.is_new = True
                    self.restated.add(follower)
                    queue.append(follower)

    def _has_returned(self, row: Arrival, follower: Record) -> bool:
        named = [id for id in follower.supersedes if lineage_of(id) == row.lineage]
        return bool(named) and not row.is_new and row.id not in named

    def _name_new(self) -> None:
        new = [one for one in self.arrivals if one.is_new]
        latest = {lineage: head.id for lineage, head in self.heads.items()}
        # What a proposal has yet to replace, its new version replaces.
        proposals = (h.id for one in new if (h := self.heads.get(one.lineage)) and h.proposed)
        pending = {
            entry.id: [
                id for id in entry.record.supersedes if lineage_of(id) == lineage_of(entry.id)
            ]
            for entry in lookup.by_ids(self._ws, proposals)
            if entry.status in (Status.PROPOSED, Status.REJECTED)
        }
        counters: dict[tuple[str, str], count[int]] = defaultdict(count)
        for one in new:
            candidates = map(one.version_id, counters[one.lineage, one.content])
            one.id = next(id for id in candidates if id not in self.stored)
            if one.lineage in latest:
                self.targets[one][:0] = [latest[one.lineage], *pending.get(latest[one.lineage], ())]
            latest[one.lineage] = one.id
        for one in new:
            if one.follows:
                self.targets[one] += [other.id for other in one.follows]
