"""What a context is given at each moment of a session."""

from __future__ import annotations

from core.base.times import SECOND
from core.context import page
from core.context.injections import Window
from core.records import Status
from core.storage import contexts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.context.page import Digest
    from core.workspace import Workspace

#: About 300 tokens.
_PROMPT_ROOM = 1_200
_PROMPT_ITEMS = 3
#: A fork does not name its parent, so it is taken to hold only what all recent sessions do.
_FORK_WINDOW = 3_600 * SECOND


def session_start(ws: Workspace, source: str | None, cap: int) -> str:
    from core.context import digest, page

    window = Window(ws)
    held = window.held()
    request = page.Request(cap=cap)
    since, inherited = _carried_over(ws, window, source)
    if since is not None:
        from core.context import changes

        result = changes.build(ws, request, since, inherited)
    elif source == "compact":
        result = digest.build(ws, request.replace(session=ws.actor.session))
    else:
        result = digest.build(ws, request.replace(work=source not in ("resume", "fork")))
    return _deliver(window, "session-start", result, held, inherited)


def subagent_start(ws: Workspace, agent: str | None, cap: int) -> str:
    """A subagent sees none of its parent's context, so it is also told what the person said."""
    from core.context import digest, page

    if not ws.settings.subagent_budget:
        return ""
    request = page.Request(
        budget=ws.settings.subagent_budget, cap=cap, session=ws.actor.session, work=False
    )
    window = Window(ws, agent or "subagent")
    return _deliver(window, "subagent-start", digest.build(ws, request), set(), set())


def prompt(ws: Workspace, typed: str, cap: int) -> str:
    """Strong matches for what was typed, and candidates from earlier prompts, each once."""
    from core.capture.last_state import said_in

    window = Window(ws)
    held = window.held()
    said = said_in(ws, ws.actor.session) if ws.actor.session else []
    waiting = [entry for entry in said if entry.status is Status.PROPOSED and entry.id not in held]
    matches = []
    if ws.settings.recall_on_prompt:
        from core.search.prompt_matches import strong_matches

        matches = strong_matches(ws, typed, held | {e.id for e in said}, _PROMPT_ITEMS)
        matches = [entry for entry in matches if not ws.host_loads(entry.record)]
    sections = {page.MEMORIES: matches, page.UNCONFIRMED: waiting[:_PROMPT_ITEMS]}
    return window.offer("prompt", min(cap, _PROMPT_ROOM), sections, typed)


def session_end(ws: Workspace) -> None:
    if session := ws.actor.session:
        ws.write_if_free(lambda db: contexts.end(db, session, ws.now()))


def _carried_over(ws: Workspace, window: Window, source: str | None) -> tuple[int | None, set[str]]:
    """The cursor and the ids that a context starts with, if it starts with any."""
    if window.name is None or source not in ("resume", "fork"):
        return None, set()
    if (cursor := contexts.cursor(ws.db, window.name)) is not None:
        return cursor, window.held()
    parents = contexts.latest_sessions(ws.db, _FORK_WINDOW) if source == "fork" else {}
    cursors = [cursor for cursor in parents.values() if cursor is not None]
    if not cursors or len(cursors) < len(parents):
        return None, set()
    return min(cursors), set.intersection(*(contexts.held(ws.db, name) for name in parents))


def _deliver(window: Window, via: str, result: Digest, held: set[str], kept: set[str]) -> str:
    """Of what the context `held`, it still has `kept`; the digest adds and retires."""
    retired = {one.entry.id for one in result.items if one.section == page.RETIRED}
    holds = (kept | {one.entry.id for one in result.items}) - retired
    window.record(
        via,
        result.text,
        holds - (held & kept),
        dropped=held - holds,
        cursor=result.cursor,
        raw_tokens=result.raw_tokens,
    )
    return result.text
