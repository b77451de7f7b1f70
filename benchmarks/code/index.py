"""The symbol index on Django's source, beside ctxmem: speed, and finding the right file.

    python -m benchmarks.code.index DJANGO_PACKAGE_FOLDER --ctxmem PATH_TO_ITS_COMMAND

Both tools run as whole commands, in turn, each on its own scratch copy. Times are medians.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.health.savings import read_suite
from core.text.quoting import estimate_tokens

QUESTIONS = Path(__file__).with_name("django_questions.txt")
TOP = 5
#: A file of middling size.
EDITED = "django/core/paginator.py"
_GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


class Tool:
    def __init__(self, command: list[str], source: Path, scratch: Path) -> None:
        self.command, self.root, self.data = command, scratch / "project", scratch / "data"
        shutil.copytree(source, self.root / "django", ignore=shutil.ignore_patterns("__pycache__"))
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
            subprocess.run([*_GIT, *arguments], cwd=self.root, check=True)
        own = {"HOME": str(scratch), "BACKSTORY_HOME": str(self.data), "BACKSTORY_EMBEDDER": "none"}
        self.environment = {"PATH": os.environ["PATH"], **own}

    def run(self, *arguments: str) -> str:
        return subprocess.run(
            [*self.command, *arguments],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout

    def timed_sync(self) -> tuple[float, float]:
        """Seconds on the clock and of CPU."""
        started, before = time.perf_counter(), os.times()
        self.run("sync")
        after = os.times()
        return time.perf_counter() - started, sum(after[2:4]) - sum(before[2:4])

    def edit(self, number: int) -> None:
        with open(self.root / EDITED, "a", encoding="utf-8") as file:
            file.write(f"\n\ndef added_in_round_{number}():\n    return {number}\n")


def speed(ours: Tool, theirs: Tool, rounds: int) -> None:
    samples: dict[str, list[tuple[float, float]]] = {"ctxmem": [], "full": [], "one": []}
    for number in range(rounds):
        for index in ours.data.glob("*/code-index"):
            shutil.rmtree(index)
        samples["full"].append(ours.timed_sync())
        for tool, name in ((theirs, "ctxmem"), (ours, "one")):
            tool.edit(number)
            samples[name].append(tool.timed_sync())
        found = ours.run("search", f"added_in_round_{number}", "--kind", "symbol")
        if EDITED not in found:
            raise SystemExit("The edit did not reach the index.")
    medians = {
        name: [statistics.median(column) for column in zip(*runs, strict=True)]
        for name, runs in samples.items()
    }
    print("| `sync` | Seconds | CPU seconds | Share of ctxmem's |\n|---|--:|--:|--:|")
    labels = {
        "ctxmem": "ctxmem, which always rebuilds",
        "full": "Backstory, from nothing",
        "one": "Backstory, after one changed file",
    }
    for name, (wall, cpu) in medians.items():
        shares = f"{wall / medians['ctxmem'][0]:.2f} ({cpu / medians['ctxmem'][1]:.2f} of CPU)"
        print(f"| {labels[name]} | {wall:.2f} | {cpu:.2f} | {shares} |")


def quality(ours: Tool, theirs: Tool) -> None:
    measured = json.loads(ours.run("bench", "--suite", str(QUESTIONS), "-k", str(TOP), "--json"))
    trials = measured["results"]
    their_found = their_tokens = 0
    for question in read_suite(QUESTIONS.read_text(encoding="utf-8")):
        answer = theirs.run("recall", question.text, "--limit", str(TOP))
        their_found += not set(re.findall(r"@ (\S+):\d+", answer)).isdisjoint(question.answer_files)
        their_tokens += estimate_tokens(len(answer))
    file_tokens = sum(trial["files"]["tokens"] for trial in trials)
    our_tokens = measured["totals"]["recall"]["tokens"]
    print(f"\n| Tool | Right file in top {TOP} | Tokens | Files / tokens |\n|---|--:|--:|--:|")
    for name, found, tokens in (
        ("ctxmem", their_found, their_tokens),
        ("Backstory", measured["found"], our_tokens),
    ):
        print(f"| {name} | {found} of {len(trials)} | {tokens:,} | {file_tokens / tokens:.1f} |")
    only_found = measured["totals"]["files"]["tokens"] / our_tokens
    print(f"\nThe answer files hold {file_tokens:,} tokens.")
    print(f"Counting only the files that Backstory found: {only_found:.1f} times its tokens.")
    print("Missed:", *(trial["query"] for trial in trials if not trial["found"]), sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("django", type=Path)
    parser.add_argument("--ctxmem", required=True, type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours = Tool([sys.executable, "-I", "-m", "backstory"], options.django, Path(scratch, "a"))
        theirs = Tool([options.ctxmem], options.django, Path(scratch, "b"))
        theirs.run("init")
        theirs.run("sync")
        ours.run("sync")
        quality(ours, theirs)
        print()
        speed(ours, theirs, options.rounds)


if __name__ == "__main__":
    main()
