"""Keep what a released build leaves on a machine: `python -m tests.release.make_upgrade_fixture`.

It takes that build's Python and a name for the fixture. Only the build's own command is used.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.release.make_fixture import PLACE, move_store
from tests.release.scratch import scratch_project

PYTHON = "/release/bin/python"
SCOPES = ("local", "project", "user")
HOSTS = "claude,codex,copilot,cursor,gemini,opencode"
RULE = "Never use floats for money."
_NOT_KEPT = ("*.lock", "*.db-*", "*.cache", "*.log", "backups", "code-index", "hook-runs")


def run(python, project, *arguments, **payload):
    command = [python, "-I", "-m", "backstory", *arguments]
    stdin = json.dumps({"session_id": "first", "cwd": str(project), **payload})
    options = {"input": stdin, "capture_output": True, "encoding": "utf-8", "check": True}
    return subprocess.run(command, cwd=project, **options).stdout


def files_under(top, python):
    """As text by name, with git's own left out but for the two that Backstory writes."""
    found = {}
    for path in sorted(top.rglob("*")):
        ours = ".git" not in path.parts or path.name in ("backstory-id", "exclude")
        if path.is_file() and ours and not any(map(path.match, (*_NOT_KEPT, "*.db", "backups/*"))):
            text = path.read_text("utf-8").replace(python, PYTHON).replace(str(top), PLACE)
            found[path.relative_to(top).as_posix()] = text
    return found


def write(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8", newline="\n")


def make(python, fixture):
    for scope in SCOPES:
        with scratch_project() as project:
            run(python, project, "init", "--agent", HOSTS, "--scope", scope)
            wiring = files_under(project.parent, python)
            for name in [name for name in wiring if name.startswith("data/")]:
                del wiring[name]
            del wiring["shop/.git/backstory-id"], wiring["user/.gitconfig"]
            write(fixture / f"wiring-{scope}.json", wiring)
    with scratch_project() as project:
        run(python, project, "config", "set", "budget", "1500")
        run(python, project, "note", "Orders live in SQLite.", "--key", "orders", "--share")
        run(python, project, "fact", "api", "timeout", "5s", "--at", "2025-01-10")
        run(python, project, "fact", "api", "timeout", "30s")
        run(python, project, "hook", "prompt", prompt=f"Add a cart. {RULE}")
        run(python, project, "hook", "stop", last_assistant_message="Added it. Next: refunds.")
        (fixture / "export.jsonl").write_text(run(python, project, "export"), "utf-8")
        write(fixture / "list.json", json.loads(run(python, project, "list", "--all", "--json")))
        write(fixture / "files.json", files_under(project.parent, python))
        (database,) = Path(os.environ["BACKSTORY_HOME"]).glob("*/memory.db")
        move_store(database, str(project.parent))
        (fixture / "memory.db.gz").write_bytes(gzip.compress(database.read_bytes(), mtime=0))


if __name__ == "__main__":
    folder = Path(__file__).resolve().with_name(sys.argv[2])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    make(sys.argv[1], folder)
