"""What a model's context is given at each moment of a session."""

from __future__ import annotations

from ..lessons.due import Lessons
from ..model.times import SECOND
from ..share.scopes import outer
from ..store import contexts, lookup, sayings
from . import items, page
from .injections import PASSAGE, Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..lessons.errors import Ran
    from ..model.entries import Entry
    from ..store.lessons import Live
    from ..store.workspace import Workspace
    from .page import Digest


#: About 300 tokens.
_PROMPT_ROOM = 1_200
_PROMPT_ITEMS = 3
#: About 1,000 tokens, beside the file's rules. What does not fit comes with a later touch.
_TOUCH_ROOM = 4_000
#: What rules leave of the host's limit for everything else.
_BESIDE_RULES = 1_500
_MOST_SAID = 40
#: Passages of earlier sessions that one context is given.
_MOST_PASSAGES = 3
INVITATIONS = {
    "correction": "Backstory: if the user has just said something that holds for other tasks too, "
    "save it with memory_note and a key, as one sentence that is clear by itself.",
    "fix": "Backstory: if another task could meet the error that you have just got past, save the "
    "error and its cure with memory_note and a key.",
}
#: A fork does not name its parent, so it is taken to hold only what all recent sessions do.
_FORK_WINDOW = 3_600 * SECOND


def session_start(ws: Workspace, source: str | None, cap: int) -> str:
    from . import digest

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
    from . import digest

    result = digest.build(ws, page.Request(cap=cap))
    ws.given += ((one.section or "", one.entry) for one in result.items)
    return result.text


def subagent_start(ws: Workspace, agent: str | None, cap: int) -> str:
    """A subagent sees none of its parent's context, so it is also told what the person said."""
    from . import digest

    ws.is_for_subagent = True
    if not ws.settings.subagent_budget:
        return ""
    request = page.Request(
        budget=ws.settings.subagent_budget, cap=cap, session=ws.actor.session, work=False
    )
    window = Window(ws, agent or "subagent")
    return _deliver(window, "subagent-start", digest.build(ws, request), set(), set())


def prompt(ws: Workspace, typed: str, cap: int) -> str:
    """Strong matches for what was typed, the lessons that it calls up, and one earlier passage."""
    window, lessons = Window(ws), Lessons(ws)
    known = _known(ws, window, None)
    if not ws.settings.recall_on_prompt:
        return _offer(window, "prompt", cap, _sections(window, lessons, known, [], []))
    from .search.prompt_matches import PromptMatches

    matches = PromptMatches(ws, typed)
    notes = [
        entry
        for entry in matches.notes(known, _PROMPT_ITEMS)
        if entry.objections or not ws.host_loads(entry.record, in_full=True)
    ]
    # Until a model has worded an error's lesson, a prompt can match only the command in it.
    strong = {e.id for e in matches.captured(known, _PROMPT_ITEMS) if e.record.text not in typed}
    called = [one for one in lessons.live if one.id in strong and (one.is_read or not one.ref)]
    sections = _sections(window, lessons, known, notes, called + lessons.on_prompt(typed))
    if others := outer.around(ws):
        from .outside import on_prompt

        found = on_prompt(ws, others, matches.question, typed, known)
        for entry in found[: max(_PROMPT_ITEMS - len(notes), 1)]:
            sections.setdefault(page.OUTER[entry.scope], []).append(entry)
    if (
        not notes
        and len(window.given_by(PASSAGE)) < _MOST_PASSAGES
        and (episodes := matches.episodes())
    ):
        from .earlier_talk import passage

        sections[page.PASSAGE] = passage(ws, typed, episodes, known)
    return _offer(window, "prompt", cap, sections, typed)


def touch(
    ws: Workspace,
    anchored: Sequence[Entry],
    files: Sequence[str],
    cap: int,
    agent: str | None = None,
    rules: Sequence[Entry] = (),
) -> str:
    """The rules that name these files, the memories anchored there, and the lessons called up."""
    ws.is_for_subagent = agent is not None
    window, lessons = Window(ws, agent), Lessons(ws)
    known = _known(ws, window, agent)
    called = lessons.on_files(files) if ws.settings.recall_on_touch else []
    due: list[Entry] = []
    size = 0
    # A rule is given once, so it waits for a later touch rather than be cut.
    for rule in (rule for rule in rules if rule.id not in known):
        if (more := size + len(items.item(rule)) + 1) <= cap - _BESIDE_RULES or not due:
            due, size = [*due, rule], more
    sections = _sections(window, lessons, known, [*due, *anchored], called)
    return window.offer("file-touch", min(cap, size + _TOUCH_ROOM), sections) if sections else ""


def after_command(ws: Workspace, ran: Ran, cap: int, agent: str | None = None) -> str:
    """The lessons on an error that has come back, and those that the command calls up."""
    ws.is_for_subagent = agent is not None
    window, lessons = Window(ws, agent), Lessons(ws)
    on_error = lessons.on_error(ran.signatures, ran.output)
    # Having just met the error again is no reason to hold its lesson back.
    known = _known(ws, window, agent).difference(one.id for one in on_error)
    sections = _sections(
        window, lessons, known, [], on_error + lessons.on_command(ran.line, failed=bool(ran.output))
    )
    text = _offer(window, "after-command", cap, sections)
    return "\n".join(filter(None, (text, INVITATIONS["fix"] if ran.invites and not text else "")))


def _offer(
    window: Window, via: str, cap: int, sections: dict[str, list[Entry]], about: str = ""
) -> str:
    return window.offer(via, min(cap, _PROMPT_ROOM), sections, about) if sections or about else ""


def _known(ws: Workspace, window: Window, agent: str | None) -> set[str]:
    """What a context was given, and what was said in it."""
    session = None if agent else ws.actor.session
    return window.held().union(
        sayings.ids_in_session(ws.db, session, _MOST_SAID) if session else ()
    )


def _sections(
    window: Window, lessons: Lessons, known: set[str], notes: Sequence[Entry], called: list[Live]
) -> dict[str, list[Entry]]:
    """Under their headings, with what a reader has changed since the context had its digest."""
    ws, sections = window.ws, {page.MEMORIES: list(notes)} if notes else {}
    seqs = list(dict.fromkeys(one.seq for one in called if one.id not in known))[:_PROMPT_ITEMS]
    arrived, gone = _since_the_digest(window, lessons, known)
    for entry in (*arrived, *(lookup.by_seqs(ws, seqs) if seqs else ())):
        if ws.host_loads(entry.record, in_full=True) and not entry.objections:
            continue
        if shown := [entry] if entry.is_current else lookup.opposed_by(ws, entry):
            sections.setdefault(page.MEMORIES, []).extend(shown)
        else:
            sections.setdefault(page.section_of(entry), []).append(entry)
    return sections | ({page.RETIRED: gone} if gone else {})


def _since_the_digest(
    window: Window, lessons: Lessons, known: set[str]
) -> tuple[list[Entry], list[Entry]]:
    """The standing lessons that a model has written since, and the held ones that it retired."""
    ws, name = window.ws, window.name
    if name is None or "/" in name or not (lessons.live or lessons.exist()):
        return [], []
    cursor = window.cursor() or 0
    read = (one for one in lessons.standing() if one.is_read and one.changed > cursor)
    late = [one.seq for one in read if one.id not in known]
    gone = [entry for entry in lessons.retired_by_a_reader(name, cursor) if entry.id in known]
    return _not_said(ws, lookup.by_seqs(ws, late), known) if late else [], gone


def _not_said(ws: Workspace, arrived: list[Entry], known: set[str]) -> list[Entry]:
    """A context that has the person's own sentence needs no second wording of it."""

    def moment(entry: Entry) -> tuple[str | None, int]:
        return entry.record.provenance.session, entry.record.valid_from

    replaced = known.intersection(id for entry in arrived for id in entry.record.supersedes)
    said = {moment(entry) for entry in lookup.by_ids(ws, replaced) if not entry.record.quote}
    return [entry for entry in arrived if moment(entry) not in said]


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
