"""The throwaway repository in which the demo's story is played."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from core.api import Memory
from core.hosts import load
from core.hosts.host import Payload
from core.model import times
from core.model.errors import BadInput
from core.model.records import Actor, Origin
from core.recall import given


class Stage:
    """One repository, with a clock that can be set to a day in the past."""

    def __init__(self, root: Path, home: Path) -> None:
        self.root, self._home = root, home
        self._today = self._now = times.now()
        root.mkdir()
        self.git("init", "--template=")
        self.git("symbolic-ref", "HEAD", "refs/heads/main")
        self.git("config", "user.email", "demo@example.invalid")
        self.git("config", "user.name", "dev-a")

    def days_ago(self, days: float) -> int:
        return self._today - int(days * times.DAY)

    def go_back(self, days: float) -> None:
        self._now = self.days_ago(days)

    def memory(self, origin: Origin = Origin.PERSON, session: str | None = None) -> Memory:
        actor = Actor(origin, "claude" if session else None, session)
        return Memory(str(self.root), str(self._home), actor, clock=self._tick)

    def past_hook(self, event: str, session: str, work: Callable[[Memory], str]) -> None:
        """A real hook cannot be backdated. This is logged with no latency, as it had none."""
        with self.memory(Origin.HOOK, session) as memory:
            payload = Payload("claude", session=session)
            if text := work(memory):
                answer = load("claude").answer(event, payload, text, None)
                given.add_answer(memory.project, event, payload, answer, self._now)
            memory.ws.log("hook", event=event, host="claude", ok=True)

    def real_hook(self, event: str, session: str, **fields: object) -> None:
        payload = {"session_id": session, "cwd": str(self.root), **fields}
        place = ["--home", str(self._home), "--project", str(self.root)]
        command = [sys.executable, "-I", "-m", "backstory", "hook", event, "--host", "claude"]
        self._run([*command, *place], json.dumps(payload))

    def put(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def commit(self, message: str) -> None:
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)

    def git(self, *arguments: str) -> None:
        self._run(["git", *arguments])

    def _run(self, command: list[str], stdin: str = "") -> None:
        # The user's own git settings could sign commits, run hooks or name another repository.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            command, cwd=self.root, env=env, input=stdin, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise BadInput(f"The demo could not be built: {done.stderr or done.stdout}")

    def _tick(self) -> int:
        self._now += times.SECOND // 10
        return self._now
