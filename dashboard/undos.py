"""The latest decisions of this launch, each with the steps that undo it."""

import secrets
from collections import deque

from core.model.errors import NotFound
from core.notes.undoable import Undo

_KEPT = 200


class Undos:
    def __init__(self) -> None:
        self._kept: deque[tuple[str, str, list[Undo]]] = deque(maxlen=_KEPT)

    def keep(self, root: str, steps: list[Undo]) -> str:
        """Returns a ticket."""
        self._kept.append((root, ticket := secrets.token_urlsafe(9), steps))
        return ticket

    def steps(self, root: str, ticket: str) -> list[Undo]:
        """Those still to be taken, the last first. The caller removes each that it takes."""
        for *name, steps in self._kept.copy():
            if name == [root, ticket] and steps:
                return steps
        raise NotFound("That is undone already, or it is too long ago to be undone.")
