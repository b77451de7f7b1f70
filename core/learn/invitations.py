"""What a hook says of a prompt at once: a rule that was noted, or an invitation to save one.

The agent is invited only where no model reads the session in the background.
"""

from __future__ import annotations

from ..model.value import Value
from ..store import journal, sessions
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


def may_state_a_rule(ws: Workspace, typed: str) -> bool:
    """False if learning from this prompt is sure to note no rule, and to end none."""
    from ..text import everywhere, rules

    if everywhere.found_in(typed) or rules.plain_rules(typed):
        return True
    if any(_may_overturn(ws, each) for each in rules.said_in(typed) if rules.changes_mind(each)):
        return True
    if not (instructions := list(filter(rules.instructs, rules.orders_in(typed)))):
        return False
    from ..store import sayings
    from ..text import likeness

    # An instruction becomes a rule when a second session gives it.
    said_in = (sayings.sessions_with_gist(ws.db, likeness.key(each)) for each in instructions)
    return any(session != ws.actor.session for sessions in said_in for session in sessions)


def is_invited(ws: Workspace, typed: str) -> bool:
    """What the worker will find of a prompt that states no rule, when it comes to it."""
    from ..text import rules

    if not (may_invite(ws) and rules.corrects(typed)):
        return False
    waiting = journal.of_session(ws.project.folder, ws.actor.session, journal.QUIET)
    so_far = sum(bool(entry.get("invites")) for entry in waiting)
    progress = sessions.progress(ws.db, sessions.note_id(ws.actor.session))
    return may_invite(ws, so_far + progress.get("invitations", 0))


def _may_overturn(ws: Workspace, sentence: str) -> bool:
    """Many sentences sound like a change of mind, and few bear on anything that is stored."""
    from ..lessons import changes_of_mind
    from ..text import rules

    wishes = changes_of_mind.wishes(ws)
    if wishes and (rules.lifts(sentence) or changes_of_mind.clashing(wishes, sentence, ws.now())):
        return True
    return bool(changes_of_mind.contradicted(ws, sentence))
