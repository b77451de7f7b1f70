"""A shell command that a hook reports: learn from it, and say what there is to recall for it."""

from __future__ import annotations

from core.base.value import Value
from core.capture.lessons.errors import errors_of
from core.capture.session import Session
from core.text.shell import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace


class Ran(Value):
    programs: list[str]
    signatures: list[str]  #: of its errors, the most telling first
    invites: bool = False  #: it ended a long struggle, which the agent should write down


def take_in(ws: Workspace, line: str, ok: bool | None, output: str) -> Ran:
    command = Command(line)
    programs = [] if command.only_looks else command.programs
    # Where a hook is not told how a command ended, the transcript is learned from instead.
    if ok is None or not ws.settings.capture:
        return Ran(programs, [error.signature for error in errors_of(command, output, ok=ok)])
    with ws.write():
        session = Session(ws)
        errors = session.ran(line, ok, output)
        invites = session.learner.hard_won and session.invites()
        session.save(with_note=False)
    return Ran(programs, [error.signature for error in errors], invites)
