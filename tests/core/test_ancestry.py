from hypothesis import given
from hypothesis import strategies as st

from core.ancestry import Ancestry

IDS = st.sampled_from("abcdefg")


@given(st.dictionaries(IDS, st.lists(IDS, max_size=3)))
def test_closure_matches_walking_the_links_cycles_and_unknown_ids_included(links):
    ancestry = Ancestry(links)
    for id in links:
        reached = set(links[id])
        for _ in links:
            reached |= {parent for each in reached for parent in links.get(each, ())}
        assert {other for other in links if ancestry.saw(id, other)} == reached & links.keys()
