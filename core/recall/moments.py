"""What a model's context is given within a turn: on a prompt, a file or a command.

Most files and commands call up nothing, so all that puts a memory into words is loaded late.
"""

from __future__ import annotations

from ..lessons.due import Lessons
from ..store import sayings
from .injections import PASSAGE, Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..lessons.errors import Ran
    from ..model.entries import Entry
    from ..store.lessons import Live
    from ..store.workspace import Workspace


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


def prompt(ws: Workspace, typed: str, cap: int) -> str:
    """Strong matches for what was typed, the lessons that it calls up, and one earlier passage."""
    from ..share.scopes import outer
    from . import offering, page

    window, lessons, room = Window(ws), Lessons(ws), min(cap, _PROMPT_ROOM)
    known = _known(ws, window, None)
    if not ws.settings.recall_on_prompt:
        return _give(window, "prompt", room, _sections(window, lessons, known, [], []))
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
    return offering.offer(window, "prompt", room, sections, typed)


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
        from .items import item

        if (more := size + len(item(rule)) + 1) <= cap - _BESIDE_RULES or not due:
            due, size = [*due, rule], more
    sections = _sections(window, lessons, known, [*due, *anchored], called)
    return _give(window, "file-touch", min(cap, size + _TOUCH_ROOM), sections)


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
    text = _give(window, "after-command", min(cap, _PROMPT_ROOM), sections)
    return "\n".join(filter(None, (text, INVITATIONS["fix"] if ran.invites and not text else "")))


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
    seqs = list(dict.fromkeys(one.seq for one in called if one.id not in known))[:_PROMPT_ITEMS]
    late, gone = _since_the_digest(window, lessons, known)
    if not (notes or seqs or late or gone):
        return {}
    from .offering import under_headings

    return under_headings(window.ws, known, notes, seqs, late, gone)


def _since_the_digest(
    window: Window, lessons: Lessons, known: set[str]
) -> tuple[list[int], list[str]]:
    """The standing lessons that a model has written since, and the held ones that it retired."""
    name = window.name
    if name is None or "/" in name or not (lessons.live or lessons.exist()):
        return [], []
    cursor = window.cursor() or 0
    read = (one for one in lessons.standing() if one.is_read and one.changed > cursor)
    late = [one.seq for one in read if one.id not in known]
    return late, [id for id in lessons.retired_by_a_reader(name, cursor) if id in known]


def _give(window: Window, via: str, room: int, sections: dict[str, list[Entry]]) -> str:
    if not sections:
        return ""
    from .offering import offer

    return offer(window, via, room, sections)
