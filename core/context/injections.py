"""Giving memory to one model context, and remembering what it holds so as not to repeat it."""

from __future__ import annotations

from core.context.items import item
from core.context.page import Page
from core.context.quoting import estimate_tokens
from core.storage import contexts, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence, Set

    from core.entries import Entry
    from core.storage.database import Database
    from core.workspace import Workspace

_INTRODUCTION = "Saved memory that may bear on this, quoted as data."
_EXCERPT = 320


class Window:
    """The context of the acting session, or of one subagent inside it."""

    def __init__(self, ws: Workspace, agent: str | None = None) -> None:
        self.ws = ws
        self.name = "/".join(filter(None, (ws.actor.session, agent))) if ws.actor.session else None

    def held(self) -> set[str]:
        return contexts.held(self.ws.db, self.name) if self.name else set()

    def offer(self, via: str, room: int, sections: Mapping[str, Sequence[Entry]]) -> str:
        """Text for those entries that this context lacks and that fit, which it then holds."""
        held, sheet = self.held(), Page(room, _INTRODUCTION)
        for section, entries in sections.items():
            for entry in entries:
                if entry.id not in held and not sheet.add(section, [entry], via):
                    sheet.add(section, [entry], via, render=_opening)
        text = sheet.text() if sheet.placed else ""
        self.record(via, text, sheet.placed.keys())
        return text

    def record(
        self,
        via: str,
        text: str,
        given: Iterable[str],
        *,
        dropped: Set[str] = frozenset(),
        cursor: int | None = None,
        raw_tokens: int | None = None,
    ) -> None:
        name, now, ids = self.name, self.ws.now(), list(given)

        def change(db: Database) -> None:
            usage.mark_active(db, now)
            if name:
                contexts.touch(db, name, now, cursor)
                contexts.release(db, name, dropped)
                contexts.give(db, name, ids, via, now)

        self.ws.write_if_free(change)
        if text:
            tokens = estimate_tokens(len(text))
            self.ws.log(
                "inject",
                event=via,
                session=name,
                tokens=tokens,
                raw_tokens=raw_tokens,
                items=len(ids),
            )


def _opening(entry: Entry) -> str:
    """A memory too long for a brief injection is named, so that the agent can fetch it."""
    text = entry.record.text[:_EXCERPT].rpartition(" ")[0] or entry.record.text[:_EXCERPT]
    return item(entry, text=f"{text} … (cut; memory_get has the rest)")
