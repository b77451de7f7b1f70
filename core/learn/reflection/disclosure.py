"""What a person is told of reflection: what is sent where, and what that spends."""

from __future__ import annotations

from ...llm import reflector
from ...llm.question import Unanswered
from ...project.settings import load
from ...store.workspace import Workspace
from . import conversations, readers


def on_turning_on(ws: Workspace) -> list[str]:
    """What a person must be told as they turn it on."""
    project = ws.project
    loaded = load(project)
    if not readers.is_named(settings := loaded.settings):
        return []
    everywhere = loaded.sources["reflect_with"] == "user"
    whose = "every project" if everywhere else "this project"
    lines = [
        f"Reflection is on for {whose}. After a session ends, your prompts, the agent's final "
        "replies, the commands that failed with their output and what followed them, the "
        "related memories and lines of your instruction files are sent to "
        f"{reflector.destination(project, settings)}. Past sessions are sent too.",
        "Secrets are redacted first, and text in <private> tags is never sent.",
        "This spends your own quota, under your provider's terms: check that they allow it. "
        f"The caps are {settings.reflect_calls} calls a day, each of up to "
        f"{conversations.LARGEST:,} characters of conversation and "
        f"{settings.reflect_seconds} s.",
        '"backstory reflect --dry-run" shows the exact requests, and '
        f"{readers.turning_off(everywhere)} turns it off.",
    ]
    try:
        reflector.chosen(project, settings)
    except Unanswered as error:
        lines.append(f"It cannot run yet: {error}")
    return lines
