"""A deliberate write: a new version, or the finding that there is nothing new in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..lessons.candidates import lapse_outdated
from ..lessons.changes_of_mind import give_way
from ..model import drafts, ids, limits, times
from ..model.drafts import Draft
from ..model.entries import Entry, Receipt
from ..model.records import (
    DEFAULT_IMPORTANCE,
    LASTING_KINDS,
    SESSION_KINDS,
    Action,
    Anchor,
    Kind,
    Record,
    Scope,
    Status,
    slot_of,
)
from ..share import policy, publishing
from ..store import lookup, rows, sessions
from ..store.commit import new_event
from ..store.workspace import Workspace
from ..text import redaction
from . import predecessors, succession
from .anchoring import for_draft
from .duplicates import flag_alike

_WITHDRAWN = (Status.FORGOTTEN, Status.REJECTED, Status.ELSEWHERE)


def write(
    ws: Workspace, draft: Draft, edited: str | None = None, moved: Record | None = None
) -> Receipt:
    """`edited` is the id of the record that this corrects. `moved` is its form in another store."""
    secrets: list[str] = []
    if draft.guards:
        succession.require_a_person(ws)
    draft = redaction.scrubbed_draft(drafts.checked(draft), secrets)
    # Looked up first, so that a mistyped id creates no store.
    targets = [lookup.full_id(ws, prefix) for prefix in draft.supersedes]
    anchors, unanchored = for_draft(ws, draft)
    with ws.write():
        receipt = Write(ws, draft, targets, anchors, edited, moved).run(redacted=bool(secrets))
    return receipt.replace(warnings=(*redaction.notice(secrets), *unanchored, *receipt.warnings))


def needs_review(ws: Workspace) -> bool:
    return ws.settings.review == "required" and ws.actor.unattended


class Write:
    """One write, under the write lock, so that what it reads is what it replaces."""

    def __init__(
        self,
        ws: Workspace,
        draft: Draft,
        targets: list[str],
        anchors: tuple[Anchor, ...],
        edited: str | None = None,
        moved: Record | None = None,
    ) -> None:
        if draft.kind is Kind.HANDOFF and not draft.key:
            key, continued = predecessors.filed(ws, draft)
            draft, targets = draft.replace(key=key), [*targets, *continued]
        self.ws, self.draft, self.anchors, self.edited = ws, draft, anchors, edited
        self._moved = [moved] if moved else []
        self.warnings: list[str] = []
        self.proposed = needs_review(ws)
        self.targets = lookup.by_ids(ws, targets)
        # What a proposal or a scheduled version has yet to replace, its new version replaces.
        for old in [entry for entry in self.targets if entry.id == edited and not entry.is_current]:
            named = lookup.by_ids(ws, (id for id in old.record.supersedes if id not in targets))
            self.targets += [entry for entry in named if entry.is_current]
        self.restated: list[Entry] = []
        if not (draft.key or draft.triple):
            if draft.at is None:
                # Saying an unkeyed note again restates it, though each is its own slot.
                same = [e for e in lookup.saying(ws, draft.text) if e.is_current and self._fits(e)]
                self.restated = same[-1:]
            self.draft = draft = draft.replace(key=self._inherited_key())
        self.slot = slot_of(draft.key, draft.triple, draft.multi)
        self.sight = predecessors.look(ws, self.slot, [entry.id for entry in self.targets])
        if draft.kind is Kind.HANDOFF:  # it follows the last session, whatever the clock says
            self.sight = replace(self.sight, start=sessions.next_moment(ws.db, self.sight.start))
        self.in_force = lookup.by_ids(ws, self.sight.in_force) + self.restated

    def _inherited_key(self) -> str | None:
        ws, draft, named = self.ws, self.draft, self.targets + self.restated
        if any(entry.id == self.edited and entry.record.key for entry in named):
            return None  # the edit clears it
        rivals = lookup.by_ids(ws, (id for entry in named for id in entry.state.rivals))
        old = succession.keyed(named + rivals, draft.kind, to_team=bool(draft.share))
        if old and draft.at is not None:
            # Among versions that began later, it would be history and leave nothing current.
            others = lookup.by_ids(ws, set(rows.ids_in_slot(ws.db, old.record.slot)) - {old.id})
            if any(e.state.successors and e.state.valid_from > draft.at for e in others):
                return None
        return old.record.key if old else None

    def run(self, *, redacted: bool) -> Receipt:
        record = self._record()
        repeated = self._repeated(record)
        if repeated and redacted:
            # Nothing is kept of a secret, not even a hash, so it may be another than last time.
            self.warnings.append("What was redacted may have changed, so this is a new version.")
        elif repeated:
            if repeated.status is Status.EVICTED:
                self._event(Action.RESTORE, repeated.id, "written again", {"regret": True})
                self.warnings.append("It had been evicted, and is restored.")
            if self.draft.share and repeated.status in policy.SHAREABLE:
                publishing.share(self.ws, repeated.id)
            self._pin(repeated.id)
            succession.put(self.ws, repeated, self.draft.guards)
            return self._receipt(repeated.id, "unchanged")

        before = {entry.id: entry for entry in (*self.in_force, *self._superseded())}
        record = self._linked(record)
        publishing.save_record(self.ws, record, to_team=self._is_for_team(record, before.values()))
        self._succeed(record, before.values())
        self._pin(record.id)
        if self.draft.guards:
            succession.put(self.ws, lookup.one(self.ws, record.id), self.draft.guards)
        self._close_candidates(record)
        self._outdate_statements(record)
        self.warnings += flag_alike(self.ws, lookup.one(self.ws, record.id))
        replaced = took_over(self.ws, record, before)
        return self._receipt(record.id, "superseded" if replaced else "created", replaced)

    def _fits(self, entry: Entry) -> bool:
        """Whether an unkeyed draft could be a restatement of this record."""
        record = entry.record
        if record.triple or record.kind in SESSION_KINDS:
            return False
        return not record.key and self.draft.kind in (None, record.kind)

    def _record(self) -> Record:
        draft, ws = self.draft, self.ws
        earlier = [entry.record for entry in self.in_force or self.targets if not entry.purged]
        base = earlier[-1] if earlier else None
        text = draft.text or str(draft.triple)
        if draft.append and self.in_force:
            text = f"{self.in_force[-1].record.text}\n{text}"
            limits.within("note, with this appended,", text, limits.TEXT)
        record = Record(
            id=ids.new_id(),
            kind=draft.kind or (Kind.FACT if draft.triple else _inherited_kind(base)),
            text=text,
            valid_from=self.sight.start if draft.at is None else draft.at,
            recorded_at=ws.now(),
            provenance=ws.provenance(),
            dated=draft.at is not None,
            proposed=self.proposed,
            title=draft.title,
            tags=(base.tags if base else ()) if draft.tags is None else draft.tags,
            importance=draft.importance or (base.importance if base else DEFAULT_IMPORTANCE),
            key=draft.key,
            triple=draft.triple,
            multi=draft.multi,
            next=draft.next,
            anchors=self.anchors,
        )
        if base and self.in_force and (draft.append or self._says_the_same(record, base)):
            # A title or anchor describes a text, so it carries over only while the text does.
            record = record.replace(title=record.title or base.title, anchors=self._kept_anchors())
        return self._with_cues(record)

    def _with_cues(self, record: Record) -> Record:
        """A new wording of a lesson is called up by whatever called up the old one."""
        alike = (e for e in lookup.saying(self.ws, record.text) if e.status is Status.PROPOSED)
        for old in (*self._moved, *(e.record for e in (*self.targets, *self.in_force, *alike))):
            if lesson := old.lesson:
                is_dropped = (
                    lesson.cure and lesson.cure in old.text and lesson.cure not in record.text
                )
                cure = None if is_dropped else lesson.cure
                return record.replace(lesson=lesson.replace(cure=cure), ref=old.ref)
        return record

    def _kept_anchors(self) -> tuple[Anchor, ...]:
        earlier = self.in_force[-1]
        if not self.draft.append:
            return self.anchors if self.draft.anchors else earlier.anchors or self.anchors
        cited_anew = set(map(str, self.anchors))
        kept = (one.anchor for one in earlier.sightings if one.place not in cited_anew)
        return (*kept, *self.anchors)

    def _says_the_same(self, record: Record, other: Record) -> bool:
        if record.version().value != other.version().value:
            return False
        return not self.draft.text or record.text.split() == other.text.split()

    def _repeated(self, record: Record) -> Entry | None:
        """The stored record that this one adds nothing to, if there is one."""
        if any(target.status in (Status.CURRENT, Status.PROPOSED) for target in self.targets):
            return None
        for entry in lookup.by_ids(self.ws, self._ids_like(record)):
            other = entry.record
            if (other.slot == self.slot if self.slot else self._fits(entry)) and (
                self._stands_for(entry, record)
                and self._says_the_same(record, other)
                and self._adds_no_detail(other)
                and self._cites_the_same(entry)
            ):
                return entry
        return None

    def _ids_like(self, record: Record) -> set[str]:
        like = set(rows.ids_with_value(self.ws.db, record.version().value))
        return like.intersection(rows.ids_in_slot(self.ws.db, self.slot)) if self.slot else like

    def _stands_for(self, entry: Entry, record: Record) -> bool:
        if entry.status is Status.PROPOSED and not (
            record.proposed and not entry.record.is_candidate
        ):
            return False
        if record.dated:
            return entry.state.valid_from == record.valid_from and entry.status not in _WITHDRAWN
        if entry.status is Status.EVICTED:
            return not entry.state.successors
        # Restating one side of a dispute is what settles it, so that is a new version.
        return entry.status in (Status.CURRENT, Status.PROPOSED) and not entry.state.rivals

    def _adds_no_detail(self, other: Record) -> bool:
        draft = self.draft
        return (
            draft.kind in (None, other.kind)
            and draft.title in (None, other.title)
            and draft.importance in (None, other.importance)
            and (draft.tags is None or set(draft.tags) == set(other.tags))
        )

    def _cites_the_same(self, entry: Entry) -> bool:
        """Giving a stale record's anchors again cites the code as it is now, which is new."""
        places = {one.place for one in entry.sightings if not one.stale}
        return not self.draft.anchors or (places == set(map(str, self.anchors)) and not entry.stale)

    def _superseded(self) -> list[Entry]:
        """The named records, a restated unkeyed one, and the rivals of whatever is replaced."""
        named = self.targets + self.restated
        replaced = named + (self.in_force if self.draft.at is None else [])
        rivals = lookup.by_ids(self.ws, (id for entry in replaced for id in entry.state.rivals))
        return named + [entry for entry in rivals if entry.record.slot != self.slot]

    def _linked(self, record: Record) -> Record:
        supersedes = tuple(dict.fromkeys(entry.id for entry in self._superseded()))
        for target in self.targets:
            if target.status is Status.SUPERSEDED and target.record.slot != self.slot:
                for heir in succession.heirs(self.ws, target.id):
                    self.warnings.append(
                        f"{target.short_id} had already given way to {heir.short_id}, which still "
                        "stands. Supersede that one if this replaces it."
                    )
        return record.replace(saw=self.sight.saw, supersedes=supersedes)

    def _pin(self, id: str) -> None:
        asked = self.draft.pin
        if asked and self.ws.actor.through_tools and needs_review(self.ws):
            self.warnings.append('Not pinned: with review = "required", a person pins.')
            asked = False
        if asked and not lookup.one(self.ws, id).state.pinned:
            self._event(Action.PIN, id)

    def _is_for_team(self, record: Record, before: Iterable[Entry]) -> bool:
        ws, draft = self.ws, self.draft
        wanted = policy.shares(draft, record, (), ws.settings)
        if not wanted or draft.share or ws.project.scope is not Scope.PROJECT:
            return wanted
        # A slot stays private while its version waits, or has been withdrawn.
        others = lookup.by_ids(ws, self.sight.waiting or (() if self.in_force else self.sight.last))
        if policy.shares(draft, record, [*before, *others], ws.settings):
            return True
        self.warnings.append(
            "It stays private, as the version before it is. To give it to the team, "
            f'the user can run "backstory share {record.id[:8]}".'
        )
        return False

    def _succeed(self, record: Record, before: Iterable[Entry]) -> None:
        """A proposal takes nothing from what is in force until it is accepted."""
        ws = self.ws
        standing = (Status.PROPOSED,) if record.proposed else succession.STANDING
        waiting = lookup.by_ids(ws, self.sight.waiting if record.dated else ())
        earlier = [e for e in waiting if e.status is Status.SCHEDULED]
        earlier = [e for e in earlier if e.state.valid_from <= record.valid_from]
        givers = [
            e for e in {e.id: e for e in (*before, *earlier)}.values() if e.status in standing
        ]
        if not (givers := [e for e in givers if e.guards or e.state.pinned or e.record.key]):
            return
        heir = lookup.one(ws, record.id)
        if heir.status is Status.SUPERSEDED:  # it fills in history
            givers = [entry for entry in givers if entry.id in record.supersedes]
            heir = next(iter(succession.heirs(ws, heir.id)), heir)
        # Whoever shares a version of their own note shares its guards with it.
        own = [e for e in givers if e.id == self.edited or e.record.slot == record.slot]
        succession.hand_over(ws, heir.id, [e for e in own if not e.record.shared], shares=True)
        succession.hand_over(ws, heir.id, givers)
        # An edit or an added line goes on saying what the guard is for.
        continued = {self.edited, *(self.sight.in_force if self.draft.append else ())}
        changed = [entry for entry in givers if entry.id not in continued]
        self.warnings += succession.notices(lookup.one(ws, heir.id), changed)

    def _close_candidates(self, record: Record) -> None:
        """A candidate needs no review once the same words are saved on purpose."""
        for entry in [] if record.proposed else lookup.saying(self.ws, record.text):
            if entry.status is Status.PROPOSED and entry.record.is_candidate:
                self._event(Action.LAPSE, entry.id, f"saved as {record.id}")

    def _outdate_statements(self, record: Record) -> None:
        ws = self.ws
        lasts = record.kind in LASTING_KINDS and not record.proposed
        if lasts and lookup.one(ws, record.id).is_current:
            give_way(ws, record)

    def _event(
        self,
        action: Action,
        id: str,
        reason: str | None = None,
        data: dict[str, bool] | None = None,
    ) -> None:
        publishing.save(self.ws, [new_event(self.ws, action, id, reason, data)])

    def _receipt(self, id: str, action: str, replaced: list[Entry] | None = None) -> Receipt:
        entry = lookup.one(self.ws, id)
        if entry.status is Status.SUPERSEDED and action != "unchanged":
            action = "backfilled"
        elif entry.status is Status.SCHEDULED:
            self.warnings.append(f"It takes effect on {times.day(entry.state.valid_from)}.")
        elif entry.status is Status.PROPOSED:
            self.warnings.append(
                f'It is a proposal until a person runs "backstory accept {entry.short_id}".'
            )
        self.warnings += policy.override_notices(entry, replaced or ())
        return Receipt(entry, action, tuple(replaced or ()), tuple(self.warnings))


def _inherited_kind(base: Record | None) -> Kind:
    return base.kind if base and base.kind not in SESSION_KINDS else Kind.NOTE


def took_over(ws: Workspace, record: Record, were_current: Iterable[str]) -> list[Entry]:
    """Those that `record` has now ended. A candidate that repeats one of them lapses too."""
    replaced = [e for e in lookup.by_ids(ws, were_current) if record.id in e.state.successors]
    lapse_outdated(ws, [entry.record for entry in replaced], record)
    return replaced
