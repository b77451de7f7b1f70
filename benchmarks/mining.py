"""Time and peak memory of `backstory mine`: `python -m benchmarks.mining [MEGABYTES ...]`.

It writes Claude Code transcripts of each size under a scratch HOME and runs the real command on
them. As in recorded sessions, about 5% of the bytes are conversation lines. Needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed import prose

_FILES = 4
_OVERSIZED = 12_000_000


def turns(project: Path, numbers: Iterator[int]) -> Iterator[dict[str, Any]]:
    """Lines without end. No two prompts or replies are the same, so each is stored."""
    prompts = [prose.passage(random.Random(seed), 12) for seed in range(400)]
    words = " ".join(prompts).split()
    for number in numbers:
        chance = random.Random(number)
        prompt = f"{chance.choice(prompts)}\nSee ticket {number}."
        reply = [{"type": "text", "text": " ".join(chance.choices(words, k=80))}]
        yield {"type": "user", "cwd": str(project), "message": {"content": prompt}}
        for _ in range(3):
            call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}}
            result = {"type": "tool_result", "tool_use_id": "t", "content": "built\n" * 200}
            yield {"type": "api-request-blob", "body": "context " * 3500}
            yield {"attachment": {"type": "reminder", "text": "x" * 4000}, "type": "attachment"}
            yield {"type": "assistant", "message": {"content": [call]}}
            yield {"type": "user", "message": {"content": [result]}}
        yield {"type": "assistant", "message": {"content": reply, "stop_reason": "end_turn"}}


def write_history(home: Path, project: Path, size: int) -> None:
    folder = home / ".claude" / "projects" / "shop"
    folder.mkdir(parents=True)
    numbers = count()
    for name in range(_FILES):
        with (folder / f"{name}.jsonl").open("wb") as file:
            for line in turns(project, numbers):
                file.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
                if file.tell() >= size / _FILES:
                    break
            if name == 0:  # in pieces: a child's peak memory starts from its parent's
                file.writelines([b'{"image":"', *[b"A" * 1000] * (_OVERSIZED // 1000), b'"}\n'])


def run(home: Path, project: Path, *flags: str) -> str:
    ours = ("BACKSTORY_", "MEMORY_", "CLAUDE", "CODEX", "COPILOT")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= {"HOME": str(home), "BACKSTORY_EMBEDDER": "none"}
    command = [sys.executable, "-I", "-m", "backstory", "mine", "--json", "--home", str(home)]
    with subprocess.Popen(
        [*command, *flags], cwd=project, env=environment, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout
        mined = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return (
        f"read {mined['bytes_read'] / 1e6:5.0f} MB, {mined['episodes']:6} episodes, "
        f"{seconds:5.1f} s of CPU, peak {peak:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure mining on generated transcripts.")
    parser.add_argument("megabytes", type=int, nargs="*", default=[125, 250, 500, 1000])
    for megabytes in parser.parse_args().megabytes:
        with tempfile.TemporaryDirectory() as scratch:
            home, project = Path(scratch, "home"), Path(scratch, "shop")
            project.mkdir()
            write_history(home, project, megabytes * 1_000_000)
            for label, flags in (("dry run", []), ("write", ["--write"]), ("again", ["--write"])):
                print(f"{megabytes:5} MB {label:8} {run(home, project, *flags)}", flush=True)


if __name__ == "__main__":
    main()
