"""Lines for the person, about what memory has just done. They never reach the model."""

from __future__ import annotations

from core.model.records import Scope
from core.recall.page import OBSERVED, RETIRED
from core.text.quoting import estimate_tokens, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.model.entries import Entry
    from core.store.workspace import Workspace

_QUOTED = 90


def recalled(ws: Workspace, digest: str) -> str | None:
    if not (digest and (count := sum(section != RETIRED for section, _ in ws.given))):
        return None
    what = "1 memory" if count == 1 else f"{count} memories"
    return f"Backstory recalled {what} (about {estimate_tokens(len(digest)):,} tokens)."


def noted(rules: Sequence[tuple[str, str, Scope]]) -> str | None:
    """`rules` are short ids, each with its words and scope."""
    if not (own := [(id, words) for id, words, scope in rules if scope is Scope.PROJECT]):
        return None
    more = f" and {len(own) - 1} more" if own[1:] else ""
    return _noted(own[0][1], more, " ".join(id for id, _ in own))


def crossed(rules: Sequence[tuple[str, str, Scope]]) -> str:
    """A line for each rule that now holds in every project."""
    personal = ((id, words) for id, words, scope in rules if scope is Scope.PERSONAL)
    return "\n".join(_noted(words, " for all your projects", id) for id, words in personal)


def guarded(lessons: Sequence[Entry]) -> str:
    return "\n".join(
        f'You have had to repeat "{_brief(entry.record.text).rstrip(".")}", so Backstory now stops '
        f"`{_brief(entry.guards[-1].pattern)}` once in a session. "
        f"To undo: backstory guard {entry.short_id} --remove"
        for entry in lessons
    )


def _noted(words: str, more: str, ids: str) -> str:
    return f'Backstory noted "{_brief(words).rstrip(".")}"{more}. To undo: backstory reject {ids}'


def lesson(ws: Workspace) -> str | None:
    for section, entry in ws.given:
        if section == OBSERVED:
            words = entry.record.text.partition("\n")[0]
            return f"Backstory gave the agent a lesson [{entry.short_id}]: {_brief(words)}"
    return None


def _brief(text: str) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= _QUOTED else f"{line[: _QUOTED - 1]}…"
