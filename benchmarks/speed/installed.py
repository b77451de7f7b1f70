"""Backstory as a user has it: a wheel in its own environment, with bytecode compiled."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PEER = "ctxmem==2.2.0"
_FOR_DOWNLOADS = ("HF_HUB_", "SSL_")


@dataclass(frozen=True)
class Installed:
    work: Path
    embedder: str = "none"

    @property
    def python(self) -> str:
        return str(self.work / "backstory/bin/python")

    @property
    def backstory(self) -> str:
        return str(self.work / "backstory/bin/backstory")

    @property
    def peer(self) -> str:
        return str(self.work / "peer/bin/ctxmem")

    @property
    def floor(self) -> list[str]:
        return [self.python, "-I", "-c", "import sqlite3, json"]

    @property
    def environment(self) -> dict[str, str]:
        hub = {name: value for name, value in os.environ.items() if name.startswith(_FOR_DOWNLOADS)}
        return hub | {
            "PATH": os.environ["PATH"],
            "HOME": str(self.work / "user"),
            "BACKSTORY_HOME": str(self.work / "data"),
            "BACKSTORY_EMBEDDER": self.embedder,
        }

    def install(self) -> None:
        (self.work / "user").mkdir(parents=True, exist_ok=True)
        for name, what in (("backstory", f"{CHECKOUT}[semantic]"), ("peer", PEER)):
            folder = str(self.work / name)
            subprocess.run(["uv", "venv", "-q", "--allow-existing", folder], check=True)
            options = ["-q", "--compile-bytecode", "--reinstall-package", "backstory"]
            subprocess.run(["uv", "pip", "install", *options, "-p", folder, what], check=True)

    def run(self, command: Sequence[str], cwd: Path, stdin: str = "") -> str:
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, input=stdin, capture_output=True,
            encoding="utf-8", check=False,
        )  # fmt: skip
        if done.returncode:
            raise RuntimeError(f"{command[:3]} failed: {done.stderr}")
        return done.stdout

    def hook(self, project: Path, event: str) -> list[str]:
        """The very command that `init` wrote for one of our events, run through a shell."""
        settings = json.loads((project / ".claude/settings.local.json").read_text("utf-8"))
        groups = (group for groups in settings["hooks"].values() for group in groups)
        commands = (group["hooks"][0]["command"] for group in groups)
        return ["/bin/sh", "-c", next(line for line in commands if f" hook {event} " in line)]
