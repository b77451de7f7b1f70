"""What a new statement replaces, withdraws or contradicts."""

from __future__ import annotations

from core.base.value import Value
from core.capture.evidence import terms_of
from core.records import LASTING_KINDS, REMARK, Status
from core.storage import duplicates, sayings
from core.text.english import is_everyday
from core.text.likeness import opposition
from core.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Set

    from core.capture.pool import Heard, Pool
    from core.records import Record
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
    terms = terms_of(text)
    rivals = opposition.alternatives(text) - terms
    near = [
        (len(terms & heard.terms) + 2 * len(rivals & heard.terms), heard)
        for heard in pool
        if heard.score >= REMARK and _may_clash(terms, rivals, heard.terms)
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


def _may_clash(terms: Set[str], rivals: Set[str], other: Set[str]) -> bool:
    shared = terms & other
    few = min(len(terms), len(other)) <= 3
    if len(shared) > 1 or not rivals.isdisjoint(other):
        return True
    return bool(shared) and (few or not all(map(is_everyday, shared)))


def contradicted(ws: Workspace, pool: Pool, text: str) -> Iterator[Record]:
    """Current records that `text` seems to contradict. Candidates that it meets join the pool."""
    terms = terms_of(text) | opposition.alternatives(text)
    holders = duplicates.holders(ws.db, terms)
    if not (rare := sorted(term for term, count in holders.items() if count <= _COMMON)):
        return
    found = sayings.touching(ws.db, ws.view, rare, _MOST_RECORDS)
    pool.include(record.id for _, record, _ in found if record.is_candidate)
    for _, record, state in found:
        if (
            state.status is Status.CURRENT
            and record.kind in LASTING_KINDS
            and opposes(text, record)
        ):
            yield record


def opposes(later: str, record: Record) -> bool:
    return any(opposition.remainder(part, later) != part for part in claims(record))


def claims(record: Record) -> list[str]:
    """A record's first sentences, cut where they go on to something else."""
    said = [part for line in record.text[:_READ].split("\n") for part in sentences(line)]
    return [part for sentence in said[:8] for part in sentence.split("; ")]
