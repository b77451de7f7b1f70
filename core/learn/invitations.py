"""What a hook says of a prompt at once: a rule that was noted, or an invitation to save one.

The agent is invited only where no model reads the session in the background.
"""

from __future__ import annotations

from ..model.value import Value
from .reflection.readers import has_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.records import Scope
    from ..store.workspace import Workspace

#: The most invitations in one session.
MOST = 4


class Heard(Value):
    invites: bool = False  #: the agent should be invited to save a lesson
    rules: tuple[tuple[str, str, Scope], ...] = ()  #: each new rule's short id, words and scope


def may_invite(ws: Workspace, so_far: int = 0) -> bool:
    return ws.settings.ask_to_save and so_far < MOST and not has_reader(ws)


def may_be_answered(ws: Workspace, typed: str) -> bool:
    """False if learning from this prompt is sure to give an empty `Heard`."""
    from ..text import everywhere, rules

    if everywhere.found_in(typed) or rules.plain_rules(typed) or rules.orders_in(typed):
        return True
    if any(map(rules.changes_mind, rules.said_in(typed))):
        return True
    return may_invite(ws) and rules.may_teach(typed)
