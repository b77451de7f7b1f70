"""How near each record is to a prompt in meaning, if the model says so in time.

It is found on a thread of its own, beside the search by keywords. One that is late, as when a
model is still loading, goes on for the next prompt's sake, and this one does without.
"""

from __future__ import annotations

import threading
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from ...model.errors import BackstoryError
from ...store.workspace import Workspace
from . import semantics, vectors

if TYPE_CHECKING:
    from .matrix import Closeness

#: Of a hook's remaining time.
_SHARE = 0.5
#: So a model that hangs holds up one prompt, and gathers no more threads than this.
_places = threading.Semaphore(2)


class Meaning:
    def __init__(self, ws: Workspace, prompt: str) -> None:
        self._ws = ws
        self._near: Closeness | None = None
        self._thread = threading.Thread(target=self._compare, args=[prompt], daemon=True)
        if has_model(ws) and _places.acquire(blocking=False):
            self._thread.start()

    def closeness(self) -> Closeness | None:
        if self._thread.is_alive():
            left = self._ws.time_left()
            self._thread.join(left and left * _SHARE)
        return self._near

    def _compare(self, prompt: str) -> None:
        try:
            own = Workspace(self._ws.project, self._ws.actor)
            own.is_warm = self._ws.is_warm
            with closing(own), suppress(BackstoryError, OSError):  # `doctor` and searches say why
                self._near = semantics.glance(own, prompt, may_lag=own.is_warm)
        finally:
            _places.release()


def has_model(ws: Workspace) -> bool:
    """Whether one was chosen, or has been at work on this store. None is looked for."""
    if ws.settings.embedder == "none" or not ws.project.has_store:
        return False
    return ws.settings.embedder != "auto" or vectors.latest_model(ws.db) is not None


def get_ready(ws: Workspace) -> None:
    """Load the model and the store's vectors, so that no prompt has to wait for that."""
    if ws.settings.recall_on_prompt:
        Meaning(ws, "ready").closeness()
