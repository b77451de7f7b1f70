"""Searching the outer stores, and finding what a prompt is about in them."""

from __future__ import annotations

from core.scopes import cards, precedence
from core.search.question import lines_of, terms_of
from core.text.english import is_everyday
from core.text.terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence, Set

    from core.records.entries import Entry
    from core.scopes import Outer
    from core.search.answers import Answer, Hit, Query
    from core.workspace import Workspace

#: From each store, for one prompt.
_PROMPT_ITEMS = 2
#: A term that more records than this hold, and more than a twentieth of them, tells little.
_RARE = 3
_STEP_DOWN = 0.95


def on_prompt(ws: Workspace, others: Sequence[Outer], typed: str, known: Set[str]) -> list[Entry]:
    """What the prompt is clearly about. A store is opened only if its card says it may be."""
    from core.search.prompt_matches import PromptMatches

    topics = ([word for word in words(line) if not word.stop] for line in lines_of(typed))
    sentences = [(len(topic), set(terms_of(topic))) for topic in topics if topic]
    found: list[Entry] = []
    for outer in others:
        card = cards.of(outer)
        is_all_known = card.count <= len(known) and known >= set(card.ids.split())
        if is_all_known or not may_match(sentences, card.terms(), card.count):
            continue
        with outer.spared():
            matches = PromptMatches(outer, typed)
            notes = matches.notes(known, _PROMPT_ITEMS)
            found += [entry for entry in notes if entry.record.kind in cards.kinds(outer)]
            found += [e for e in matches.captured(known, 1) if e.record.text not in typed]
    return precedence.standing(ws, found)


def may_match(
    sentences: Sequence[tuple[int, Set[str]]], held: Mapping[str, int], size: int
) -> bool:
    """Whether one record has a third of some sentence's words, or three rare ones of them.

    `sentences` has the number of topic words in each, and their terms.
    """
    rare = max(_RARE, size // 20)
    for length, terms in sentences:
        shared = terms & held.keys()
        if not (telling := [held[term] for term in shared if not is_everyday(term)]):
            continue
        if _in_one([bits for bits in telling if bits.bit_count() <= rare], 3):
            return True
        needed = -(-(length + (len(sentences) > 1)) // 3)
        if (often := _in_one([held[term] for term in shared], needed)) and any(
            often & bits for bits in telling
        ):
            return True
    return False


def _in_one(holders: list[int], count: int) -> int:
    """The bits that are set in at least `count` of these."""
    if len(holders) < count:
        return 0
    at_least = [-1] + [0] * count
    for bits in holders:
        for number in range(count, 0, -1):
            at_least[number] |= at_least[number - 1] & bits
    return at_least[count]


def widened(ws: Workspace, query: Query, own: Answer, answers: Sequence[Answer]) -> Answer:
    """One answer: the sure matches of each scope in turn, and then the others in the same way."""
    from core.search.answers import Verdict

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
            hits[hit.entry.id] = hit.replace(score=ceiling)
    verdict = Verdict.HIT if any(hit.strong for hit in hits.values()) else Verdict.WEAK
    return own.replace(hits=tuple(hits.values()), verdict=verdict)
