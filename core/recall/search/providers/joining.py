"""Joining a provider's ranking to the built-in one. The store decides what may be shown.

The bar for a record that only the provider found suits MiniLM. With a model that scores unrelated
texts higher, expect WEAK in place of MISS.
"""

from __future__ import annotations

from dataclasses import dataclass

from ....model.records import Status
from ....store import entries
from ....store.workspace import Workspace
from .. import eligible, verdicts
from ..eligible import Pool
from ..ranking import PLAIN, Ranked, fuse

#: A provider's weight where the built-in search has meaning of its own, or exact words to go by.
_SECOND_OPINION = 0.4
#: An index always has a nearest record. Below this cosine, that alone does not bring one in.
_NEAR = 0.3


@dataclass(frozen=True)
class Opinion:
    provider: str
    #: Ids, best first, each with its cosine if there is one. None if it gave no answer.
    ranking: dict[str, float | None] | None = None
    held: frozenset[str] = frozenset()  #: the ids that it chose among
    problem: str | None = None


def joined(
    ws: Workspace, own: list[Ranked], opinion: Opinion, pool: Pool, *, leads: bool
) -> list[Ranked]:
    """Best first. The provider `leads` where it is all that knows a plain question's meaning.

    Its word makes a match loose at most: no model of its has been calibrated.
    """
    known = {each.seq: each for each in own}
    theirs = []
    for seq, similarity in _current(ws, opinion.ranking or {}, pool).items():
        if similarity is None or similarity >= _NEAR:
            match = known.setdefault(seq, Ranked(seq, 0, 0))
            match.confidence = max(match.confidence, verdicts.LOOSE)
        if seq in known:
            theirs.append(seq)
    if not theirs:
        return own
    order, weight = [each.seq for each in own], PLAIN if leads else _SECOND_OPINION
    scores, undisputed = fuse(order, theirs, weight), fuse(order, order, weight)
    # Its silence counts neither against a record that it never had, nor against a sure match.
    for seq, id in eligible.ids_of(ws.db, order).items():
        if id not in opinion.held or known[seq].confidence >= verdicts.STRONG:
            scores[seq] = max(scores[seq], undisputed[seq])
    for seq, match in known.items():
        match.score = scores[seq]
    return sorted(known.values(), key=lambda each: -each.score)


def _current(
    ws: Workspace, ranking: dict[str, float | None], pool: Pool
) -> dict[int, float | None]:
    """The ranking by seq, less what the resolver does not hold current in this checkout."""
    seqs = {record.id: seq for seq, record, _state in entries.by_ids(ws.db, ws.view, ranking)}
    similarities = {seqs[id]: similarity for id, similarity in ranking.items() if id in seqs}
    current = pool.replace(statuses=frozenset({Status.CURRENT}))
    return {e.seq: similarities[e.seq] for e in eligible.among(ws.db, [*similarities], current)}
