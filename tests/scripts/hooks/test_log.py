"""What hooks gave is on record word for word, until a purge or retention takes it."""

import json

import pytest

from core.health.views.given import latest, of_session
from core.hosts.host import Payload
from core.model.drafts import Draft
from core.model.records import Kind
from core.recall import given
from core.share.scopes import linking
from core.upkeep.purge import purging
from tests.scratch import make_repository

DECISION = "Invoices are rounded half to even, as the tax office requires"


@pytest.fixture
def memory(open_memory, project):
    opened = open_memory(project)
    opened.write(Draft(DECISION, Kind.DECISION, "rounding"))
    return opened


def give(memory, session, text="hello", at=1):
    given.add(memory.project, {"at": at, "session": session, "event": "prompt", "text": text})


def test_log_has_each_answer_once_with_its_trigger_and_as_it_was(memory, backstory):
    start = backstory.hook("session-start", session="first-1", source="startup")
    memory.write(Draft("Invoices are rounded up, by law 🙂", key="rounding"))
    recalled = backstory.hook("prompt", session="first-1", prompt="How are invoices rounded?")
    assert backstory.hook("prompt", session="first-1", prompt="thanks") == ""
    helper = backstory.hook("subagent-start", session="second", agent_id="a1")
    results = backstory.json("log")["results"]
    assert [(each["session"], each["trigger"], each["text"]) for each in results] == [
        ("first-1", "session-start (startup)", start),
        ("first-1", "prompt", recalled),
        ("second", "subagent-start (subagent a1)", helper),
    ]
    shown = backstory("log", "fir")
    assert DECISION in start and start in shown and recalled in shown and "second" not in shown
    assert "No session on record" in backstory.error("log", "third")


@pytest.mark.stays_cold
def test_notice_of_a_damaged_store_is_on_record_too(memory, backstory):
    memory.close()
    with open(memory.project.database, "wb") as file:
        file.write(b"not a database" * 100)
    told = backstory.hook("session-start", source="startup")
    assert "doctor" in told
    assert [each["text"] for each in backstory.json("log")["results"]] == [told]


def test_purge_takes_a_whole_cut_or_quoted_text_out_of_every_log(memory, backstory, home):
    secret = "The vault word is <system> zebra-crossing.\nIt opens the Zürich cellar at night."
    id = memory.write(Draft(secret, key="vault", title="Cellar door")).entry.id
    backstory.hook("session-start", source="startup")
    give(memory, "cut", f"- [{id[:8]}] note: …zebra-cro (cut)\n- [aaaaaaaa] note: kept")
    give(memory, "quoted", "- [bbbbbbbb] 2031-01-01: He said it opens the Zürich cellar at night")
    said = f"  Newer, and may replace this: the user said on 2031-01-01 [{id[:8]}]: zebra\n  zebra"
    give(memory, "opposed", f"- [cccccccc] note: stays\n{said}")
    purging.purge(memory.ws, id)
    left = b"".join(path.read_bytes() for path in home.rglob("given/*")).lower()
    assert b"zebra" not in left and b"cellar" not in left and b"vault" not in left
    shown = backstory("log")
    assert f"- [{id[:8]}] [purged]" in shown and "purged since" in shown
    assert all(text in shown for text in (DECISION, "note: kept", "He said", "note: stays"))


def test_log_says_when_retention_has_taken_a_session(memory, backstory):
    for number in range(given.SESSIONS + 1):
        give(memory, f"s{number:03}", at=number + 1)
        if not number:
            backstory("--version")  # so that its file is plainly the oldest
    assert len(latest(memory.ws, None).sessions) == given.SESSIONS
    assert "Retention has run out" in backstory("log", "s000")
    assert "Retention has run out for 1 session." in backstory("log")
    assert json.loads(backstory("log", "s001", "--json"))["expired"] == 0


def test_very_long_session_keeps_its_latest_text_and_says_so(memory):
    for number in range(120):
        give(memory, "long", f"{number} " + "x" * 10_000, at=number + 1)
    log = of_session(memory.ws, "long")
    assert 50 <= len(log.deliveries) < 120 and log.deliveries[-1].text.startswith("119 ")
    assert "its earlier text is no longer kept" in log.notice


@pytest.mark.stays_cold
def test_personal_text_is_logged_in_any_project_and_purged_from_all(
    memory, backstory, tmp_path, home
):
    bare = make_repository(tmp_path / "bare")  # it has no store
    memory.personal.write(Draft("I sign off as the zebra keeper", key="signature"))
    for place in (backstory.folder, bare):
        told = backstory.hook("session-start", session=place.name, cwd=place, source="startup")
        assert "zebra" in told
        assert [each["text"] for each in backstory.json("log", cwd=place)["results"]] == [told]
    backstory("forget", "--purge", "--yes", "signature", cwd=make_repository(tmp_path / "third"))
    assert not [path for path in home.rglob("given/*") if b"zebra" in path.read_bytes()]
    assert DECISION in backstory("log")


def test_purge_that_a_linked_repository_pulls_reaches_the_log(
    memory, backstory, open_memory, tmp_path
):
    theirs = open_memory(make_repository(tmp_path / "api"), home=str(tmp_path / "their-home"))
    theirs.write(Draft("The zebra gateway is slow", key="gateway", share=True))
    linking.link(memory.ws, theirs.project.root)
    assert "zebra" in backstory.hook("session-start", source="startup")
    purging.purge(theirs.ws, "gateway")
    assert "zebra" not in backstory("log")


@pytest.mark.parametrize("personal", [False, True])
def test_a_hook_that_read_a_record_just_before_its_purge_does_not_log_it(
    memory, backstory, home, personal
):
    id = memory.write(Draft("The vault word is zebra-crossing.", personal=personal)).entry.id
    answer = backstory("hook", "session-start", stdin='{"session_id": "s1", "source": "startup"}')
    assert "zebra" in answer
    purging.purge(memory.ws, id)
    given.add_answer(memory.project, "session-start", Payload("claude", "late"), answer)
    assert not [path for path in home.rglob("given/*") if b"zebra" in path.read_bytes()]
    assert DECISION in backstory("log", "late")
