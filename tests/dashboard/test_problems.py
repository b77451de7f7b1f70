import html
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.dashboard.filling import PAGES, note

READING_PAGES = [path for path in PAGES if path != "/memories/new"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/memories?page=0", 422, "page"),
        ("/memories?page=many", 422, "page"),
        ("/timeline?page=" + "9" * 30, 422, "page"),
        ("/sessions?page=-1", 422, "page"),
        ("/memories?status=lost", 422, "'current'"),
        ("/memories?kind=rumour", 400, 'no kind "rumour"'),
        ("/memories?q=tax&mode=psychic", 400, "no search mode"),
        ("/memories?as_of=03/04/2031", 400, "either way round"),
        ("/memories?as_of=2031-03-09&status=pinned", 400, "clear the date"),
        ("/graph?known_at=soon", 400, "not a usable date"),
        ("/digest?budget=0", 422, "budget"),
        ("/digest?budget=1e99", 422, "budget"),
        ("/memories/zzzz", 404, "No memory starts with"),
        ("/sessions/none", 404, "no session"),
        ("/review?project=../../elsewhere", 404, "no project"),
        ("/nowhere", 404, "Nothing is at"),
    ],
)
def test_a_bad_parameter_gets_its_cause_as_a_page_and_as_json(client, path, status, cause):
    page, data = client.get(path), client.get("/api" + path)
    assert (page.status_code, data.status_code) == (status, status)
    assert cause in html.unescape(page.text)
    assert cause in data.json()["error"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"text": "  "}', "empty"),
        ("{}", "empty"),
        ('{"text": "x", "importance": 9}', "1 to 5"),
        ('{"text": "x", "at": "someday"}', "not a usable date"),
        ('{"text": "x", "colour": "red"}', "colour"),
        ('{"text": "x", "anchors": "../outside.py"}', "outside"),
        ('{"subject": "api", "relation": "uses"}', "object is empty"),
        ('{"text": ', "JSON"),
        ("[]", "body"),
        pytest.param('{"text": "' + "x" * 200_000 + '"}', "limit", id="huge"),
    ],
)
def test_a_bad_write_is_refused_with_its_cause_and_saves_nothing(client, memory, body, cause):
    answer = client.post(
        "/api/memories", content=body, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code in (400, 422)
    assert cause in answer.json()["error"]
    assert memory.entries(include_all=True) == []


@pytest.mark.parametrize("moment", ["1000-01-01", "1969-12-31", "9998-12-30"])
def test_the_furthest_dates_still_draw(client, memory, moment):
    note(memory, "Deploy on Thursdays.", key="deploys")
    for path in ("/timeline", "/graph", "/memories"):
        assert client.get(path, params={"as_of": moment}).status_code == 200


def test_a_damaged_store_gets_a_page_that_says_so_and_is_left_alone(client, memory):
    note(memory, "Soon to be lost.")
    memory.close()
    database = Path(memory.project.database)
    database.write_bytes(b"not a database" * 500)
    for path in READING_PAGES:
        answer = client.get(path)
        assert answer.status_code == 500
        assert "memory is damaged" in answer.text and "backstory doctor --fix" in answer.text
    assert "damaged" in client.get("/api/stats").json()["error"]
    assert database.read_bytes() == b"not a database" * 500


def test_a_store_from_a_later_version_asks_for_an_upgrade(client, memory):
    note(memory, "From the future.")
    memory.close()
    with closing(sqlite3.connect(memory.project.database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "needs a newer Backstory" in client.get("/memories").text


def test_a_log_with_broken_lines_still_gives_a_health_page(client, memory):
    note(memory, "Something.")
    lines = b'{"what":"hook","ok":true}\n[1]\n\xff{"what":"search","verdict":"MISS","at":"x"}\n{"wh'
    Path(memory.project.folder, "activity.log").write_bytes(lines)
    assert client.get("/").status_code == 200
