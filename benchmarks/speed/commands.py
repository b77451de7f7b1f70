"""Every command and MCP tool, over the floor, on a small store and a large one."""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shlex
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.speed import prose, serving, stores
from benchmarks.speed.installed import Installed
from benchmarks.speed.stores import Store
from benchmarks.speed.timing import milliseconds

#: In order, since some undo others. TEXT is a new sentence each time, and ID a new memory.
#: A PROPOSAL awaits review, and a TWIN repeats another memory.
_COMMANDS = """
    --help | init --agent claude | uninstall --dry-run | unlearn --dry-run | embeddings status
    | note TEXT | note TEXT --key k | fact api port TEXT | handoff TEXT | edit k --text TEXT
    | guard | guard ID 'make clean*' | search TEXT | search TEXT --as-of 2024-06-01 | search the
    | ask TEXT | context | context TEXT | context --explain | list | list --all | list --limit 0
    | show ID | history k | review --list | accept PROPOSAL | reject PROPOSAL
    | confirm ID --anchor src/module_1.py | distinct TWIN | pin k | unpin k | done TODO
    | forget k | restore k | share ID | check | import ../rows.jsonl --dry-run | export
    | export --format markdown | mine | mine --git --dry-run | move ID --to personal
    | link ../peer | propose ID | unlink ../peer | why src/module_3.py | why src | map
    | bench TEXT | sync | consolidate --dry-run | prune --dry-run | reflect --dry-run | status
    | status --line | log | stats | doctor | backup | backup --list | projects | config
    | forget ID --purge --yes
"""
#: They take minutes on a large store, so they are run once.
_ONCE = ("dedupe --dry-run",)
_TOOLS: dict[str, dict[str, Any]] = {
    "memory_note": {"content": "TEXT"},
    "memory_write": {"content": "TEXT"},
    "memory_context": {},
    "memory_search": {"query": "TEXT"},
    "memory_get": {"ids": ["ID"]},
    "memory_review": {},
    "memory_stats": {},
    "memory_forget": {"id": "ID"},
}


class _Runs:
    def __init__(self, installed: Installed, store: Store, sentences: list[str]) -> None:
        self._installed, self._store, self._sentences = installed, store, sentences

    def commands(self, lines: list[str]) -> Iterator[tuple[str, float]]:
        installed, project = self._installed, self._store.project
        for line in lines:
            words = [installed.backstory, *map(self._filled, shlex.split(line))]
            yield line, milliseconds(installed.run, words, project) / self._floor()

    def tools(self, server: serving.Server) -> Iterator[tuple[str, float]]:
        for name, arguments in _TOOLS.items():
            filled = re.sub(r'"(TEXT|ID)"', self._filled_in_json, json.dumps(arguments))
            call = {"name": name, "arguments": json.loads(filled)}
            yield name, milliseconds(server.ask, "tools/call", call) / self._floor()

    def _floor(self) -> float:
        return milliseconds(self._installed.run, self._installed.floor, self._store.project)

    def _filled_in_json(self, word: re.Match[str]) -> str:
        return json.dumps(self._filled(word[1]))

    def _filled(self, word: str) -> str:
        text = random.choice(self._sentences)
        if word == "TWIN":
            self._note(text := f"{text} It holds for {os.urandom(4).hex()}.")
        if word == "PROPOSAL":  # with no terminal, a write then needs review
            return self._note(text, before=("env", "BACKSTORY_REVIEW=required"))
        if word in ("ID", "TODO", "TWIN"):
            return self._note(f"So: {text}", "todo" if word == "TODO" else "note")
        return text if word == "TEXT" else word

    def _note(self, text: str, kind: str = "note", before: tuple[str, ...] = ()) -> str:
        words = [*before, self._installed.backstory, "note", text, "--kind", kind, "--json"]
        return str(json.loads(self._installed.run(words, self._store.project))["id"])


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[300, 100_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--text", type=Path, help="sentences to save and ask, one on each line")
    parser.add_argument("--only", default="", help="a pattern for the commands to time")
    options = parser.parse_args()
    sentences = options.text.read_text("utf-8").splitlines() if options.text else prose.sentences()
    lines = [line.strip() for line in _COMMANDS.split("|")]
    table: dict[str, dict[int, list[float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:  # the commands change their stores
        installed = Installed(Path(scratch).resolve())
        installed.install()
        os.environ.update(installed.environment)
        for size in options.sizes:
            runs = _Runs(installed, store := stores.build(installed, size), sentences)
            wanted = [x for x in (*lines * options.rounds, *_ONCE) if re.search(options.only, x)]
            timed = list(runs.commands(wanted))
            with serving.started(installed, store.project) as server:
                timed += [each for _ in range(options.rounds + 2) for each in runs.tools(server)]
            for name, ratio in timed:
                table.setdefault(name, {}).setdefault(size, []).append(ratio)
    print("| Over the floor |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    print("|---|" + "--:|" * len(options.sizes))
    for name, by_size in table.items():
        cells = (f"{statistics.median(ratios):.1f}" for ratios in by_size.values())
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
