"""Shared files that git does not have yet, and so no teammate has."""

from __future__ import annotations

from ..model.errors import GitRefused
from ..model.value import Value
from ..project.location import SHARED_FOLDER
from ..store import shared
from ..text.wording import count
from . import lost
from .folder import SUFFIXES, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.location import Project
    from ..store.workspace import Workspace

_PATIENCE = 30.0


class Change(Value):
    path: str
    state: str  #: new, changed, deleted, or ignored (by a .gitignore)


def changes(project: Project, timeout: float = _PATIENCE) -> list[Change]:
    """What git says of the folder. Empty when there is no git to ask, or it does not answer.

    Raises GitRefused, since a refusal lasts and must not pass for "all is committed".
    """
    if project.checkout is None:
        return []
    from ..project.git_program import ask

    command = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored"]
    lines = (ask(project.root, *command, "--", SHARED_FOLDER, timeout=timeout) or "").split("\0")
    return [
        Change(line[3:], _state(line[:2]))
        for line in lines
        if line.lower().endswith(SUFFIXES) and "/." not in line
    ]


def reminder(ws: Workspace) -> str | None:
    """For the agent, once for each file: what git lacks, and what went before git had it."""
    gone = lost.report(ws, once=True, timeout=patience(ws))
    return "\n".join(filter(None, (gone and f"Backstory: {gone}", _to_commit(ws)))) or None


def patience(ws: Workspace) -> float:
    """Seconds to wait for one answer from git."""
    left = ws.time_left()
    return _PATIENCE if left is None else max(left / 3, 0)


def _to_commit(ws: Workspace) -> str | None:
    """Git is asked only after the folder changes."""
    seen = shared.last_seen(ws.db, ws.project.root)
    if seen is None:
        return None
    signature, view = seen[0], ws.view
    asked_at, told = shared.last_reminder(ws.db, view)
    if signature is not None and signature == asked_at:
        return None
    try:
        found, refusal = changes(ws.project, patience(ws)), None
    except GitRefused as error:
        found, refusal = [], f"Backstory cannot tell if shared memory is committed. {error}"
    marks = {checksum(refusal)} if refusal else {checksum(change.path) for change in found}
    ws.note(shared.set_reminder, view, signature or "", sorted(marks))
    if marks <= told:
        return None
    if refusal:
        return refusal
    files = count(len(found), "shared memory file")
    if all(change.state == "ignored" for change in found):
        return (
            f"Backstory: git ignores {files} in {SHARED_FOLDER}/, so no teammate gets that memory."
        )
    return (
        f"Backstory: {SHARED_FOLDER}/ has {files} uncommitted. "
        "Teammates get that memory once it is committed, so include it in the next commit."
    )


def _state(code: str) -> str:
    if code == "!!":
        return "ignored"
    if "D" in code:
        return "deleted"
    return "new" if code[0] in "?A" else "changed"
