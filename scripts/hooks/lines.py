"""Lines for the person, about what memory has just done. They never reach the model."""

from __future__ import annotations

from core.memory.context import RETIRED, WAYS, items_in
from core.records import Scope
from core.text.quoting import estimate_tokens, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_QUOTED = 90


def recalled(digest: str) -> str | None:
    if not (count := sum(section != RETIRED for section, _ in items_in(digest))):
        return None
    what = "1 memory" if count == 1 else f"{count} memories"
    return f"Backstory recalled {what} (about {estimate_tokens(len(digest)):,} tokens)."


def noted(rules: Sequence[tuple[str, str, Scope]]) -> str | None:
    """`rules` are short ids, each with its words and scope."""
    if not rules:
        return None
    more = f" and {len(rules) - 1} more" if rules[1:] else ""
    _, words, scope = rules[0]
    where = " for all your projects" if scope is Scope.PERSONAL else ""
    undo = f"backstory reject {' '.join(rule[0] for rule in rules)}"
    return f'Backstory noted "{_brief(words).rstrip(".")}"{where}{more}. To undo: {undo}'


def lesson(context: str) -> str | None:
    given = [item for section, item in items_in(context) if section == WAYS]
    if not given:
        return None
    id, words = given[0].partition(" ")[0], given[0].partition(": ")[2]
    return f"Backstory gave the agent a lesson {id}: {_brief(words)}"


def _brief(text: str) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= _QUOTED else f"{line[: _QUOTED - 1]}…"
