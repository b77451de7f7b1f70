"""An edit: a new version that differs from the old one only in what was edited.

Schedule, anchors, staleness, sharing, pin and guards all carry over. Editing a candidate or a
lesson makes it the person's own, and editing one side of a dispute settles it.
"""

from __future__ import annotations

import re

from ..model import drafts, times
from ..model.drafts import Draft
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput, quoted
from ..model.records import SESSION_KINDS, Action, Anchor, Kind, Record, Status, Triple, slot_of
from ..store import lookup
from ..store.commit import commit, new_event
from ..store.workspace import Workspace
from ..text import redaction
from . import succession
from .anchoring import for_draft
from .write import Write

_EDITABLE = (Status.CURRENT, Status.SCHEDULED, Status.PROPOSED)


def edit(ws: Workspace, name: str, changes: Draft, revision: str | None = None) -> Receipt:
    """What `changes` leaves as None stays, and an empty title, key or `next` clears it.

    A version that has been replaced is refused. So is a shared one whose file is no longer at
    the `revision` that was read.
    """
    id, secrets = lookup.full_id(ws, name), list[str]()
    cited, unanchored = for_draft(ws, changes.replace(infer_anchors=False))
    with ws.write():
        entry = editable(ws, id, revision)
        before, after = _as_draft(entry), _edited(entry, changes)
        places = {one.place for one in entry.sightings}
        anchors = cited if cited and set(map(str, cited)) != places else entry.anchors
        same_tags = set(after.tags or ()) == set(before.tags or ())
        if after.replace(tags=before.tags) == before and same_tags and anchors == entry.anchors:
            return Receipt(entry, "unchanged")
        _require_free_slot(ws, entry, after)
        edited = _Edit(ws, entry, redaction.scrubbed_draft(after, secrets), anchors)
        receipt = edited.run(redacted=bool(secrets))
        edited.carry_on(receipt.entry.id)
        receipt = receipt.replace(entry=lookup.one(ws, receipt.entry.id))
    notes = (*redaction.notice(secrets), *unanchored, *_consequences(entry, receipt.entry))
    if entry.status is Status.SCHEDULED:
        receipt = receipt.replace(action="superseded", replaced=(lookup.one(ws, id),))
    return receipt.replace(warnings=(*notes, *receipt.warnings))


def editable(ws: Workspace, name: str, revision: str | None = None) -> Entry:
    """The record, or BadInput saying why it cannot be edited."""
    entry = lookup.one(ws, name)
    short, state = entry.short_id, entry.state
    if entry.purged:
        raise BadInput(f"{short} was purged, and its text is gone. Save it anew.")
    if entry.record.kind in SESSION_KINDS:
        raise BadInput(f"{short} is a record of a session, which is not edited. Save a note.")
    if entry.status is Status.SUPERSEDED or _was_replaced_before_its_day(ws, entry):
        heirs = succession.heirs(ws, entry.id) or lookup.by_ids(ws, state.successors)
        for heir in heirs or _waiting_to_end(ws, entry):
            raise BadInput(f"{short} has been replaced by {heir.short_id}. Edit that one instead.")
        raise BadInput(f'{short} has been replaced. "backstory history {short}" shows by what.')
    if entry.status is Status.ELSEWHERE:
        raise BadInput(f"{short} is shared on another branch. Check that one out first.")
    if entry.status not in _EDITABLE:
        raise BadInput(f"{short} is {entry.status}. Restore it first, or save it anew.")
    if revision not in (None, entry.record.revision):
        raise BadInput(f"The file of {short} has changed since it was read. Read it again.")
    return entry


def with_key(ws: Workspace, entry: Entry, key: str | None) -> Entry:
    """Save what has just been accepted again, under the key of the record that it replaced."""
    again = _Edit(ws, entry, _as_draft(entry).replace(key=key), entry.anchors)
    again.proposed = False
    return again.run(redacted=False).entry


def _was_replaced_before_its_day(ws: Workspace, entry: Entry) -> bool:
    if entry.status is Status.FORGOTTEN:
        return bool(_waiting_to_end(ws, entry))
    return entry.status is Status.SCHEDULED and entry.state.valid_to == entry.state.valid_from


class _Edit(Write):
    def __init__(
        self, ws: Workspace, entry: Entry, draft: Draft, anchors: tuple[Anchor, ...]
    ) -> None:
        super().__init__(ws, draft, [entry.id, *draft.supersedes], anchors, entry.id)
        self._old = entry
        self.proposed |= entry.status is Status.PROPOSED and not entry.record.is_candidate

    def run(self, *, redacted: bool) -> Receipt:
        receipt = super().run(redacted=redacted)
        new, old = receipt.entry, self._old
        if old.status is Status.SCHEDULED and new.status is not Status.PROPOSED:
            # Or it would begin after all, if the new version is put off or forgotten.
            reason = f"edited as {new.id}"
            if new.record.shared:
                self._event(Action.FORGET, old.id, reason)
            else:
                commit(self.ws, events=[new_event(self.ws, Action.FORGET, old.id, reason)])
        return receipt

    def carry_on(self, id: str) -> None:
        """What was waiting to end the old version, or to take its place, now does so for `id`."""
        ws, old = self.ws, self._old
        if lookup.one(ws, id).status is Status.PROPOSED:
            if old.status is Status.PROPOSED:
                self._event(Action.LAPSE, old.id, f"edited as {id}")
            return
        for heir in _waiting_to_end(ws, old) if old.is_current else ():
            if heir.record.slot != self.slot and heir.id != id:
                again = _as_draft(heir).replace(supersedes=(id,))
                _Edit(ws, heir, again, heir.anchors).run(redacted=False)

    def _record(self) -> Record:
        record, old = super()._record(), self._old.record
        who = record.provenance
        return record.replace(
            title=self.draft.title,
            anchors=self.anchors,  # with their fingerprints, so that stale stays stale
            provenance=who.replace(branch=old.provenance.branch)
            if old.kind is Kind.HANDOFF
            else who,
        )

    def _repeated(self, record: Record) -> None:
        return None


def _waiting_to_end(ws: Workspace, entry: Entry) -> list[Entry]:
    """The scheduled versions that name it, but not one that was itself replaced before its day."""
    return [
        each
        for each in lookup.history(ws, entry.id)
        if each.status is Status.SCHEDULED and entry.id in each.record.supersedes
        if each.state.valid_to != each.state.valid_from
    ]


def _as_draft(entry: Entry) -> Draft:
    record = entry.record
    waits = entry.status is Status.SCHEDULED or (entry.status is Status.PROPOSED and record.dated)
    return Draft(
        *(record.text, record.kind, record.key, record.title, record.tags, record.importance),
        triple=record.triple,
        multi=record.multi,
        at=entry.state.valid_from if waits and not record.is_candidate else None,
        next=record.next,
        share=record.shared,
    )


def _edited(entry: Entry, changes: Draft) -> Draft:
    old = _as_draft(entry)
    names = ("kind", "key", "title", "tags", "importance", "at", "next", "share")
    given = {name: value for name in names if (value := getattr(changes, name)) is not None}
    text, triple = changes.text.strip() or old.text, changes.triple or old.triple
    if old.triple and triple and triple != old.triple and text == old.text:
        is_prose = text != str(old.triple) and _names(text, old.triple.object)
        text = text.replace(old.triple.object, triple.object) if is_prose else str(triple)
    elif triple and triple == old.triple and text != old.text:
        triple = triple.replace(object=_object_in(text, triple, is_bare=old.text == str(triple)))
    if changes.kind in SESSION_KINDS:
        raise BadInput(f"Only hooks make a record of the kind {changes.kind}. Choose another.")
    return drafts.checked(old.replace(text=text, triple=triple, **given))


def _object_in(text: str, triple: Triple, *, is_bare: bool) -> str:
    """A fact must not keep a value that its new text has dropped."""
    opening = f"{triple.subject} {triple.relation} "
    if is_bare and text.lower().startswith(opening.lower()):
        return text[len(opening) :]
    return triple.object if _names(text, triple.object) else text


def _names(text: str, value: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE))


def _require_free_slot(ws: Workspace, entry: Entry, after: Draft) -> None:
    if after.key and slot_of(after.key, after.triple, after.multi) != entry.record.slot:
        for _seq, record, state in lookup.versions_of(ws, after.key):
            if state.status is Status.CURRENT and record.id != entry.id:
                raise BadInput(
                    f"The key {quoted(after.key)} belongs to {record.id[:8]}. Choose another, "
                    "or save a note with that key to replace it."
                )


def _consequences(old: Entry, new: Entry) -> list[str]:
    notes = []
    if (triple := new.record.triple) and triple != old.record.triple:
        notes.append(f"The fact now reads {' | '.join(map(quoted, triple.as_dict().values()))}.")
    if old.status is Status.PROPOSED and new.is_current:
        notes.append("It was unconfirmed. In your own words, it is now a saved memory.")
    if new.stale:
        notes.append(f'It is still stale. If it holds, run "backstory confirm {new.short_id}".')
    if new.is_current and new.state.valid_to is not None:
        notes.append(f"It still ends on {times.day(new.state.valid_to)}.")
    return notes
