"""The next steps that have been done, which are left out from then on."""

from __future__ import annotations

from ..model.ids import derived_id
from ..store import sessions
from ..text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..store.workspace import Workspace


def left_of(ws: Workspace, steps: str | None, stated_at: int) -> str | None:
    """The steps less those that were done after they were stated."""
    if not steps:
        return None
    parts = {_key(step): step for step in steps_in(steps)}
    done = sessions.finished(ws.db, parts, stated_at)
    if not done:
        return steps
    return "; ".join(step for key, step in parts.items() if key not in done) or None


def close(ws: Workspace, steps: Iterable[str], at: int) -> None:
    sessions.finish(ws.db, map(_key, steps), at)


def steps_in(steps: str) -> list[str]:
    lines = (sentences.list_item(line) or line for line in steps.split("\n"))
    parts = (
        part for line in lines for said in sentences.sentences(line) for part in said.split("; ")
    )
    return [part for part in parts if part.strip()]


def _key(step: str) -> str:
    return derived_id("step", *sentences.words(sentences.without_next_label(step)))
