"""What a new statement replaces, withdraws or contradicts.

Subjects are matched by their words and by a list of well-known rivals, so a change that is put in
wholly other words leaves both statements standing. A deliberate record is never retired by talk,
but one that is saved later retires the statements that it contradicts.
"""

from __future__ import annotations

from functools import lru_cache

from core.base.value import Value
from core.capture.evidence import terms_of
from core.capture.grammar import FRAMING
from core.records import LASTING_KINDS, REMARK, Status
from core.storage import entries, keyword_index, sayings
from core.text.english import is_everyday
from core.text.likeness import opposition
from core.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Set

    from core.capture.pool import Pool
    from core.records import Record
    from core.storage.sayings import Heard
    from core.workspace import Workspace

_MOST_COMPARED = 40
_MOST_RECORDS = 12
#: A term in more records than this is no way to find one, and ranking them all takes too long.
_COMMON = 1_000
_READ = 1_200


class Clash(Value):
    heard: Heard
    left: str  #: what still stands of the earlier of the two


def among(pool: Pool, text: str, at: int) -> list[Clash]:
    """The statements that clash with `text`, which was said at `at`. They may be later."""
    terms, reach = terms_of(text), _reach(text)
    rivals = reach.alternatives - terms
    near = [
        (len(terms & heard.terms) + 2 * len(rivals & heard.terms), heard)
        for heard in pool
        if heard.score >= REMARK
        and (heard.at > at or reach.takes_in(heard.terms))
        and _may_clash(terms, rivals, heard.terms)
    ]
    near.sort(key=lambda pair: (-pair[0], -pair[1].at))
    found, replaced, standing = [], set(), []
    for _, heard in near[:_MOST_COMPARED]:
        other = pool.text_of(heard)
        earlier, later = (other, text) if heard.at <= at else (text, other)
        if heard.at > at and not heard.is_candidate:
            continue
        if (left := opposition.remainder(earlier, later)) != earlier:
            found.append(Clash(heard, left))
            replaced |= opposition.replaced_values(earlier, later) if heard.at <= at else set()
        elif heard.at <= at:
            standing.append((heard, other))
    # As in "the 'm_' prefix helps with methods", which gives the old value without asking for it.
    return found + [
        Clash(heard, "") for heard, other in standing if opposition.only_recalls(other, replaced)
    ]


@lru_cache(maxsize=1)
def _reach(text: str) -> opposition.Reach:
    return opposition.Reach(text, FRAMING)


def _may_clash(terms: Set[str], rivals: Set[str], other: Set[str]) -> bool:
    shared = terms & other
    few = min(len(terms), len(other)) <= 3
    if len(shared) > 1 or not rivals.isdisjoint(other):
        return True
    return bool(shared) and (few or not all(map(is_everyday, shared)))


def contradicted(ws: Workspace, pool: Pool, text: str) -> Iterator[Record]:
    """Current records that `text` seems to contradict. Candidates that it meets join the pool."""
    reach = _reach(text)
    holders = keyword_index.term_counts(ws.db, reach.subject | reach.named)
    # A record that lacks all of these lacks too many.
    rarest = sorted(sorted(reach.subject), key=lambda term: holders.get(term, 0))[: reach.slack + 1]
    asked = sorted(t for t in {*rarest, *reach.named} if 0 < holders.get(t, 0) <= _COMMON)
    if not asked:
        return
    held = keyword_index.held_terms(ws.db, sayings.touching(ws.db, asked, _MOST_RECORDS))
    near = [seq for seq, texts in held.items() if reach.takes_in(set(" ".join(texts).split()))]
    found = entries.by_seqs(ws.db, ws.view, near) if near else []
    pool.include([record.id for _, record, _ in found if record.is_candidate])
    for _, record, state in found:
        if state.status is Status.CURRENT and record.kind in LASTING_KINDS:
            parts = (part for part in claims(record) if reach.takes_in(terms_of(part)))
            if any(opposition.remainder(part, text) != part for part in parts):
                yield record


def claims(record: Record) -> list[str]:
    """A record's first sentences, cut where they go on to something else."""
    said = [part for line in record.text[:_READ].split("\n") for part in sentences(line)]
    return [part for sentence in said[:8] for part in sentence.split("; ")]
