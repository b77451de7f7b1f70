import asyncio
import re
import time
from dataclasses import asdict
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from core.health import doctor, stats
from core.model import dates, times
from core.model.drafts import Draft
from core.model.records import Action, Actor, Kind, Origin, Triple
from core.recall.search.answers import Query
from core.store.commit import commit, new_event
from core.upkeep import eviction
from core.upkeep.purge import purging
from dashboard import examining
from tests.dashboard.filling import PAGES, dispute, fact, note
from tests.scratch import LAUNCH, Clock, make_repository

API = (
    "/api/stats",
    "/api/health",
    "/api/projects",
    "/api/memories",
    "/api/timeline",
    "/api/graph",
    "/api/review",
    "/api/sessions",
    "/api/digest",
    "/api/learned",
    "/api/guards",
    "/api/links",
)


def texts(answer):
    return [found["text"] for found in answer.json()["results"]]


def test_looking_at_a_project_without_a_store_creates_nothing(client, home, project):
    assert {client.get(path).status_code for path in (*PAGES, *API)} == {200}
    assert not home.exists()
    assert not (project / ".git" / "backstory-id").exists()


def test_stats_are_those_of_the_command(client, backstory):
    backstory("note", "Prices are in pence.")
    served, printed = client.get("/api/stats").json(), backstory.json("stats")
    assert served == printed and served["current"] == 1


def test_looking_and_searching_count_as_neither_use_nor_a_search(client, memory):
    id = note(memory, "Invoices are rounded once, on the total.")
    for path in (f"/memories/{id}", "/memories?q=invoices+rounded", "/digest?q=invoices"):
        assert "rounded once" in client.get(path).text
        assert "rounded once" in client.get("/api" + path).text
    assert memory.show(id).uses == 0
    activity = stats.gather(memory.ws).activity
    assert (activity.verdicts, activity.injections) == ({}, 0)


def test_finding_an_evicted_record_here_does_not_restore_it(client, open_memory, project):
    long_ago = open_memory(project, clock=Clock("2020-01-01"))
    id = note(long_ago, "The warehouse spreadsheet is in the shared drive.")
    memory = open_memory(project)
    eviction.prune(memory.ws, days=30)
    client.get("/api/memories?q=warehouse+spreadsheet").raise_for_status()
    assert len(texts(client.get("/api/memories?q=warehouse+spreadsheet&status=evicted"))) == 1
    assert memory.show(id).entry.status == "evicted"


def test_search_gives_the_agents_results_and_verdict(client, memory):
    note(memory, "Deploy from the release branch.", key="deploys")
    note(memory, "Deploy on every merge.", key="deploys")
    note(memory, "The release notes are generated.")
    answer = memory.search(Query("deploy release branch", counts_as_use=False))
    found = client.get("/api/memories?q=deploy release branch").json()
    assert [hit["id"] for hit in found["results"]] == [hit.entry.id for hit in answer.hits] != []
    assert (found["verdict"], found["mode"]) == (answer.verdict, "keyword")


def test_a_quote_inside_a_word_is_found_and_no_query_is_an_error(client, memory):
    note(memory, 'The rack needs 19"rails.', key='rack 19"')
    assert texts(client.get("/api/memories", params={"q": '19"rails'})) == [
        'The rack needs 19"rails.'
    ]
    for query in ('19"rails', '"', "", "'%_\\", "a\0b", "NEAR( * OR"):
        for path in ("/memories", "/timeline", "/graph", "/digest"):
            assert client.get(path, params={"q": query}).status_code == 200


@pytest.fixture
def zone(request, monkeypatch):
    with monkeypatch.context() as changed:
        changed.setenv("TZ", request.param)
        time.tzset()
        yield request.param
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
@pytest.mark.parametrize(
    ("zone", "is_that_day"),
    [("UTC", True), ("Pacific/Auckland", False), ("America/Denver", True)],
    indirect=["zone"],
)
def test_a_date_means_the_same_here_as_in_the_command_and_the_tools(
    client, memory, backstory, project, home, zone, is_that_day
):
    note(memory, "The warehouse moved.", at=dates.parse("2031-03-09T23:30Z"))
    asked = {"query": "warehouse", "as_of": "2031-03-09"}

    async def through_the_tools():
        env = {"TZ": zone, "BACKSTORY_HOME": str(home), "BACKSTORY_EMBEDDER": "none"}
        launch = StdioServerParameters(
            command=LAUNCH[0], args=[*LAUNCH[1:], "serve"], env=env, cwd=project
        )
        async with Client(launch) as tools:
            return (await tools.call_tool("memory_search", asked)).content[0].text

    answers = [
        client.get("/api/memories?q=warehouse&as_of=2031-03-09").text,
        client.get("/api/memories?as_of=2031-03-09").text,
        backstory("search", "warehouse", "--as-of", "2031-03-09"),
        asyncio.run(through_the_tools()),
    ]
    assert ["warehouse moved" in answer for answer in answers] == [is_that_day] * 4
    [stored] = client.get("/api/memories?status=all").json()["results"]
    assert stored["valid_from"] == "2031-03-09T23:30:00Z"
    assert f"{9 if is_that_day else 10} Mar 2031" in client.get(f"/memories/{stored['id']}").text


def test_pages_of_the_largest_records_stay_small(client, open_memory, project):
    memory = open_memory(project, Actor(Origin.AGENT, "claude", "s1"))
    for number in range(30):
        long = f"<{number}> " * 350
        memory.write(
            Draft(
                long * 12,
                title=long,
                tags=tuple(f"{tag} {long[:200]}" for tag in range(20)),
                triple=Triple(long, long, long),
            )
        )
    for path in (
        "/memories",
        "/memories?q=7",
        "/timeline",
        "/graph",
        "/review",
        "/sessions/s1",
        "/digest",
    ):
        sizes = [len(client.get(each).raise_for_status().content) for each in (path, "/api" + path)]
        assert max(sizes) < 200_000, path
    first = client.get("/api/memories").json()["results"][0]
    assert first["cut"] and len(client.get(f"/api/memories/{first['id']}").json()["text"]) > 15_000


def test_an_edit_is_a_new_version_that_keeps_what_was_left_out(client, memory):
    old = note(memory, "Hold slots for 30 minutes.", kind=Kind.DECISION, tags=("slots",), pin=True)
    receipt = client.post(
        f"/api/memories/{old}", json={"text": "Hold slots for 15 minutes."}
    ).json()
    assert (receipt["action"], receipt["replaced"]) == ("superseded", [old])
    new = client.get(f"/api/memories/{receipt['id']}").json()
    assert (new["kind"], new["tags"], new["flags"]) == ("decision", ["slots"], ["pinned"])
    assert {"change": "added", "text": "15"} in new["changes"]["results"][0]["pieces"]


def test_an_edited_fact_reads_as_its_new_value(client, memory):
    id = fact(memory, "database", "runs on", "Postgres 15")
    client.post(
        f"/api/memories/{id}",
        json={"subject": "database", "relation": "runs on", "object": "Postgres 16"},
    )
    assert texts(client.get("/api/memories")) == ["database runs on Postgres 16"]


def test_a_secret_is_redacted_and_the_writer_is_told(client):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    receipt = client.post("/api/memories", json={"text": f"The bot's token is {secret}"}).json()
    assert receipt["warnings"]
    assert secret not in client.get(receipt["page"]).text


def test_nothing_can_be_purged_from_here(client, memory):
    id = note(memory, "Keep this.")
    assert client.post(f"/api/memories/{id}/purge").status_code == 422
    assert memory.show(id).entry.is_current


def test_a_purged_record_has_a_page_without_its_text(client, memory):
    note(memory, "The first wording.", key="k")
    id = note(memory, "The second wording.", key="k")
    purging.purge(memory.ws, id)
    for path in (f"/memories/{id}", "/memories?status=all", "/timeline"):
        page = client.get(path).raise_for_status().text
        assert "purged" in page and "wording" not in page


def test_another_project_is_read_and_written_by_its_name(client, memory, open_memory, tmp_path):
    note(memory, "About the shop.")
    other = open_memory(make_repository(tmp_path / "depot"))
    note(other, "About the depot.")
    name = Path(other.project.folder).name
    assert {"project": name, "root": other.project.root} in client.get("/api/projects").json()[
        "results"
    ]
    receipt = client.post(
        f"/api/memories?project={name}", json={"text": "Vans leave at six."}
    ).json()
    assert "Vans leave" in client.get(receipt["page"]).text
    assert len(other.entries()) == 2
    assert texts(client.get("/api/memories")) == ["About the shop."]


def test_health_follows_real_hook_runs_and_agrees_with_doctor(client, memory, backstory):
    def agreed():
        served = client.get("/api/health").json()
        found = [asdict(check) for check in doctor.examine(memory.ws)]
        assert sorted(served["checks"], key=str) == sorted(found, key=str)
        return served["condition"]

    note(memory, "Prices are in pence.")
    assert agreed() == "unconnected"
    backstory.hook("session-start", source="startup")
    assert agreed() == "working" and "Nothing needs your attention" in client.get("/health").text
    backstory("hook", "prompt", "--host", "claude", stdin="{cut short")
    assert agreed() == "failing" and "Failed runs: 1" in client.get("/").text
    backstory("doctor", "--fix")
    assert agreed() == "working"
    memory.ws.db.run("DELETE FROM totals")
    memory.close()
    assert agreed() == "failing"


def test_a_large_store_is_read_in_full_only_when_asked(client, memory, backstory, monkeypatch):
    monkeypatch.setattr(examining, "MOST_READ_UNASKED", 0)
    note(memory, "Prices are in pence.")
    memory.ws.db.run("DELETE FROM totals")
    memory.close()
    assert "Check the whole store" in client.get("/health").text
    assert client.get("/api/health").json()["ok"]
    client.post("/api/health/store")
    assert not client.get("/api/health").json()["ok"]
    backstory("doctor", "--fix")
    assert client.get("/api/health").json()["ok"]


def test_health_names_what_awaits_a_decision_and_what_was_ignored(client, memory, project):
    dispute(memory, "retries", "Retry twice.", "Never retry.")
    (project / ".backstory").mkdir()
    (project / ".backstory" / "config.toml").write_text("budgit = 3\n", encoding="utf-8")
    page = client.get("/health").text
    assert "1 dispute is open" in page and "budgit" in page


def test_the_preview_is_what_a_session_is_then_given(client, memory, backstory):
    note(memory, "Prices are in pence.", pin=True)
    note(memory, "Vans leave at six.")
    preview = client.get("/api/digest").json()
    assert preview["placed"][0]["why"] == "pinned"
    assert backstory.hook("session-start", source="startup") == preview["text"]


def test_health_shows_what_hooks_skipped(client, memory, backstory, tmp_path):
    note(memory, "Prices are in pence.")
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text('{"type": "user", "mess\n', encoding="utf-8")
    backstory.hook("stop", transcript_path=str(transcript))
    backstory("hook", "stop", stdin="")
    page = client.get("/health").text
    for words in ("Runs that did nothing", "1 unusable payload", "1 transcript line"):
        assert words in page


def test_health_names_a_bad_setting_and_a_purge_that_is_not_finished(client, memory, monkeypatch):
    id = note(memory, "The phrase is zq7quokka9x.")
    commit(memory.ws, events=[new_event(memory.ws, Action.PURGE, id)])
    monkeypatch.setenv("BACKSTORY_BUDGET", "lots")
    setting, purge = client.get("/api/health").json()["warnings"]
    assert "doctor --fix" in purge and "BACKSTORY_BUDGET" in setting


def test_version_that_is_still_to_begin_shows_what_it_will_change(client, memory):
    memory.write(Draft("Slots are held for 15 minutes.", key="k"))
    later = Draft("Slots are held for 10 minutes.", key="k", at=times.now() + times.DAY)
    assert (
        "<del>15</del><ins>10</ins>" in client.get(f"/memories/{memory.write(later).entry.id}").text
    )


def test_each_side_of_a_dispute_shows_what_it_changed(client, memory):
    first = memory.write(Draft("Retry twice.", key="k")).entry.id
    dispute(memory, "k", "Retry once.", "Retry never.", saw=(first,))
    assert client.get(f"/memories/{first}").text.count("<del>twice</del>") == 2


def test_a_hand_written_file_with_no_date_is_not_from_1970(client, memory, project):
    (project / ".backstory").mkdir()
    (project / ".backstory/dns.md").write_text("---\nkey: dns\n---\nDNS is cached.\n", "utf-8")
    for path in ("/memories", f"/memories/{memory.entries()[0].id}", "/timeline"):
        shown = re.sub(r"<[^>]*>", " ", client.get(path).text)
        assert "DNS is cached" in shown and not re.search(r"19[6-9]\d", shown), path
