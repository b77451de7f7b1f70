"""Hooks in this process, with no worker behind them, and what they leave on disk."""

import json
import os
import time
import uuid
from contextlib import closing
from pathlib import Path

from core.api import Memory
from core.model.drafts import Draft
from core.model.records import Kind
from core.project.location import locate
from core.store import failures, journal
from scripts.hooks.hook_run import HookRun

RULE = "From now on, never use floats for money."
REPLY = "The cart now holds integer cents. Next I will test refunds."
ERROR = "Exit code 1\nModuleNotFoundError: No module named 'yaml'"
#: One session, with an event of every sort that the journal holds.
SESSION = (
    ("session-start", {"source": "startup"}),
    ("prompt", {"prompt": "Please fix the cart. <private>Its code is quillon77.</private>"}),
    ("after-command", {"tool_input": {"command": "python cart.py"}, "error": ERROR}),
    ("file-touch", {"tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}),
    ("after-command", {"tool_input": {"command": "uv run cart.py"}, "tool_response": {}}),
    ("prompt", {"prompt": RULE}),
    ("stop", {"last_assistant_message": REPLY}),
    ("pre-compact", {"trigger": "auto"}),
    ("post-compact", {"compact_summary": "We moved the cart to integer cents."}),
    ("session-end", {}),
)


def hook(project, event, session="s1", ticket=None, seconds=None, **fields):
    """Its answer. A failure is raised, where the real runner would log it."""
    said, ticket = [], ticket or uuid.uuid4().hex
    run = HookRun([event], os.environ, str(project), said.append, time.monotonic(), ticket)
    with closing(run):
        run.read(json.dumps({"session_id": session, "cwd": str(project), **fields}).encode())
        run.perform((seconds or 100) / run.seconds)
    return said[0].decode()


def folder_of(project):
    return Path(locate(str(project)).folder)


def held(project):
    """The worker's lock, under which events pile up in the journal."""
    return journal.working(str(folder_of(project)), 0)


def waiting(project):
    return journal.waiting(str(folder_of(project)))


def episodes(project):
    with Memory(str(project)) as memory:
        entries = memory.entries(include_all=True, limit=None)
        return sorted(each.record.text for each in entries if each.record.kind == "episode")


def failed(project):
    return [(each.event, each.error) for each in failures.recent(locate(str(project)))]


def start(backstory, **more):
    """Its context, and whether that had been prepared."""
    given = backstory.hook("session-start", session := str(uuid.uuid4()), source="startup", **more)
    return given, any(each.read().get("session") == session for each in waiting(backstory.folder))


def prepared_start(backstory):
    """The worker prepares nothing from files that have only just been written."""
    for _ in range(5):
        write(backstory.folder)
        start(backstory)
        if (last := start(backstory))[1]:
            return last[0]
    raise AssertionError("No start was prepared.")


def write(project, *texts, **options):
    with Memory(str(project)) as memory:
        memory.ws.db.value("SELECT 1")  # opening it applies the journal
        for text in texts:
            memory.write(Draft(text, kind=Kind.CONSTRAINT, **options))


def long_way(project):
    answer = hook(project, "session-start", str(uuid.uuid4()), source="startup")
    return json.loads(answer)["hookSpecificOutput"]["additionalContext"]
