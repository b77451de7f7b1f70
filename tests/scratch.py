"""Scratch repositories, a clock to inject, and the real command as a subprocess."""

import json
import os
import subprocess
import sys
from pathlib import Path

from core.model import dates, times
from core.project.files import locked

#: The memories that the running test has opened.
OPENED = []
LAUNCH = [sys.executable, "-I", "-m", "backstory"]
#: Opens a script that looks at `sys.modules`, where an installed `core` has its private name.
FROM_SOURCE = f"import sys; sys.path.insert(0, {os.path.dirname(os.path.dirname(__file__))!r})\n"


def git(folder, *arguments):
    done = subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def make_repository(folder):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "--template=")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")
    return folder


class Clock:
    """Moves a millisecond each time it is read, and otherwise only when told to."""

    def __init__(self, start="2030-01-01T12:00:00Z"):
        self.set(start)

    def __call__(self):
        self.now += 1000
        return self.now

    def set(self, text):
        self.now = dates.parse(text)

    def advance(self, days):
        self.now += int(days * times.DAY)


def settle(home=None):
    """Wait for the worker that a hook has left behind, and let open memories see its events."""
    for lock in sorted(Path(home or os.environ.get("BACKSTORY_HOME", "")).glob("*/*worker.lock")):
        with locked(str(lock), 60):
            pass
    for memory in OPENED:
        if not (memory.ws._db and memory.ws._db._writing):
            memory.ws.close()


class Command:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, stdin="", cwd=None, env=None):
        """The finished process, whatever its exit status."""
        done = subprocess.run(
            [*LAUNCH, *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        if "hook" in arguments[:1]:
            settle()
        return done

    def __call__(self, *arguments, **options):
        """Standard output of a run that must succeed."""
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def error(self, *arguments, **options):
        """The single line of a run that must fail."""
        done = self.run(*arguments, **options)
        assert done.returncode != 0, done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr.strip()

    def hook(self, event, session="s1", cwd=None, env=None, **payload):
        """The context that a Claude Code hook run gives the model, or ""."""
        payload = {"session_id": session, "cwd": str(cwd or self.folder), **payload}
        out = self("hook", event, "--host", "claude", stdin=json.dumps(payload), cwd=cwd, env=env)
        answer = json.loads(out) if out else {}
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def commit(folder, message, files, day="2024-03-01"):
    """Commit these texts by path, where None deletes a file. Returns the hash."""
    for name, text in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text, encoding="utf-8")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message, "--date", f"{day}T12:00:00Z")
    return git(folder, "rev-parse", "HEAD")
