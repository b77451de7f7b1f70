"""Giving memory to one model context, and remembering what it holds so as not to repeat it."""

from __future__ import annotations

from functools import partial

from ..store import contexts
from ..text.quoting import estimate_tokens
from . import page
from .items import CUT, item, retirement
from .page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence, Set
    from typing import Any

    from ..model.entries import Entry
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
        return set(self._holding())

    def given_by(self, via: str) -> set[str]:
        return {id for id, giver in self._holding().items() if giver == via}

    def cursor(self) -> int | None:
        """Where the store stood when this context was given its digest."""
        noted = [cursor for _, _, cursor, *_ in self._noted() if cursor is not None]
        if noted or not self.name:
            return noted[-1] if noted else None
        return contexts.cursor(self.ws.db, self.name)

    def _holding(self) -> dict[str, str]:
        noted = self._noted()
        holding = contexts.holding(self.ws.db, self.name) if self.name else {}
        for *_, dropped, given in noted:
            holding = {id: via for id, via in holding.items() if id not in dropped} | given
        return holding

    def _noted(self) -> list[Sequence[Any]]:
        return [each for each in self.ws.noted(contexts.record) if each[0] and each[0] == self.name]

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
        self.ws.given += ((each.section or "", each.entry) for each in sheet.placed.values())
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
        givers = dict.fromkeys(given, via) | dict.fromkeys(passages, PASSAGE)
        self.ws.note(contexts.record, self.name, self.ws.now(), cursor, sorted(dropped), givers)
        if text:
            tokens = estimate_tokens(len(text))
            self.ws.log(
                "inject",
                event=via,
                session=self.name,
                tokens=tokens,
                raw_tokens=raw_tokens,
                items=len(givers),
            )


def _cut(about: str, width: int, entry: Entry) -> str:
    from ..text import passages

    passage = passages.about(entry.record.text, about, width)
    return item(entry, text=passage) + ("" if passage == entry.record.text else CUT)
