"""What a context is given at each moment of a session."""

from __future__ import annotations

import os

from core import scopes
from core.base.times import SECOND
from core.context import page
from core.context.injections import PASSAGE, Window
from core.reading import lookup
from core.storage import contexts, sayings
from core.text.sentences import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.capture.commands import Ran
    from core.context.page import Digest
    from core.records.entries import Entry
    from core.workspace import Workspace


#: About 300 tokens.
_PROMPT_ROOM = 1_200
_PROMPT_ITEMS = 3
_MOST_SAID = 40
#: Passages of earlier sessions that one context is given.
_MOST_PASSAGES = 3
INVITATIONS = {
    "correction": "Backstory: if that correction will matter in later sessions, save it now with "
    "memory_note and a key.",
    "fix": "Backstory: that fix took several tries. If it will matter again, save its cause now "
    "with memory_note and a key.",
}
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

        result = changes.build(ws, request, [since], inherited)
    elif source == "compact":
        result = digest.build(ws, request.replace(session=ws.actor.session))
    else:
        result = digest.build(ws, request.replace(work=source not in ("resume", "fork")))
    return _deliver(window, "session-start", result, held, inherited)


def unheard_start(ws: Workspace, cap: int, *, sure: bool) -> str:
    """The digest, unless the context is known to hold one. It is noted only if `sure` to arrive."""
    name = Window(ws).name
    if not (ws.project.has_store or (sure and scopes.around(ws))):
        return ""
    if name and contexts.cursor(ws.db, name) is not None:
        return ""
    if sure:
        return session_start(ws, "startup", cap) if name else ""
    from core.context import digest

    return digest.build(ws, page.Request(cap=cap)).text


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
    """Strong matches for what was typed, hints that bear on it, and one earlier passage."""
    if not ws.settings.recall_on_prompt:
        return ""
    from core.search.prompt_matches import PromptMatches

    window, matches = Window(ws), PromptMatches(ws, typed)
    known = _known(ws, window, None)
    notes = matches.notes(known, _PROMPT_ITEMS)
    notes = [entry for entry in notes if entry.objections or not ws.host_loads(entry.record)]
    captured = [entry for entry in matches.captured(known, _PROMPT_ITEMS) if _adds(entry, typed)]
    sections = _sorted(ws, notes, captured)
    if others := scopes.around(ws):
        from core.scopes.prompts import on_prompt

        outer = on_prompt(ws, others, matches.question, typed, known)
        for entry in outer[: max(_PROMPT_ITEMS - len(notes), 1)]:
            sections.setdefault(page.OUTER[entry.scope], []).append(entry)
    if (
        not notes
        and len(window.given_by(PASSAGE)) < _MOST_PASSAGES
        and (episodes := matches.episodes())
    ):
        from core.context.earlier_talk import passage

        sections[page.PASSAGE] = passage(ws, typed, episodes, known)
    return window.offer("prompt", min(cap, _PROMPT_ROOM), sections, typed)


def touch(
    ws: Workspace, anchored: Sequence[Entry], files: Sequence[str], cap: int, agent: str | None
) -> str:
    """The memories anchored to these files, and the hints that name one."""
    window, hints = Window(ws, agent), []
    if ws.settings.recall_on_touch:
        from core.context import learned

        hints = learned.naming(ws, map(os.path.basename, files), _known(ws, window, agent))
    if not (anchored or hints):
        return ""
    return window.offer("file-touch", cap, _sorted(ws, anchored, hints))


def after_command(ws: Workspace, ran: Ran, cap: int, agent: str | None) -> str:
    """The lesson on an error that has come back, and the hints that name the program."""
    from core.context import learned

    window = Window(ws, agent)
    hints = learned.naming(ws, ran.programs, _known(ws, window, agent))
    # The digest may be far behind by now, and it left out the agent's account.
    told = window.given_by("after-command")
    lessons = [entry for entry in learned.on_error(ws, ran.signatures) if entry.id not in told]
    sections = _sorted(ws, [], [*lessons, *hints])
    again = {entry.id for entry in lessons}
    text = (
        window.offer("after-command", min(cap, _PROMPT_ROOM), sections, again=again)
        if lessons or hints
        else ""
    )
    return "\n".join(filter(None, (text, INVITATIONS["fix"] if ran.invites else "")))


def _adds(entry: Entry, typed: str) -> bool:
    """Not the very words just typed, and a lesson only if the prompt quotes its error."""
    if entry.record.quote or not entry.record.is_lesson:
        return entry.record.text not in typed
    error = set(words(entry.record.text.partition(' failed with "')[2].partition('". ')[0]))
    return bool(error) and len(error.intersection(words(typed))) >= 0.7 * len(error)


def _known(ws: Workspace, window: Window, agent: str | None) -> set[str]:
    """What a context was given, and what was said in it."""
    session = None if agent else ws.actor.session
    return window.held().union(
        sayings.ids_in_session(ws.db, session, _MOST_SAID) if session else ()
    )


def _sorted(
    ws: Workspace, notes: Sequence[Entry], captured: Sequence[Entry]
) -> dict[str, list[Entry]]:
    """Under their headings. A candidate that contradicts a record comes with that record."""
    sections = {page.MEMORIES: list(notes), page.UNCONFIRMED: [], page.WAYS: []}
    for entry in captured:
        if opposed := lookup.opposed_by(ws, entry):
            sections[page.MEMORIES] += opposed
        else:
            sections[page.WAYS if entry.record.is_lesson else page.UNCONFIRMED].append(entry)
    return sections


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
    # What is only named can still be given in full, when a prompt or a file calls for it.
    given = {one.entry.id for one in result.items if one.section != page.NAMED}
    holds = (kept | given) - retired
    window.record(
        via,
        result.text,
        holds - (held & kept),
        dropped=held - holds,
        cursor=result.cursor,
        raw_tokens=result.raw_tokens,
    )
    return result.text
