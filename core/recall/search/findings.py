"""A search as its caller sees it: memories first, then code symbols in the room that is left."""

from __future__ import annotations

from ...code.identifiers import query_terms
from ...code.mentions import identifiers_in
from ...symbols import symbol_search
from .answers import Answer, Query, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...store.workspace import Workspace

    Progress = Callable[[int, int], None]
    from typing import Any

    from ...symbols.symbol_search import SymbolMatch


_BESIDE_A_HIT = 3


class Findings(Answer):
    symbols: tuple[SymbolMatch, ...] = ()

    def as_json(self) -> dict[str, Any]:
        shown = super().as_json()
        return {**shown, "results": shown["results"] + [one.as_json() for one in self.symbols]}


def with_symbols(ws: Workspace, query: Query, answer: Answer) -> Findings:
    symbols = _symbols(ws, query, answer)
    answer = answer.replace(hits=answer.hits[: query.k - len(symbols)])
    found = Findings(**answer.as_dict(), symbols=tuple(symbols))
    verdict = Verdict.WEAK if symbols and found.verdict is Verdict.MISS else found.verdict
    return found.replace(verdict=verdict, warnings=tuple(dict.fromkeys(ws.warnings)))


def _symbols(ws: Workspace, query: Query, answer: Answer) -> list[SymbolMatch]:
    if query.kind or query.as_of is not None or query.known_at is not None:
        return []
    if room := query.k - len(answer.hits):
        if answer.verdict is not Verdict.HIT:
            return symbol_search.search(ws, query.text, room)
        # Beside an answer, a symbol earns its place by its name, not by its signature or summary.
        asked = set(query_terms(query.text))
        found = symbol_search.search(ws, query.text, min(room, _BESIDE_A_HIT))
        return [one for one in found if one.named or asked.intersection(query_terms(one.name))]
    # Loose matches can fill every place. A symbol that the query names is worth the last of them.
    if answer.hits[-1].strong or query.k == 1 or not identifiers_in(query.text):
        return []
    return [symbol for symbol in symbol_search.search(ws, query.text, 1) if symbol.named]
