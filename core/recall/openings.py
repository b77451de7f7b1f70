"""What a model's context is given as it opens: the digest, or what has changed since it had one."""

from __future__ import annotations

from ..model.times import SECOND
from ..share.scopes import outer
from ..store import contexts
from . import digest, page
from .injections import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace
    from .page import Digest

#: A fork does not name its parent, so it is taken to hold only what all recent sessions do.
_FORK_WINDOW = 3_600 * SECOND


def session_start(ws: Workspace, source: str | None, cap: int) -> str:
    window = Window(ws)
    held = window.held()
    request = page.Request(cap=cap)
    since, inherited = _carried_over(ws, window, source)
    if since is not None:
        from . import changes

        result = changes.build(ws, request, [since], inherited)
    elif source == "compact":
        result = digest.build(ws, request.replace(session=ws.actor.session))
    else:
        result = digest.build(ws, request.replace(work=source not in ("resume", "fork")))
    return _deliver(window, "session-start", result, held, inherited)


def unheard_start(ws: Workspace, cap: int, *, sure: bool) -> str:
    """The digest, unless the context is known to hold one. It is noted only if `sure` to arrive."""
    window = Window(ws)
    if not (ws.project.has_store or (sure and outer.around(ws))):
        return ""
    if window.cursor() is not None:
        return ""
    if sure:
        return session_start(ws, "startup", cap) if window.name else ""
    result = digest.build(ws, page.Request(cap=cap))
    ws.given += ((one.section or "", one.entry) for one in result.items)
    return result.text


def subagent_start(ws: Workspace, agent: str | None, cap: int) -> str:
    """A subagent sees none of its parent's context, so it is also told what the person said."""
    ws.is_for_subagent = True
    if not ws.settings.subagent_budget:
        return ""
    request = page.Request(
        budget=ws.settings.subagent_budget, cap=cap, session=ws.actor.session, work=False
    )
    window = Window(ws, agent or "subagent")
    return _deliver(window, "subagent-start", digest.build(ws, request), set(), set())


def _carried_over(ws: Workspace, window: Window, source: str | None) -> tuple[int | None, set[str]]:
    """The cursor and the ids that a context starts with, if it starts with any."""
    if window.name is None or source not in ("resume", "fork"):
        return None, set()
    if (cursor := window.cursor()) is not None:
        return cursor, window.held()
    parents = contexts.latest_sessions(ws.db, _FORK_WINDOW) if source == "fork" else {}
    cursors = [cursor for cursor in parents.values() if cursor is not None]
    if not cursors or len(cursors) < len(parents):
        return None, set()
    return min(cursors), set.intersection(*(set(contexts.holding(ws.db, name)) for name in parents))


def _deliver(window: Window, via: str, result: Digest, held: set[str], kept: set[str]) -> str:
    """Of what the context `held`, it still has `kept`; the digest adds and retires."""
    retired = {one.entry.id for one in result.items if one.section == page.RETIRED}
    # What is only named can still be given in full, when a prompt or a file calls for it.
    given = {one.entry.id for one in result.items if one.section != page.NAMED}
    holds = (kept | given) - retired
    window.ws.given += ((one.section or "", one.entry) for one in result.items)
    window.record(
        via,
        result.text,
        holds - (held & kept),
        dropped=held - holds,
        cursor=result.cursor,
        raw_tokens=result.raw_tokens,
    )
    return result.text
