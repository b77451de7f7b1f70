import random

import pytest

from core.health.views import browsing
from core.health.views.browsing import ROWS, Filter, Showing
from core.model import times
from core.model.drafts import Draft
from core.model.records import Action, Kind
from core.store import lookup


def everything(memory, **wanted):
    pages = [browsing.browse(memory.ws, Filter(**wanted))]
    while pages[-1].more:
        pages.append(browsing.browse(memory.ws, Filter(page=len(pages) + 1, **wanted)))
    return [entry.id for page in pages for entry in page.results]


def test_pages_hold_every_record_once_newest_first(memory):
    ids = [memory.write(Draft(f"v{n}", key=f"k{n}")).entry.id for n in range(2 * ROWS)]
    assert everything(memory) == ids[::-1]
    last = browsing.browse(memory.ws, Filter(page=2))
    assert (last.more, last.total) == (False, 2 * ROWS)


@pytest.mark.parametrize("query", [None, "parcel"])
def test_each_choice_shows_its_own_records_with_or_without_a_query(memory, query):
    def found(showing, kind=None):
        wanted = Filter(showing, kind)
        if query is None:
            return {entry.id for entry in browsing.browse(memory.ws, wanted).results}
        return {
            hit.entry.id for hit in browsing.search(memory.ws, query, None, wanted).page.results
        }

    old = memory.write(Draft("Parcels go by rail.", key="carrier")).entry.id
    new = memory.write(Draft("Parcels go by van.", key="carrier", pin=True)).entry.id
    gone = memory.write(Draft("A wet parcel smudges its label.", Kind.GOTCHA)).entry.id
    memory.act(gone, Action.FORGET)
    assert found(Showing.CURRENT) == found(Showing.PINNED) == {new}
    assert found(Showing.SUPERSEDED) == {old}
    assert found(Showing.FORGOTTEN) == found(Showing.ALL, Kind.GOTCHA) == {gone}
    assert found(Showing.ALL) == {old, new, gone}


def test_a_list_at_another_time_is_what_the_resolver_says_of_the_whole_store(memory, clock):
    chance, start, ids = random.Random(7), clock.now, []
    for number in range(130):
        clock.advance(1)
        at = chance.choice([None, start + chance.randrange(160) * times.DAY])
        ids.append(
            memory.write(Draft(f"v{number}", key=f"k{chance.randrange(45)}", at=at)).entry.id
        )
        if chance.random() < 0.1:
            memory.act(chance.choice(ids), Action.FORGET)
    moments = [start + days * times.DAY for days in (20, 90, 150)]
    for as_of, known_at in [(a, k) for a in (None, *moments) for k in (None, *moments)]:
        expected = [e.id for e in lookup.by_ids(memory.ws, ids, as_of, known_at) if e.is_current]
        assert sorted(everything(memory, as_of=as_of, known_at=known_at)) == sorted(expected)
