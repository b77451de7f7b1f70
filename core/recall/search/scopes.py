"""One search's answer out of those of the project, the personal store and the links."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...share.scopes import precedence
from ...store.workspace import Workspace
from .answers import Answer, Hit, Query, Verdict

_STEP_DOWN = 0.95


def widened(ws: Workspace, query: Query, own: Answer, answers: Sequence[Answer]) -> Answer:
    """One answer: the sure matches of each scope in turn, and then the others in the same way."""
    outer = [hit for answer in answers for hit in answer.hits if not hit.entry.has_left_its_link]
    if not query.include_all and query.as_of is None and query.known_at is None:
        kept = {id(entry) for entry in precedence.standing(ws, [hit.entry for hit in outer])}
        outer = [hit for hit in outer if id(hit.entry) in kept]
    if not outer:
        return own
    # The project's own order stands, so all that comes before its last sure match stays in front.
    ahead = max((n + 1 for n, hit in enumerate(own.hits) if hit.strong), default=0)
    sure = [hit for hit in outer if hit.strong]
    loose = [hit for hit in outer if not hit.strong]
    ranked = [*own.hits[:ahead], *sure, *own.hits[ahead:], *loose]
    hits: dict[str, Hit] = {}
    ceiling = 1.0
    for hit in ranked:
        if len(hits) < query.k and hit.entry.id not in hits:
            ceiling = min(hit.score, ceiling * (_STEP_DOWN if hits else 1))
            hits[hit.entry.id] = replace(hit, score=ceiling)
    verdict = Verdict.HIT if any(hit.strong for hit in hits.values()) else Verdict.WEAK
    return replace(own, hits=tuple(hits.values()), verdict=verdict)
