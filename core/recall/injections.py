"""What one model context holds, which is remembered so as not to repeat it."""

from __future__ import annotations

from functools import cached_property

from ..store import contexts
from ..text.quoting import estimate_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence, Set
    from typing import Any

    from ..store.workspace import Workspace


#: What a passage of an earlier session is noted as given by, so that they can be counted.
PASSAGE = "passage"


class Window:
    """The context of the acting session, or of one subagent inside it, for one answer."""

    def __init__(self, ws: Workspace, agent: str | None = None) -> None:
        self.ws = ws
        self.name = "/".join(filter(None, (ws.actor.session, agent))) if ws.actor.session else None

    def held(self) -> set[str]:
        return set(self._holding)

    def given_by(self, via: str) -> set[str]:
        return {id for id, giver in self._holding.items() if giver == via}

    def cursor(self) -> int | None:
        """Where the store stood when this context was given its digest."""
        noted = [cursor for _, _, cursor, *_ in self._noted if cursor is not None]
        if noted or not self.name:
            return noted[-1] if noted else None
        return contexts.cursor(self.ws.db, self.name)

    @cached_property
    def _holding(self) -> dict[str, str]:
        noted = self._noted
        holding = contexts.holding(self.ws.db, self.name) if self.name else {}
        for *_, dropped, given in noted:
            kept = holding.keys() - dropped if dropped is not None else ()
            holding = {id: holding[id] for id in kept} | given
        return holding

    @cached_property
    def _noted(self) -> list[Sequence[Any]]:
        return [each for each in self.ws.noted(contexts.record) if each[0] and each[0] == self.name]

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
