"""The time that Backstory adds to each step of a turn in the real Claude Code, over the floor.

Two sessions take the same turns by turns against a mock model, one of them with all hooks off.
Needs Linux, where they get a network namespace with only loopback, and `.ci/install-clients`.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.speed import prose, stores
from benchmarks.speed.installed import Installed
from benchmarks.speed.stores import Store
from benchmarks.speed.timing import WARM_UP, Comparison, milliseconds
from tests.e2e import sandbox
from tests.e2e.clients import Claude
from tests.e2e.mock_model import MockModel, Reply

#: Seconds for which the model thinks, and the person. Work in the background ends meanwhile.
_THINKING, _TYPING = 0.03, 0.4
_CLOCK = "date +clock=%s.%N"
_REFUSED = "false guarded"
_ANSWER = "hook additional context"


class _Model(MockModel):  # type: ignore[misc]
    """Notes when each request came, what was new in it, and when its answer left."""

    def __init__(self) -> None:
        super().__init__([])
        self.heard: list[tuple[float, str, float]] = []

    def answer(self, request: dict[str, Any]) -> Reply:
        came, messages = time.time(), request["messages"]
        reply: Reply = super().answer(request)
        self.requests.clear()
        if request.get("tools"):
            said = (n for n, message in enumerate(messages) if message["role"] == "assistant")
            new = json.dumps(messages[max(said, default=-1) + 1 :])
            time.sleep(_THINKING)
            self.heard.append((came, new, time.time()))
        return reply


class _Session:
    def __init__(self, client: subprocess.Popen[str], model: _Model, has_hooks: bool) -> None:
        self._client, self._model, self._has_hooks = client, model, has_hooks
        self.prompts_answered = 0

    def turn(self, prompt: str, folder: Path, number: int, reply: str) -> dict[str, float]:
        """The seconds that the client took for each step."""
        read, shown = (folder / f"src/module_{2 * number + n}.py" for n in range(2))
        self._model.heard = []
        self._model.replies = [
            Reply(tool="Read", arguments={"file_path": str(folder / "plain.txt")}),
            Reply(tool="Read", arguments={"file_path": str(read)}),
            Reply(tool="Bash", arguments={"command": _CLOCK}),
            Reply(tool="Bash", arguments={"command": f"cat {shown}; {_CLOCK}"}),
            Reply(tool="Bash", arguments={"command": _REFUSED}),
            Reply(reply),
        ]
        began, ended = self._say(prompt)
        came, new, left = zip(*self._model.heard, strict=True)
        self.prompts_answered += _ANSWER in new[0]
        answers = [_ANSWER in new[2], _ANSWER in new[4], "guard `" in new[5]]
        if answers != [self._has_hooks] * len(answers):
            raise RuntimeError(f"Of a touch, a command and a guard, {answers} answered.")
        plain, showing = (float(re.findall(r"clock=([\d.]+)", text)[0]) for text in new[3:5])
        time.sleep(_TYPING)
        return {
            "Prompt of 200 words": came[0] - began,
            "Touch of a file with no memory": came[1] - left[0],
            "Touch of a file with a memory": came[2] - left[1],
            "Before a command, past a guard": plain - left[2],
            "After a command that succeeds": came[3] - plain,
            "After a command that shows a file with a memory": came[4] - showing,
            "Stop": ended - left[5],
        }

    def _say(self, prompt: str) -> tuple[float, float]:
        assert self._client.stdin and self._client.stdout
        line = json.dumps({"type": "user", "message": {"role": "user", "content": prompt}})
        began = time.time()
        print(line, file=self._client.stdin, flush=True)
        next(line for line in self._client.stdout if json.loads(line)["type"] == "result")
        return began, time.time()


@contextmanager
def _session(installed: Installed, store: Store, model: _Model, hooks: bool) -> Iterator[_Session]:
    claude = Claude(installed.environment | {"SHELL": "/bin/bash"})
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    settings = ["--settings", json.dumps({"disableAllHooks": not hooks})]
    with subprocess.Popen(
        [claude.program, "-p", *streams, *settings, *claude.shell],
        cwd=store.project,
        # So that the hooks do all that they do for a person.
        env=claude.environ | claude.variables() | {"BACKSTORY_LEARN_FROM_SCRIPTS": "true"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as client:
        yield _Session(client, model, hooks)


def _measure(
    installed: Installed, store: Store, model: _Model, rounds: int
) -> dict[str, Comparison]:
    def backstory(*words: str) -> str:
        return installed.run([installed.backstory, *words], store.project)

    backstory("init", "--agent", "claude")
    backstory("note", "Nothing is guarded.", "--key", "guarded", "--guard", _REFUSED, "--enforce")
    (store.project / "plain.txt").write_text("Nothing is known of this.\n", "utf-8")
    rows = (store.project.parent / "rows.jsonl").read_text("utf-8").splitlines()
    memories = [row["text"] for row in map(json.loads, rows) if not row["key"]]
    chance, mark = random.Random(), uuid.uuid4().hex[:8]
    added: dict[str, list[float]] = {}
    floors = []
    with (
        _session(installed, store, model, hooks=True) as ours,
        _session(installed, store, model, hooks=False) as bare,
    ):
        for number in range(WARM_UP + rounds):
            words = f"{chance.choice(memories)} {prose.passage(chance, 200)}".split()[:200]
            turn = " ".join(words), store.project, number, f"{mark} {prose.passage(chance, 80)}"
            with_hooks, without = ours.turn(*turn), bare.turn(*turn)
            floors.append(milliseconds(installed.run, installed.floor, store.project))
            for name, seconds in with_hooks.items():
                added.setdefault(name, []).append((seconds - without[name]) * 1000)
        # Before the session ends, since its end would make up for any Stop that was lost.
        kept = json.loads(backstory("list", "--kind", "episode", "--limit", "200", "--json"))
    # Now and then the session already holds the memory that a prompt quotes.
    if ours.prompts_answered < 0.9 * (WARM_UP + rounds):
        raise RuntimeError(f"Only {ours.prompts_answered} prompts were answered.")
    if sum(each["text"].startswith(mark) for each in kept["results"]) != WARM_UP + rounds:
        raise RuntimeError("Not every Stop was heard once.")
    if json.loads(backstory("stats", "--json"))["hook_failures"]:
        raise RuntimeError("Hooks failed while they were timed.")
    return {name: Comparison(ms[WARM_UP:], floors[WARM_UP:], "ms") for name, ms in added.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--work", type=Path, help="keep the environments and the store here")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not 2 <= options.rounds <= (most := stores.ANCHORED // 2 - WARM_UP):
        parser.error(f"--rounds must be from 2 to {most}, as each needs two files with a memory.")
    with tempfile.TemporaryDirectory() as scratch:
        installed = Installed((options.work or Path(scratch)).resolve())
        if not options.isolated:  # installing needs the network, and the clients get none
            installed.install()
            again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--isolated"]
            again += ["--work", str(installed.work)]
            sys.exit(subprocess.run([*sandbox.unshare(), *again], check=False).returncode)
        sandbox.raise_loopback()
        os.environ.update(installed.environment)
        store, model = stores.build(installed, options.size), _Model()
        threading.Thread(target=model.serve_forever, daemon=True).start()
        results = _measure(installed, store, model, options.rounds)
    print(f"| Added in Claude Code, over the floor | {store.size:,} |\n|---|--:|")
    for name, result in results.items():
        print(f"| {name} | {result} |")


if __name__ == "__main__":
    main()
