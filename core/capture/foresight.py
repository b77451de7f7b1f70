"""What a prompt's own words show of its capture, so that a hook can answer before that is done."""

from __future__ import annotations

from core.base.ids import derived_id
from core.capture.statements import CORRECTING, may_hold_everywhere, scored
from core.records import RULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.records.entries import Entry
    from core.workspace import Workspace

#: A longer prompt may be cut before it is read.
_WHOLE = 8_000


def may_invite(ws: Workspace) -> bool:
    """Whether the session's one invitation to save a lesson is still to come."""
    if not ws.settings.ask_to_save:
        return False
    from core.capture.last_state import note_id
    from core.capture.progress import Progress
    from core.storage import sessions

    saved = sessions.progress(ws.db, note_id(ws.actor.session))
    return not Progress.from_json(saved).invited


def new_rules(ws: Workspace, typed: str) -> dict[str, str] | None:
    """By the id that it will get, each clear rule. None if only the capture itself can tell.

    That is so for a correction that may bring an invitation, and for a rule that is personal,
    takes one back, or was met before and is not in force.
    """
    found = scored(typed)
    if any(CORRECTING & one.cues for one in found) and may_invite(ws):
        return None
    if may_hold_everywhere(typed):
        from core.capture.statements.everywhere import found_in

        if found_in(typed):
            return None
    if not (rules := [one for one in found if one.score >= RULE]):
        return {}
    from core.capture import candidates, wordings
    from core.commit.tombstones import Tombstones

    withdraws = any("withdrawal" in one.cues for one in rules)
    if withdraws or len(typed) > _WHOLE or Tombstones(ws.db).ids:
        return None
    new = {}
    for one in rules:
        if not (known := candidates.earlier(ws, one.text)):
            new[derived_id("candidate", wordings.key(one.text))] = one.text
        elif not _holds(candidates.standing(ws, one.text, known)):
            return None
    return new


def _holds(entry: Entry | None) -> bool:
    """Saying it again is then no news."""
    return bool(entry and (entry.is_current or (entry.score is not None and entry.score >= RULE)))
