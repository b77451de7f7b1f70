"""`memory.reflection`: lessons from sessions, as read by their own model or a chosen one."""

from __future__ import annotations

import sys

from ..learn.reflection import readers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import IO

    from ..learn.reflection.answers import Outcome
    from ..store.workspace import Workspace


__all__ = ["Outcome", "Reflection"]


class Reflection:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def requests(self) -> list[dict[str, str]]:
        """What would be sent, each with its `id` and `prompt`. It works while reflection is off."""
        from ..learn.reflection import conversations, requests

        return [
            {"id": part.id, "system": requests.SYSTEM, "prompt": requests.prompt(self._ws, part)}
            for part in conversations.waiting(self._ws)
        ]

    def apply(self, answers: str) -> Outcome:
        """Take in answers to `requests`, as JSON Lines."""
        from ..learn.reflection.answers import apply

        return apply(self._ws, answers)

    def run(self) -> Outcome:
        from ..learn.reflection.running import run

        return run(self._ws)

    def run_by_itself(self) -> None:
        from ..learn.reflection.running import run

        if readers.is_named(self._ws.settings):
            self._unwatched(lambda: run(self._ws, by_itself=True))

    def carry(self, host: str, session: str, requests: IO[bytes]) -> None:
        """Have `host`'s own model read its sessions, through a carrier that runs in `session`."""
        from ..learn.reflection.running import carry

        self._ws.actor = self._ws.actor.replace(host=host)
        self._unwatched(lambda: carry(self._ws, host, session, requests))

    def has_been_carried(self, host: str) -> bool:
        return readers.last_carried(self._ws, host) > 0

    def _unwatched(self, work: Callable[[], object]) -> None:
        """Nobody is watching, so what goes wrong is left where `doctor` finds it."""
        from ..model.errors import StoreBusy
        from ..store import failures

        try:
            work()
        except StoreBusy:
            pass  # the other run, or the next, takes these sessions
        except Exception as error:
            failures.log(self._ws.project.home, self._ws.project.folder, "reflect", error)

    def start(self, environ: Mapping[str, str]) -> None:
        """With a named reader, begin `run_by_itself` in a process that outlives the host."""
        project, settings = self._ws.project, self._ws.settings
        if not (readers.is_named(settings) and settings.capture and project.has_store):
            return
        import _thread
        import subprocess

        places = ("--project", project.root, "--home", project.home)
        hidden = 0
        if sys.platform == "win32":
            hidden = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        child = subprocess.Popen(
            [sys.executable, "-E", "-P", "-m", "backstory", "reflect", "--by-itself", *places],
            cwd=project.home,
            env=environ,
            # A host waits for whoever holds the hook's pipes.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=hidden,
        )
        _thread.start_new_thread(child.wait, ())  # or a server would collect zombies

    def spending(self, title: str, *, everywhere: bool) -> list[str]:
        """What a person must be told as they wire a host that reads its own sessions."""
        if not readers.is_left_to_hosts(settings := self._ws.settings):
            return []
        return [
            f"{title}: {settings.reflect_model or 'its own model'} reads each conversation for "
            f"lessons, past ones too, on your quota (at most {settings.reflect_calls} calls a "
            f"day); {_turning_off(everywhere)} turns that off."
        ]

    def disclosure(self) -> list[str]:
        """What a person must be told as they turn it on."""
        from ..learn.reflection import conversations
        from ..llm import reflector
        from ..llm.question import Unanswered
        from ..project.settings import load

        project = self._ws.project
        loaded = load(project)
        if not readers.is_named(settings := loaded.settings):
            return []
        everywhere = loaded.sources["reflect_with"] == "user"
        whose = "every project" if everywhere else "this project"
        lines = [
            f"Reflection is on for {whose}. After a session ends, your prompts, the agent's final "
            "replies, the commands that failed with their output and what followed them, the "
            "related memories and lines of your instruction files are sent to "
            f"{reflector.destination(project, settings)}. Past sessions are sent too.",
            "Secrets are redacted first, and text in <private> tags is never sent.",
            "This spends your own quota, under your provider's terms: check that they allow it. "
            f"The caps are {settings.reflect_calls} calls a day, each of up to "
            f"{conversations.LARGEST:,} characters of conversation and "
            f"{settings.reflect_seconds} s.",
            '"backstory reflect --dry-run" shows the exact requests, and '
            f"{_turning_off(everywhere)} turns it off.",
        ]
        try:
            reflector.chosen(project, settings)
        except Unanswered as error:
            lines.append(f"It cannot run yet: {error}")
        return lines


def _turning_off(everywhere: bool) -> str:
    return f'"backstory config set reflect_with none{" --layer user" if everywhere else ""}"'
