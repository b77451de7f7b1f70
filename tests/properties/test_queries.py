import re

import pytest

from core.health import savings
from core.health.views.timeline import timeline
from core.model.drafts import Draft
from core.recall import changes
from core.recall.page import Request
from core.recall.search import findings, prompt_matches
from core.recall.search.answers import Query
from core.symbols import symbol_search
from tests.properties.damage import WORDS, chances, damaged_text
from tests.properties.outcomes import given, refusal

#: What FTS5, LIKE or a regular expression would take for an operator.
SYNTAX = ("AND", "OR", "NOT", "NEAR(", ")", "^", "+", "-", "body:", "%", "_", "?", "(?P<")
SYNTAX += tuple(word for word in WORDS if not re.match(r"\d{4}-", word))


@pytest.fixture
def stocked(memory, project):
    (project / "cart.py").write_text("def zeppelin_total():\n    return 0\n", "utf-8")
    memory.write(Draft("The pier is closed on Mondays."))
    return memory.write(Draft("The zeppelin moors at dawn.", key="zeppelin")).entry.id


def test_no_syntax_around_a_word_hides_it_from_any_kind_of_search(memory, stocked):
    for chance in chances(60):
        words = [word[:40] for word in chance.choices(SYNTAX, k=chance.randint(1, 5))]
        # Among many unknown words, one that matches is rightly a miss.
        words = [w for n, w in enumerate(words) if n < 2 or not any(map(str.isalnum, w))]
        words.insert(chance.randint(0, len(words)), chance.choice(["zeppelin", '"Zeppelin*']))
        with given(text := " ".join(words)):
            assert findings.search(memory.ws, Query(text)).hits[0].entry.id == stocked
            assert stocked[:8] in changes.digest_for(memory.ws, Request(text)).text
            assert {
                entry.id for entry in prompt_matches.PromptMatches(memory.ws, text).notes(set(), 3)
            } <= {stocked}
            assert all("cart.py" in str(symbol) for symbol in symbol_search.search(memory.ws, text))
            assert len(timeline(memory.ws, text, None, None, 1).results) <= 1


def test_any_id_or_cursor_is_found_or_refused_in_one_line(memory, stocked):
    cursor = str(changes.digest_for(memory.ws, Request()).cursor)
    for chance in chances(200):
        with given(id := damaged_text(chance, stocked), since := damaged_text(chance, cursor)):
            if refusal(memory.show, id) is None:
                assert memory.show(id).entry.id.startswith("".join(filter(str.isalnum, id)).lower())
            refusal(changes.digest_for, memory.ws, Request(since=since))


def test_any_suite_of_questions_is_read_or_refused_in_one_line():
    suites = ["where is it => a.py, b.py\n# c\nwhy?\n", '[{"query": "where", "expect": ["a.py"]}]']
    outcomes = set()
    for chance in chances(300):
        with given(text := damaged_text(chance, chance.choice(suites))):
            outcomes.add(refusal(savings.read_suite, text) is None)
    assert outcomes == {True, False}
