"""Shared files that git does not have yet, and so no teammate has."""

from __future__ import annotations

import os

from core.base.value import Value
from core.project import SHARED_FOLDER
from core.sharing.folder import SUFFIXES, checksum
from core.storage import shared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.project import Project
    from core.workspace import Workspace

_PATIENCE = 30.0


class Change(Value):
    path: str
    state: str  #: new, changed, deleted, or ignored (by a .gitignore)


def changes(project: Project, timeout: float = _PATIENCE) -> list[Change]:
    """What git says of the folder. Empty when there is no git to ask, or it does not answer."""
    if project.checkout is None:
        return []
    import subprocess

    command = ["git", "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames"]
    command += ["--untracked-files=all", "--ignored", "--", SHARED_FOLDER]
    try:
        answer = subprocess.run(
            command,
            cwd=project.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    lines = os.fsdecode(answer.stdout).split("\0")
    return [
        Change(line[3:], _state(line[:2]))
        for line in lines
        if line.lower().endswith(SUFFIXES) and "/." not in line
    ]


def reminder(ws: Workspace) -> str | None:
    """One line for the agent, once for each file. Git is asked only after the folder changes."""
    seen = shared.last_seen(ws.db, ws.project.root)
    if seen is None:
        return None
    signature, view = seen[0], ws.view
    asked_at, told = shared.last_reminder(ws.db, view)
    if signature is not None and signature == asked_at:
        return None
    left = ws.time_left()
    found = changes(ws.project, _PATIENCE if left is None else max(left / 3, 0))
    marks = {checksum(change.path) for change in found}
    ws.write_if_free(lambda db: shared.set_reminder(db, view, signature or "", marks))
    if marks <= told:
        return None
    files = "1 shared memory file" if len(found) == 1 else f"{len(found):,} shared memory files"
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
