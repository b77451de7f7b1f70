"""What is shared, and what a writer should know when something is not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..model.drafts import Draft
from ..model.entries import Entry
from ..model.errors import BadInput
from ..model.records import LASTING_KINDS, SESSION_KINDS, Action, Record, Status
from ..project.settings import Settings

#: Eviction and lapsing follow from one person's use, so they stay with that person.
SHARED_ACTIONS = tuple(each for each in Action if each not in (Action.EVICT, Action.LAPSE))

SHAREABLE = (Status.CURRENT, Status.SCHEDULED, Status.PROPOSED)


def shares(draft: Draft, record: Record, earlier: Sequence[Entry], settings: Settings) -> bool:
    """Whether a deliberate write goes to the team. Privacy passes on from `earlier` versions."""
    if draft.share is not None:
        return draft.share
    by_default = settings.share and record.kind in LASTING_KINDS
    return by_default and all(entry.record.shared for entry in earlier)


def override_notices(entry: Entry, replaced: Iterable[Entry]) -> list[str]:
    """What to tell someone whose private write has replaced shared records."""
    theirs = ", ".join(each.short_id for each in replaced if each.is_shared)
    if entry.record.shared or not theirs:
        return []
    return [
        f"This is private, so it replaces the shared {theirs} for you alone. "
        f'To change it for the team too, run "backstory share {entry.short_id}".'
    ]


def require_shareable(entry: Entry) -> None:
    record = entry.record
    if record.kind in SESSION_KINDS:
        raise BadInput("Session notes and episodes are never shared. Save it as another kind.")
    if entry.status not in (*SHAREABLE, Status.ELSEWHERE):
        raise BadInput(f"{entry.short_id} is {entry.status}. Share a current memory instead.")
