"""Finding symbols by name or by what they do."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..code import listing
from ..code.identifiers import joined, query_terms
from ..model import dates
from ..model.errors import StoreError
from ..model.ids import SHORT_LENGTH, derived_id
from ..project import paths
from ..store.workspace import Workspace
from .index import Candidate, Index, catch_up_briefly, read_files, with_index

SYMBOL_KIND = "symbol"

_CANDIDATES = 200
_MAX_TERMS = 24
#: The share of a question, by rarity of its words, that a symbol must match to be shown.
_COVERAGE = 0.5
#: Each further symbol from one file counts this much less, so that results span files.
_REPEAT = 0.7
_IN_TESTS = 0.6
#: More than any match on words can score.
_NAMED = 1000.0
_WAIT = 0.5


@dataclass(frozen=True)
class SymbolMatch:
    path: str
    name: str
    symbol_kind: str  #: function, method, class, variable... or "file" for a file as a whole
    line: int
    signature: str
    summary: str
    changed_at: int  #: when its file was last written
    named: bool  #: the query spells its name

    @property
    def id(self) -> str:
        return derived_id(SYMBOL_KIND, self.path, self.name, self.signature)

    @property
    def anchor(self) -> str:
        """How a note would cite it."""
        return self.path if self.symbol_kind == "file" else f"{self.path}::{self.name}"

    def __str__(self) -> str:
        owner = self.name.rpartition(".")[0]
        what = (
            ""
            if self.symbol_kind == "file"
            else (f" {owner}:" if owner else "") + f" {self.signature}"
        )
        return f"{self.path}:{self.line}{what}" + (f" - {self.summary}" if self.summary else "")

    def as_json(self) -> dict[str, Any]:
        """Shaped like a record, with `path`, `line`, `symbol` and `signature` besides."""
        return {
            "id": self.id,
            "short_id": self.id[:SHORT_LENGTH],
            "kind": SYMBOL_KIND,
            "key": None,
            "ref": self.anchor,
            "title": self.name,
            "text": str(self),
            "tags": [],
            "status": "current",
            "flags": [],
            "valid_from": dates.iso(self.changed_at),
            "valid_to": None,
            "recorded_at": dates.iso(self.changed_at),
            "path": self.path,
            "line": self.line,
            "symbol": self.name,
            "symbol_kind": self.symbol_kind,
            "signature": self.signature,
        }


def search(ws: Workspace, query: str, limit: int = 5) -> list[SymbolMatch]:
    """The best symbols. If the index is behind or unusable, `ws.warnings` says so."""
    asked = query_terms(query)[:_MAX_TERMS]
    project = ws.project
    # Any folder can be a project without git or a store, a home folder among them.
    listing_time = 3.0 if project.checkout or project.has_store else 1.0

    def work(index: Index) -> list[SymbolMatch]:
        if behind := catch_up_briefly(index, query, listing_time):
            ws.warnings.append(behind)
        best = _best(index, asked, query, limit)
        # A huge tree is not listed for every search, but what is shown must be true now.
        outdated = {each.path for each in best if each.stamp != paths.stamp(index.root, each.path)}
        if read_files(index, sorted(outdated)):
            best = _best(index, asked, query, limit)
        return [_match(index.root, each, query) for each in best]

    if not (asked or joined(query)) or limit < 1 or ws.time_left() is not None:
        return []
    try:
        return with_index(ws, work, _WAIT)
    except StoreError as error:  # memories are still worth returning
        ws.warnings.append(f"Symbols were not searched. {error}")
        return []


def _best(index: Index, asked: Sequence[str], query: str, limit: int) -> list[Candidate]:
    total, counts = index.frequencies(asked)
    rarity = {term: math.log(1 + (total + 1) / (count + 1)) for term, count in counts.items()}
    spelled = _spelled(query)
    names = {joined(part) for word in spelled for part in (word, word.rpartition(".")[2])} - {""}
    found = index.matching(asked, max(_CANDIDATES, 4 * limit)) if asked else []
    found += index.matching(sorted(names), _CANDIDATES, in_name=True) if names else []
    # One word of two, or a piece of an identifier, is chance.
    needed = _COVERAGE if len(asked) > 2 and len(spelled) > 1 else 0.99
    scores: dict[tuple[str, str, int], tuple[float, Candidate]] = {}
    for each in found:
        held = set(" ".join(each.fields).split())
        coverage = sum(rarity[term] for term in asked if term in held) / (sum(rarity.values()) or 1)
        named = _is_named(each, spelled)
        if coverage >= needed or named:
            score = each.relevance * coverage + (_NAMED if named else 0)
            score *= _IN_TESTS if listing.is_test(each.path) else 1
            scores.setdefault((each.path, each.name, each.line), (score, each))
    return _across_files(list(scores.values()))[:limit]


def _is_named(candidate: Candidate, spelled: set[str]) -> bool:
    """Whether the query spells its name as code, or is nothing but its name."""
    short = candidate.name if candidate.kind == "file" else candidate.name.rpartition(".")[2]
    if candidate.name != short and candidate.name in spelled:
        return True
    return short in spelled and (len(spelled) == 1 or bool(re.search(r"\w[_.]|[a-z][A-Z]", short)))


def _across_files(scored: list[tuple[float, Candidate]]) -> list[Candidate]:
    def order(item: tuple[float, Candidate]) -> tuple[float, str, int]:
        return -item[0], item[1].path, item[1].line

    taken: Counter[str] = Counter()
    discounted = []
    for score, each in sorted(scored, key=order):
        if each.kind == "file" and taken[each.path]:
            continue  # a symbol in it has already pointed there
        discounted.append((score * _REPEAT ** taken[each.path], each))
        taken[each.path] += 1
    return [each for _, each in sorted(discounted, key=order)]


def _spelled(query: str) -> set[str]:
    return {word.strip("`'\"(),?") for word in query[:1000].replace("::", ".").split()}


def _match(root: str, found: Candidate, query: str) -> SymbolMatch:
    shown = found.path, found.name, found.kind, found.line, found.signature, found.summary
    changed_at = paths.changed_at(paths.stamp(root, found.path)) // 1000
    return SymbolMatch(*shown, changed_at, _is_named(found, _spelled(query)))
