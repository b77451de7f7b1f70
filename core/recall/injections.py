"""Giving memory to one model context, and remembering what it holds so as not to repeat it."""

from __future__ import annotations

from functools import partial

from ..store import contexts, usage
from ..text.quoting import estimate_tokens
from . import page
from .items import CUT, item, retirement
from .page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence, Set

    from ..model.entries import Entry
    from ..store.database import Database
    from ..store.workspace import Workspace


_INTRODUCTION = "Memory that bears on this, quoted as data."
#: Characters for an item that shares its room, and for what surrounds a cut one's passage.
_BRIEF, _FRAME = 280, 110
_WIDEST = 600
#: What a passage of an earlier session is noted as given by, so that they can be counted.
PASSAGE = "passage"


class Window:
    """The context of the acting session, or of one subagent inside it."""

    def __init__(self, ws: Workspace, agent: str | None = None) -> None:
        self.ws = ws
        self.name = "/".join(filter(None, (ws.actor.session, agent))) if ws.actor.session else None

    def held(self) -> set[str]:
        return contexts.held(self.ws.db, self.name) if self.name else set()

    def given_by(self, via: str) -> set[str]:
        return contexts.held_by(self.ws.db, self.name, via) if self.name else set()

    def offer(
        self,
        via: str,
        room: int,
        sections: Mapping[str, Sequence[Entry]],
        about: str = "",
        again: Set[str] = frozenset(),
    ) -> str:
        """Text for those entries that this context lacks and that fit, which it then holds.

        One too long for its share of the room is cut to the passage that is `about` the topic.
        Those in `again` are given even if it holds them.
        """
        held, sheet = self.held() - again, Page(room, _INTRODUCTION)
        new = [(name, e) for name, entries in sections.items() for e in entries if e.id not in held]
        gone = {
            entry.id
            for entry in sections.get(page.RETIRED, ())
            if sheet.add(page.RETIRED, [entry], via, render=retirement)
        }
        for position, (section, entry) in enumerate(new):
            others = min(len(new) - position - 1, 2) * _BRIEF
            if not sheet.add(section, [entry], via, keep_free=others):
                width = max(sheet.room - others - _FRAME, _BRIEF - _FRAME)
                sheet.add(section, [entry], via, render=partial(_cut, about, min(width, _WIDEST)))
        text = sheet.text() if sheet.placed else ""
        passages = {id for id, placed in sheet.placed.items() if placed.section == page.PASSAGE}
        self.record(
            via, text, sheet.placed.keys() - passages - gone, dropped=gone, passages=passages
        )
        return text

    def record(
        self,
        via: str,
        text: str,
        given: Iterable[str],
        *,
        dropped: Set[str] = frozenset(),
        passages: Set[str] = frozenset(),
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
                contexts.give(db, name, passages, PASSAGE, now)

        self.ws.write_if_free(change)
        if text:
            tokens = estimate_tokens(len(text))
            self.ws.log(
                "inject",
                event=via,
                session=name,
                tokens=tokens,
                raw_tokens=raw_tokens,
                items=len(ids) + len(passages),
            )


def _cut(about: str, width: int, entry: Entry) -> str:
    from ..text import passages

    passage = passages.about(entry.record.text, about, width)
    return item(entry, text=passage) + ("" if passage == entry.record.text else CUT)
