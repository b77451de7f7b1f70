"""A search as its caller sees it: memories first, then code symbols in the room that is left."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import Any

from ...code.identifiers import query_terms
from ...code.mentions import identifiers_in
from ...model import limits
from ...model.drafts import kind_named
from ...model.errors import StoreError
from ...share.scopes.outer import around
from ...store import tombstones
from ...store.private_words import kept_from
from ...store.workspace import Workspace
from ...symbols import symbol_search
from ...symbols.symbol_search import SymbolMatch
from ...text.redaction import scrubbed
from .. import demand
from . import searching
from .answers import Answer, Query, Verdict
from .providers.joining import Opinion
from .scopes import widened

_BESIDE_A_HIT = 3
_LOGGED_CHARACTERS = 120
#: A broad query has many strong matches, and its asker reads the first few.
_MOST_USED = 3
_SYMBOL_KIND = ("symbol", "symbols")


@dataclass(frozen=True)
class Findings(Answer):
    symbols: tuple[SymbolMatch, ...] = ()

    def as_json(self) -> dict[str, Any]:
        shown = super().as_json()
        return {**shown, "results": shown["results"] + [one.as_json() for one in self.symbols]}


def find(ws: Workspace, query: Query, kind: str | None = None) -> Findings:
    """With code symbols. `kind` is as typed, and may be "symbol", which no record has."""
    code_only = kind is not None and kind.strip().lower() in _SYMBOL_KIND
    if kind is not None and not code_only:
        query = replace(query, kind=kind_named(kind))
    # An empty question still has its count and mode checked, and names the mode.
    answer = search(ws, replace(query, text="", counts_as_use=False) if code_only else query)
    return with_symbols(ws, query, answer)


def with_symbols(ws: Workspace, query: Query, answer: Answer) -> Findings:
    symbols = _symbols(ws, query, answer)
    answer = replace(answer, hits=answer.hits[: query.k - len(symbols)])
    found = Findings(**vars(answer), symbols=tuple(symbols))
    verdict = Verdict.WEAK if symbols and found.verdict is Verdict.MISS else found.verdict
    return replace(found, verdict=verdict, warnings=tuple(dict.fromkeys(ws.warnings)))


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


def search(ws: Workspace, query: Query) -> Answer:
    started = time.perf_counter()
    found, answers = _search(ws, query, _opinion(ws, query)), []
    for outer in around(ws) if query.text.strip() else ():
        with outer.spared():
            answers.append(_search(outer, query))
    if answers:
        found = widened(ws, query, found, answers)
    if query.counts_as_use:
        _log(ws, query, found, time.perf_counter() - started)
    return found


def _log(ws: Workspace, query: Query, found: Answer, seconds: float) -> None:
    """The text of a miss is kept: it shows what is worth writing down.

    After a purge it is not. People search for a part of what they purged, to see that it is gone,
    and no hash can recognise a part.
    """
    missed = {}
    if found.verdict is Verdict.MISS and ws.settings.capture and not _has_purged(ws):
        text = kept_from(ws, scrubbed(limits.storable(query.text[: limits.REMARK]), []))
        missed["query"] = " ".join(text.split())[:_LOGGED_CHARACTERS]
    took = round(seconds * 1000, 1)
    ws.log(
        "search", verdict=found.verdict, mode=found.mode, hits=len(found.hits), ms=took, **missed
    )


def _has_purged(ws: Workspace) -> bool:
    try:
        return any(tombstones.count(each.db) for each in (ws, *ws.others.values()))
    except (StoreError, OSError):
        return True


def _opinion(ws: Workspace, query: Query) -> Opinion | None:
    if ws.settings.recall_provider == "none":
        return None
    from .providers import asking  # running a provider takes modules that are slow to load

    return asking.ask(ws, query)


def _search(ws: Workspace, query: Query, opinion: Opinion | None = None) -> Answer:
    found = searching.search(ws, query, opinion)
    if demand.restore(ws, found.archived):
        found = searching.search(ws, replace(query, counts_as_use=False), opinion)
    if query.counts_as_use:
        demand.count_use(ws, [hit.entry for hit in found.hits[:_MOST_USED] if hit.strong])
    return found
