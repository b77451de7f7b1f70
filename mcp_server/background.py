"""Work that no call or hook should wait for, done between them on one background thread."""

from __future__ import annotations

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from core.api import Memory
from core.model.errors import BackstoryError
from core.model.records import Actor, Origin
from core.recall.search import prompt_meaning
from core.store import at_rest
from core.upkeep import schedule
from core.worker import rounds
from mcp_server import heap

logger = logging.getLogger(__name__)

#: Calls come in bursts, and a chore in the middle of one would slow it.
_QUIET_SECONDS = 1.0
#: A hook lets go of the interpreter at each row that it reads, and a chore would keep it for 5 ms.
_TURN_SECONDS = 0.0002


class Chores:
    def __init__(self, project: str | None, home: str | None) -> None:
        self._project, self._home = project, home
        self._wanted = threading.Event()
        self._wanted.set()
        self._is_used = False  # until then, no embedder is looked for
        self._tool_calls: list[None] = []

    def start(self) -> None:
        sys.setswitchinterval(_TURN_SECONDS)
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def in_tool_call(self) -> bool:
        return bool(self._tool_calls)

    @contextmanager
    def tool_call(self) -> Iterator[None]:
        self._tool_calls.append(None)
        try:
            yield
        finally:
            self._tool_calls.pop()
            self.wake()

    def wake(self) -> None:
        self._is_used = True
        self._wanted.set()

    def _work(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            time.sleep(_QUIET_SECONDS)
            if self._wanted.is_set():
                continue
            try:
                with Memory(self._project, self._home, Actor(Origin.HOOK)) as memory:
                    work = rounds.in_server if self._is_used else schedule.run_slice
                    if work(memory.ws):
                        self._wanted.set()
                    prompt_meaning.get_ready(memory.ws)
                at_rest.renew()
                heap.give_back()
            except (BackstoryError, OSError) as error:
                logger.info("Background work is put off: %s", error)
            except Exception:
                logger.exception("Background work failed")
