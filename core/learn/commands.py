"""A shell command that a hook reports: learn from it, and say what there is to recall for it."""

from __future__ import annotations

from ..lessons.errors import bounded, errors_of
from ..lessons.watching import EDGE
from ..model.value import Value
from ..text.shell import Command
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace


class Ran(Value):
    line: str
    signatures: list[str]  #: of its errors, the most telling first
    output: str  #: empty unless it failed, or seems to have
    invites: bool = False  #: it got past a trap, and only the agent knows how


def take_in(ws: Workspace, line: str, ok: bool | None, output: str) -> Ran:
    # Where a hook is not told how a command ended, the transcript is learned from instead.
    if ok is None or not ws.settings.capture:
        errors, invites = errors_of(Command(line), output, ok=ok), False
    else:
        with ws.write():
            session = Session(ws)
            errors = session.ran(line, ok, output)
            invites = session.learner.is_unexplained and session.invites()
            session.save(with_note=False)
    printed = bounded(output, EDGE) if errors or ok is False else ""
    return Ran(line, [error.signature for error in errors], printed, invites)
