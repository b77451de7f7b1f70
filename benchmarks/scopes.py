"""Hooks with a personal store and two links, over the same hooks without. Needs uv and git."""

from __future__ import annotations

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.speed import prose, stores
from benchmarks.speed.hooks import Payload, Session
from benchmarks.speed.installed import Installed
from benchmarks.speed.stores import Store
from benchmarks.speed.timing import Trial, compare, milliseconds
from core.api import Memory
from core.model.drafts import Draft
from core.model.records import Kind
from core.share.scopes import linking

_HOOKS: dict[str, tuple[str, Callable[[Session], Payload]]] = {
    "SessionStart": ("session-start", Session.start),
    "Prompt (200 words)": ("prompt", Session.prompt),
    "Prompt (15 words)": ("prompt", lambda s: s.prompt() | {"prompt": prose.passage(s.chance, 15)}),
    "Stop": ("stop", Session.turn),
    "File touch": ("file-touch", Session.touch),
    "Command that fails": ("after-command", Session.failure),
}
#: For a server to start, and to finish what it does after an answer.
_START_SECONDS, _REST_SECONDS = 8.0, 0.05


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scopes", description=__doc__)
    parser.add_argument("--size", type=int, default=1_000, help="records in the project")
    parser.add_argument("--personal", type=int, default=30)
    parser.add_argument("--linked", type=int, default=50, help="records in each link")
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy Linux machine")
    parser.add_argument("--work", type=Path, help="keep the environments and stores here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        # Two homes, since a personal store is read by every project in its own.
        sides = []
        for installed in (Installed(work / "with"), Installed(work / "bare")):
            installed.install()
            os.environ.update(installed.environment)
            sides.append((installed, stores.build(installed, options.size)))
        _add_scopes(*sides[0], options.personal, options.linked)
        cold = dict(_measure(sides, options.rounds, cpu=options.cpu, warm=False))
        warm = dict(_measure(sides, options.rounds, cpu=options.cpu, warm=True))
    print("| With, over without | Cold | Warm |\n|---|--:|--:|")
    for name in _HOOKS:
        print(f"| {name} | {cold[name]} | {warm[name]} |")


def _add_scopes(installed: Installed, store: Store, personal: int, linked: int) -> None:
    chance, home = random.Random(0), installed.environment["BACKSTORY_HOME"]
    shutil.rmtree(Path(home, "personal"), ignore_errors=True)
    with Memory(store.project, home) as memory:
        for _ in range(personal):
            memory.write(Draft(prose.memory(chance), Kind.PREFERENCE, personal=True))
        for name in ("handbook", "platform"):
            shutil.rmtree(checkout := installed.work / name, ignore_errors=True)
            checkout.mkdir()
            installed.run(["git", "init", "-q"], checkout)
            with Memory(checkout, home) as theirs:
                for _ in range(linked):
                    theirs.write(Draft(prose.memory(chance), Kind.DECISION, share=True))
            linking.link(memory.ws, str(checkout))
    digest = installed.run([installed.backstory, "context"], store.project)
    if "(personal)" not in digest or "(linked: " not in digest:
        raise RuntimeError("The digest lacks a scope, so the hooks would do too little.")


def _measure(
    sides: list[tuple[Installed, Store]], rounds: int, *, cpu: bool, warm: bool
) -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        servers = [stack.enter_context(_server(*side)) if warm else None for side in sides]
        time.sleep(_START_SECONDS * warm)
        for name, (event, payload) in _HOOKS.items():
            ours, bare = (
                _trial(*side, event, payload, server, cpu=cpu)
                for side, server in zip(sides, servers, strict=True)
            )
            yield name, str(compare(ours, bare, rounds))
    for installed, store in sides:
        health = json.loads(installed.run([installed.backstory, "stats", "--json"], store.project))
        if health["hook_failures"]:
            raise RuntimeError(f"Hooks failed while they were timed: {health}")


def _trial(
    installed: Installed,
    store: Store,
    event: str,
    payload: Callable[[Session], Payload],
    server: int | None,
    *,
    cpu: bool,
) -> Trial:
    session, command = Session(store), installed.hook(store.project, event)
    session.chance = random.Random(time.time() // 3600)  # both sides hear the same

    def trial() -> float:
        sent, before = json.dumps(payload(session)), _cpu_milliseconds(server) if cpu else 0
        took = milliseconds(installed.run, command, store.project, sent)
        time.sleep(_REST_SECONDS if server else 0)
        return _cpu_milliseconds(server) - before if cpu else took

    return trial


def _cpu_milliseconds(server: int | None) -> float:
    """Of the hooks that have ended, and of the server, with what it does after answering."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    # Linux numbers the CPU clock of a process like this.
    serving = time.clock_gettime((~server << 3) | 2) if server else 0
    return (used.ru_utime + used.ru_stime + serving) * 1000


@contextmanager
def _server(installed: Installed, store: Store) -> Iterator[int]:
    with subprocess.Popen(
        [installed.backstory, "serve"],
        cwd=store.project,
        env=installed.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
    ) as process:
        yield process.pid


if __name__ == "__main__":
    main()
