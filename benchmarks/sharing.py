"""What following shared files costs: `python -m benchmarks.sharing [--files N] [--runs N]`.

Each check runs once in a new process, as it does in a hook, imports included. Runs alternate
with the baseline, a Python that imports only sqlite3 and json. Both are counted in processor
time, which other work on the machine disturbs less than it does the clock.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.model import dates, ids, times
from core.model.records import LASTING_KINDS, Origin, Provenance, Record
from core.share import rendering
from core.share.contents import Content

_PYTHON = [sys.executable, "-I"]
_VERSIONS_PER_KEY = 4
_TIMED = """
import os, resource, time
from _backstory.core.model.records import Actor
from _backstory.core.project.location import locate
from _backstory.core.store.workspace import Workspace
ws = Workspace(locate(), Actor())
ws.view
used = lambda: time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
start = used()
{}
print(used() - start)
"""
_OURS = "from _backstory.core.share.watching import follow_files; follow_files(ws)"
#: Ways to notice a change.
_CHECKS = {
    "status of each file (ours)": _OURS,
    "status of each folder (misses edits)": "[e.stat() for e in os.scandir('.backstory')]",
    "reading each file": (
        "for top, _, names in os.walk('.backstory'):\n"
        "    for name in names:\n"
        "        with open(f'{top}/{name}', 'rb') as file: file.read()"
    ),
    "git status": (
        "import subprocess; subprocess.run(['git', 'status', '-s', '.backstory'], check=True)"
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        os.environ.update(HOME=scratch, BACKSTORY_HOME=f"{scratch}/data", BACKSTORY_EMBEDDER="none")
        os.environ.pop("MEMORY_PROJECT_DIR", None)
        paths = _make_project(root, options.files)
        _first_clone(root)
        _unchanged(root, options.runs)
        _one_edit(root, paths[: options.runs])
        paths[0].write_text("<<<<<<< HEAD\n", encoding="utf-8")
        _one_bad_file(root, options.runs)


def _make_project(root: Path, count: int) -> list[Path]:
    kinds, paths = sorted(LASTING_KINDS), []
    for number in range(count):
        topic, version = divmod(number, _VERSIONS_PER_KEY)
        moment = dates.parse("2024-01-01T00:00Z") + number * times.SECOND
        record = Record(
            ids.derived_id(str(number)),
            kinds[topic % len(kinds)],
            f"Service {topic} retries {version} times, because its upstream drops idle sockets.",
            moment,
            moment,
            Provenance(Origin.PERSON, "dev-a", branch="main"),
            key=f"service-{topic}",
            saw=tuple(ids.derived_id(str(number - back)) for back in range(1, version + 1)),
        )
        paths.append(root / rendering.record_path(record))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_text(rendering.render(Content(record)), encoding="utf-8")
    time.sleep(2)  # git, too, distrusts the status of a file that is as new as its index
    author = ["-c", "user.name=dev-a", "-c", "user.email=dev-a@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "Share"]):
        _run(root, ["git", *arguments])
    return paths


def _first_clone(root: Path) -> None:
    seconds, behind = [], True
    while behind:
        payload = json.dumps({"session_id": ids.new_id(), "cwd": str(root)})
        start = time.perf_counter()
        hook = [*_PYTHON, "-m", "backstory", "hook", "session-start", "--host", "claude"]
        answer = _run(root, hook, payload)
        seconds.append(time.perf_counter() - start)
        if not answer:
            raise SystemExit("A session-start hook gave no answer within its deadline.")
        behind = "is behind" in answer
    print(f"First clone: caught up in {len(seconds)} hook runs, the longest {max(seconds):.2f} s")


def _unchanged(root: Path, runs: int) -> None:
    samples: dict[str, list[float]] = {name: [] for name in ("baseline", *_CHECKS)}
    for _ in range(runs):
        samples["baseline"].append(_baseline(root))
        for name, check in _CHECKS.items():
            samples[name].append(_timed(root, check))
    baseline = statistics.median(samples["baseline"])
    print(f"Nothing changed (medians of {runs}; the target for ours is at most 0.50):")
    for name, seconds in samples.items():
        median = statistics.median(seconds)
        print(f"  {name:<40} {median * 1000:6.1f} ms  {median / baseline:5.2f}")


def _one_edit(root: Path, paths: list[Path]) -> None:
    seconds = []
    for path in paths:
        with path.open("a", encoding="utf-8") as file:
            file.write("Edited.\n")
        seconds.append(_timed(root, _OURS))
    print(f"One file edited: {statistics.median(seconds) * 1000:.0f} ms")


def _one_bad_file(root: Path, runs: int) -> None:
    pairs = [(_baseline(root), _timed(root, _OURS)) for _ in range(runs)]
    baseline, ours = map(statistics.median, zip(*pairs, strict=True))
    print(f"Nothing changed, one bad file to name: {ours * 1000:.1f} ms  {ours / baseline:.2f}")


def _timed(root: Path, statement: str) -> float:
    return float(_run(root, [*_PYTHON, "-c", _TIMED.format(statement)]))


def _baseline(root: Path) -> float:
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    _run(root, [*_PYTHON, "-c", "import sqlite3, json"])
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start)


def _run(root: Path, command: list[str], stdin: str = "") -> str:
    return subprocess.check_output(command, cwd=root, input=stdin, encoding="utf-8")


if __name__ == "__main__":
    main()
