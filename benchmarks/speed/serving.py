"""The command line, the Python interface and the MCP server."""

from __future__ import annotations

import json
import random
import sqlite3
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.speed import prose
from benchmarks.speed.installed import Installed
from benchmarks.speed.stores import Store
from benchmarks.speed.timing import Comparison, compare, milliseconds
from core.api import Memory
from core.recall.search.answers import Query
from core.text.english import STOP_WORDS

_EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run('stdio')"
_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._input, self._output, self.pid = process.stdin, process.stdout, process.pid
        self.ask("initialize", _HELLO)
        self._send({"method": "notifications/initialized"})

    def ask(self, method: str, params: object) -> None:
        self._send({"id": random.getrandbits(31), "method": method, "params": params})
        if (reply := json.loads(self._output.readline()))["result"].get("isError"):
            raise RuntimeError(reply)

    def note(self) -> float:
        arguments = {"content": prose.memory(random.Random()), "kind": "decision"}
        return milliseconds(self.ask, "tools/call", {"name": "memory_note", "arguments": arguments})

    def _send(self, message: dict[str, object]) -> None:
        self._input.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self._input.flush()


@contextmanager
def _process(
    installed: Installed, project: Path, arguments: Sequence[str]
) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        [installed.python, "-I", *arguments],
        cwd=project,
        env=installed.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield process


@contextmanager
def started(installed: Installed, project: Path) -> Iterator[Server]:
    """A server that has been greeted, as a session has one."""
    with _process(installed, project, ["-m", "backstory", "serve"]) as process:
        yield Server(process)


def measure(
    installed: Installed, store: Store, smallest: Store, rounds: int
) -> Iterator[tuple[str, Comparison]]:
    serve = ["-m", "backstory", "serve"]

    def cold(command: list[str], project: Path, chance: random.Random) -> float:
        return milliseconds(installed.run, [*command, " ".join(_terms(chance, 4))], project)

    def start(arguments: Sequence[str]) -> float:
        with _process(installed, store.project, arguments) as process:
            return milliseconds(Server, process)

    ours, theirs = random.Random(1), random.Random(1)
    yield (
        "Cold `search`, over ctxmem's `recall`",
        compare(
            lambda: cold([installed.backstory, "search"], store.project, ours),
            lambda: cold([installed.peer, "recall"], store.peer, theirs),
            rounds,
        ),
    )
    yield "Warm keyword search of 16 terms, over a plain FTS5 OR", _warm(installed, store, rounds)
    with (
        _process(installed, store.project, serve) as large,
        _process(installed, smallest.project, serve) as small,
    ):
        notes = compare(Server(large).note, Server(small).note, rounds)
    yield f"Warm `memory_note`, over the same at {smallest.size:,}", notes
    yield (
        "Server start to first reply, over an empty `MCPServer`",
        compare(lambda: start(serve), lambda: start(["-c", _EMPTY_SERVER]), max(rounds // 4, 2)),
    )


def _terms(chance: random.Random, count: int) -> list[str]:
    """Distinct words of one passage, none of them a stop word."""
    found = (word.lower() for word in prose.passage(chance, 200).split() if word.isalpha())
    return [word for word in dict.fromkeys(found) if word not in STOP_WORDS][:count]


def _warm(installed: Installed, store: Store, rounds: int) -> Comparison:
    ours, theirs = random.Random(2), random.Random(2)
    rows = (store.project.parent / "rows.jsonl").read_text("utf-8").splitlines()
    with (
        closing(sqlite3.connect(":memory:")) as plain,
        Memory(str(store.project), installed.environment["BACKSTORY_HOME"]) as memory,
    ):
        plain.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize = porter)")
        plain.executemany("INSERT INTO notes VALUES (?)", ([json.loads(r)["text"]] for r in rows))

        def plain_search(terms: list[str]) -> object:
            sql = "SELECT text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 8"
            return plain.execute(sql, [" OR ".join(f'"{term}"' for term in terms)]).fetchall()

        return compare(
            lambda: milliseconds(memory.search, Query(" ".join(_terms(ours, 16)), mode="keyword")),
            lambda: milliseconds(plain_search, _terms(theirs, 16)),
            rounds,
        )
