"""Projects of a given size, filled through the product's own import and write paths."""

from __future__ import annotations

import json
import random
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed import prose
from benchmarks.speed.installed import Installed
from core.api import Memory
from core.model import dates, times
from core.model.drafts import Draft
from core.model.records import Kind

SHARED = ANCHORED = 100
_KINDS = ("decision", "gotcha", "constraint", "procedure", "fact", "reference", "note")
_FIRST_DAY = dates.parse("2024-01-01T00:00Z")


@dataclass(frozen=True)
class Store:
    size: int
    project: Path
    peer: Path  #: a ctxmem project with the same notes

    @property
    def import_seconds(self) -> float:
        return float((self.project.parent / "import-seconds").read_text("utf-8"))


def build(installed: Installed, size: int) -> Store:
    """A store that an earlier run left in the work folder is used again."""
    folder = installed.work / f"store-{size}"
    store = Store(size, folder / "project", folder / "peer")
    if not (folder / "import-seconds").exists():
        shutil.rmtree(folder, ignore_errors=True)
        for project in (store.project, store.peer):
            project.mkdir(parents=True)
            installed.run(["git", "init", "-q"], project)
        chance = random.Random(size)
        rows = _rows(chance, size - SHARED - ANCHORED)
        _write_lines(folder / "rows.jsonl", rows)
        installed.run([installed.backstory, "init", "--agent", "claude"], store.project)
        started = time.perf_counter()
        installed.run([installed.backstory, "import", "../rows.jsonl"], store.project)
        seconds = time.perf_counter() - started
        _add_shared_and_anchored(installed, store.project, chance)
        guarded = ["note", "We use pnpm.", "--guard", "npm install*"]
        installed.run([installed.backstory, *guarded], store.project)
        _fill_peer(installed, store.peer, rows)
        (folder / "import-seconds").write_text(str(seconds), "utf-8")
    return store


def _rows(chance: random.Random, count: int) -> list[dict[str, object]]:
    """Two in five rows share a key with one other, so a fifth are superseded."""
    return [
        {
            "text": prose.memory(chance),
            "ref": f"{number:012x}",
            "kind": chance.choice(_KINDS),
            "importance": chance.choice((2, 3, 3, 3, 4)),
            "at": dates.iso(_FIRST_DAY + number * 700 * times.DAY // count),
            "key": f"topic-{number // 5}" if number % 5 < 2 else None,
        }
        for number in range(count)
    ]


def _add_shared_and_anchored(installed: Installed, project: Path, chance: random.Random) -> None:
    (project / "src").mkdir()
    with Memory(str(project), installed.environment["BACKSTORY_HOME"]) as memory:
        for _ in range(SHARED):
            memory.write(Draft(prose.memory(chance), Kind.DECISION, share=True))
        for number in range(ANCHORED):
            path = f"src/module_{number}.py"
            (project / path).write_text(f"def step_{number}():\n    return {number}\n", "utf-8")
            # Too slight for a digest and like no prompt, so that a touch has it to give.
            text, cited = f"Van {number} leaves the depot at dawn.", (f"{path}::step_{number}",)
            memory.write(Draft(text, Kind.GOTCHA, importance=1, anchors=cited))
    installed.run(["git", "add", "-A"], project)
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    installed.run(["git", *author, "commit", "-qm", "Start"], project)


def _fill_peer(installed: Installed, project: Path, rows: list[dict[str, object]]) -> None:
    installed.run([installed.peer, "init"], project)
    notes = [
        {
            "id": row["ref"],
            "ts": row["at"],
            "type": "note",
            "title": "",
            "tags": [],
            "content": row["text"],
            "branch": "main",
            "commit": "",
            "path": "",
            "supersedes": rows[number - 1]["ref"] if number % 5 == 1 else "",
        }
        for number, row in enumerate(rows)
    ]
    _write_lines(project / ".ctxmem/memory.jsonl", notes)
    installed.run([installed.peer, "sync"], project)


def _write_lines(path: Path, rows: list[dict[str, object]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
