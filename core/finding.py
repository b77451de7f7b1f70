"""A search as its caller sees it: memories first, then code symbols in the room that is left."""

from __future__ import annotations

from core.code.identifiers import query_terms
from core.code.mentions import identifiers_in
from core.code.service import Code
from core.search.answers import Answer, Verdict
from core.search.service import Recall
from core.writing.drafts import kind_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from core.code.symbol_search import SymbolMatch
    from core.search.answers import Query
    from core.workspace import Workspace

_SYMBOL_KIND = ("symbol", "symbols")
_BESIDE_A_HIT = 3


class Findings(Answer):
    symbols: tuple[SymbolMatch, ...] = ()

    def as_json(self) -> dict[str, Any]:
        shown = super().as_json()
        return {**shown, "results": shown["results"] + [one.as_json() for one in self.symbols]}


def find(ws: Workspace, query: Query, kind: str | None = None) -> Findings:
    """`kind` is as it was typed, and may be "symbol", which no record has."""
    code_only = kind is not None and kind.strip().lower() in _SYMBOL_KIND
    if kind is not None and not code_only:
        query = query.replace(kind=kind_named(kind))
    # An empty question still has its count and mode checked, and names the mode.
    answer = Recall(ws).search(query.replace(text="", counts_as_use=False) if code_only else query)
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
            return Code(ws).symbols(query.text, room)
        # Beside an answer, a symbol earns its place by its name, not by its signature or summary.
        asked = set(query_terms(query.text))
        found = Code(ws).symbols(query.text, min(room, _BESIDE_A_HIT))
        return [one for one in found if one.named or asked.intersection(query_terms(one.name))]
    # Loose matches can fill every place. A symbol that the query names is worth the last of them.
    if answer.hits[-1].strong or query.k == 1 or not identifiers_in(query.text):
        return []
    return [symbol for symbol in Code(ws).symbols(query.text, 1) if symbol.named]
