"""What sessions left open, checked against git. What is in doubt is left out."""

from __future__ import annotations

from ..model.times import DAY
from ..model.value import Value
from ..project import packages, since
from ..project.git import find_checkout
from ..store import branches, lookup, sessions
from ..text import sentences
from . import tasks
from .finished_steps import left_of
from .progress import (
    EARLIER_FILES,
    FAILING,
    NO_DETAILS,
    PACKAGE,
    UNCOMMITTED,
    Line,
    Progress,
    as_text,
    listed,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.entries import Entry
    from ..store.workspace import Workspace

_LOOKED_AT, _MOST = 20, 3
_LEFT_BEHIND = 30 * DAY
_SHIPPING = sentences.vocabulary("commit push merge pr")


class Work(Value):
    """A session's progress, and where it comes among the others."""

    note: str  #: the id of the session's note
    branch: str | None
    at: int
    progress: Progress


def latest(ws: Workspace, names: Sequence[str | None], package: str = "") -> list[Work]:
    """The work that no later session in the same package has left behind. The latest first."""
    rows = sessions.working(ws.db, names, ws.now() - _LEFT_BEHIND, _LOOKED_AT)
    every = [Work(*row[:3], Progress.from_json(row[3])) for row in rows]
    every = [work for work in every if packages.overlap(work.progress.package, package)]

    def follows(later: Work, work: Work) -> bool:
        is_after = (later.progress.began or later.at) > work.at
        # Worktrees with no branch have nothing in common.
        is_after = is_after and bool(work.branch or later.progress.root == work.progress.root)
        return is_after and packages.overlap(later.progress.package, work.progress.package)

    return [work for work in every if not any(follows(later, work) for later in every)][:_MOST]


def still_open(ws: Workspace, works: Sequence[Work]) -> Iterator[Entry]:
    """The note of each that has something open, cut down to that."""
    for work in works:
        for note in lookup.by_ids(ws, [work.note]):
            if part := _open_part(ws, work):
                yield from as_shown(ws, note, *part)


def as_shown(ws: Workspace, note: Entry, lines: list[Line], steps: str | None) -> list[Entry]:
    """The note with these lines and steps, less what has been retired. Empty if nothing is left."""
    from .retired_values import without_retired  # most sessions start with no note to show

    lines, steps = without_retired(ws, lines, steps or "")
    text = as_text(lines) or (NO_DETAILS if steps else "")
    return [note.replace(record=note.record.replace(text=text, next=steps or None))] if text else []


def _open_part(ws: Workspace, work: Work) -> tuple[list[Line], str | None] | None:
    """The lines and the next steps to show, or None if nothing is open."""
    progress = work.progress
    quoted = progress.quoted
    pending = progress.next or progress.stuck or progress.waiting or "open" in quoted
    if not (pending or progress.loose or progress.ordered):
        return None
    files, has_moved_on = _by_git(ws, work)
    steps = left_of(ws, progress.next, progress.next_at or 0)
    is_done = bool(progress.next and not steps)
    # Git shows which files are uncommitted. The rest was only said, and holds until work moves on.
    holds = not (has_moved_on or progress.away or is_done)
    steps = steps if holds else None
    caused = [path for path in files if path in progress.caused]
    task = _behind_the_edits(quoted if caused else {})
    failing = question = None
    if progress.judged:
        if holds and "open" in quoted:
            task = ("Task", quoted["open"])
        elif progress.root == ws.project.root and not progress.away:
            # This checkout's own changes are in plain sight, and another worktree's are not.
            return None
    elif holds:
        request = quoted.get("request")
        # A check that failed while a question was looked into is nobody's task.
        is_work = request or files or tasks.is_task(quoted.get("goal", ""))
        failing = progress.stuck if is_work else None
        if progress.waiting and progress.seen:
            task = ("Asked, with no reply yet", request)
        elif progress.ordered and progress.commit == _tip(ws, work):
            # With no transcript, only a commit shows that what was asked for is over.
            task = ("Asked", quoted.get("cause"))
        elif (steps or failing) and not files:
            task = ("Asked", request or quoted.get("cause"))
        question = quoted.get("question") if (files or task[1]) and not steps else None
    named = caused if task == ("Edited for", quoted.get("cause")) and task[1] else files
    lines = [
        task,
        (UNCOMMITTED, listed(named)),
        (EARLIER_FILES, listed([path for path in files if path not in named])),
        (FAILING, failing and f"`{failing}`"),
        ("The agent's question, unanswered", question),
    ]
    if not any(words for _label, words in lines):
        if not steps:
            return None
        lines = [("Last reply", quoted.get("reply"))]
    if progress.package not in ("", ws.project.package):
        lines.append((PACKAGE, f"{progress.package}/"))
    return lines, steps


def _behind_the_edits(quoted: dict[str, str]) -> Line:
    """The request, or where no prompt can be named as one, the agent's own words."""
    if quoted.get("cause"):
        return "Edited for", quoted["cause"]
    return "The agent said after its last edit", quoted.get("account")


def _tip(ws: Workspace, work: Work) -> str | None:
    checkout = ws.project.checkout
    if not checkout:
        return None
    return checkout.tip(work.branch) if work.branch else checkout.commit()


def _is_merged(ws: Workspace, work: Work) -> bool:
    checkout, commit = ws.project.checkout, work.progress.commit
    if not (checkout and commit and work.branch) or work.branch in checkout.trunks():
        return False
    trunk = next(filter(None, map(checkout.tip, checkout.trunks())), None)
    into = trunk if work.branch in ws.branches else checkout.commit()
    return bool(branches.has_arrived(ws, work.branch, commit, into))


def _by_git(ws: Workspace, work: Work) -> tuple[list[str], bool]:
    """Its files that are still uncommitted, and whether later commits put its steps in doubt."""
    progress, checkout = work.progress, ws.project.checkout
    if not checkout:
        return list(progress.loose), False
    there = find_checkout(progress.root) if progress.root else None
    files = []
    if there and there.root == progress.root and work.branch in there.branch_names():
        files = since.uncommitted(there, progress.loose)
    tip = _tip(ws, work) or checkout.commit()
    if not files and _is_merged(ws, work):
        return [], True
    if not tip or tip == progress.commit or not (progress.next or progress.stuck or files):
        return files, bool(tip) and tip != progress.commit
    changed = progress.commit and since.committed(checkout, progress.commit, tip, progress.package)
    if not isinstance(changed, set):
        return files, True
    # Committing what the session itself wrote does nothing of what was to come after it.
    ships = not _SHIPPING.isdisjoint(sentences.words(progress.next or ""))
    return files, bool(changed) and (ships or not changed <= set(progress.loose))
