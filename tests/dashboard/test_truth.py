"""A page says what is so, about the project that it was opened for."""

import json
import os
import re
import sys
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from core.guards import decisions, refusals
from core.health import doctor
from core.health.verdict import verdict
from core.hosts.host import Payload
from core.learn.capture import Capture
from core.model.checks import Check, Level
from core.model.drafts import Draft
from core.model.records import Action, Actor, Origin
from core.notes import saving
from core.recall import given, openings
from core.upkeep import backups
from dashboard.site import Site
from scripts.hosts.checks import wiring_checks
from tests.dashboard.conftest import Served
from tests.dashboard.filling import button, dispute, fact, note, refused, texts
from tests.dashboard.reading import Page
from tests.scratch import Command, make_repository


def test_an_old_tab_refuses_the_project_that_took_its_port(
    page, served, memory, open_memory, home, tmp_path, complaints
):
    depot = open_memory(make_repository(tmp_path / "depot"))
    note(depot, "Vans leave at six.")
    page.goto("/memories/new")
    page.get_by_label("Text").fill("Meant for the shop.")
    served.stop()
    second = Served(Site(depot.project.root, str(home)), served.gate.port)
    try:
        page.context.new_page().goto(second.gate.launch_url)
        page.bring_to_front()
        button(page, "Save").click()
        expect(page.locator("[data-error]")).to_contain_text(memory.project.name)
        expect(page.locator("#offline")).to_contain_text("now serves")
        expect(page.get_by_label("Text")).to_have_value("Meant for the shop.")
        page.get_by_role("link", name="Memories", exact=True).click()
        expect(page.locator("h1")).to_have_text("This tab belongs to another project")
        assert texts(depot) == ["Vans leave at six."]

        page.goto(second.gate.launch_url)
        page.get_by_role("link", name="Memories", exact=True).first.click()
        expect(page.locator("#results")).to_contain_text("Vans leave at six.")
        page.context.close()
    finally:
        second.stop()
    refused(complaints, 421, 401, 404, "ERR_CONNECTION")


class TestHealth:
    @pytest.fixture
    def site(self, project, home):
        """With the hosts checked, but their hooks not run, which takes seconds."""
        return Site(str(project), str(home), wiring=lambda at, _run: wiring_checks(at, False))

    def test_it_follows_init_a_lost_program_and_uninstall(self, page, backstory, project):
        page.goto("/health")
        headline = page.locator("h1")
        expect(headline).to_have_text("Memory is not connected yet.")
        backstory("init", "--agent", "claude")
        expect(headline).to_contain_text("awaits its first session")
        backstory.hook("session-start", source="startup")
        expect(headline).to_have_text("Memory is working.")

        settings = project / ".claude" / "settings.local.json"
        wired = settings.read_text("utf-8")
        folder = os.path.dirname(sys.executable).replace("\\", "\\\\")
        settings.write_text(wired.replace(folder, "/gone"), "utf-8")
        expect(headline).to_have_text("Memory is not reaching the agent.")
        settings.write_text(wired, "utf-8")
        backstory("uninstall")
        expect(headline).to_have_text("No agent is wired to this memory now.")

    def test_a_repair_turns_it_green_and_leaves_the_failure_as_history(
        self, page, memory, backstory, complaints
    ):
        backstory("init", "--agent", "claude")
        note(memory, "Prices are in pence.")
        backups.back_up(memory.ws)
        backstory.hook("session-start", source="startup")
        memory.close()
        page.goto("/health")
        with open(memory.project.database, "r+b") as store:
            store.write(b"not a database" * 20)
        backstory("hook", "prompt", "--host", "claude", stdin='{"prompt": "Count the vans"}')
        expect(page.locator("h1")).to_contain_text("damaged")
        doctor.examine(memory.ws, fix=True)
        expect(page.locator("h1")).to_have_text("Memory is working.")
        expect(page.locator("#failures")).to_contain_text("in prompt")
        refused(complaints, 500)

    def test_another_projects_failure_is_not_shown(self, client, memory, tmp_path):
        note(memory, "Prices are in pence.")
        depot = Command(make_repository(tmp_path / "depot"))
        depot("hook", "prompt", "--host", "claude", stdin="{cut short")
        health = client.get("/api/health").json()
        assert (health["ok"], health["failures"]) == (True, [])
        assert depot.json("stats")["hook_failures"] == 1


def test_a_session_shows_the_text_of_log_and_not_what_holds_today(client, memory, backstory):
    for number in range(70):
        fact(memory, f"van {number}", "parks at", f"bay {number}")
    backstory.hook("session-start", source="startup")
    [told] = backstory.json("log")["results"]
    assert len(told["ids"]) > 60
    memory.act(told["ids"][0], Action.FORGET)
    page = Page(client, f"/sessions/{told['session']}")
    assert page.html.select_one(".told").get_text() == told["text"]
    assert len(page.texts(".told a")) == len(told["ids"])


def test_a_session_whose_log_has_expired_says_so(client, memory, open_memory, project, monkeypatch):
    note(memory, "Prices are in pence.")
    openings.session_start(
        open_memory(project, Actor(Origin.HOOK, "claude", "old")).ws, None, 9_000
    )
    monkeypatch.setattr(given, "SESSIONS", 1)
    for session in ("old", "new"):
        given.add(memory.project, {"at": memory.ws.now(), "session": session, "text": "Hello"})
    assert "Retention has run out" in Page(client, "/sessions/old").text("#given")


@pytest.mark.parametrize(
    "filter", ["status=forgotten", "kind=gotcha", "tag=vans", "scope=personal"]
)
def test_a_filter_that_hides_the_matches_says_so_and_gives_no_verdict(client, memory, filter):
    note(memory, "Invoices are rounded once.")
    page = Page(client, f"/memories?q=invoices+rounded&{filter}")
    assert "The filters hide 1 match" in page.text(".empty")
    assert page.texts("#outcome .mark") == []
    assert page.follow("Search without them").text("#outcome .mark") == "HIT"


def test_an_id_finds_its_memory_and_the_digest_says_why_it_is_left_out(page, memory):
    id = note(memory, "Vans leave at six.", key="vans")
    note(memory, "The fleet sets off at seven.", key="vans")
    page.goto("/memories")
    page.get_by_label("Search").fill(id[:8])
    page.get_by_role("link", name="Vans leave at six.").click()
    page.get_by_role("link", name="Is it in, and why?").click()
    expect(page.locator("#why")).to_contain_text("left out: it was replaced by “The fleet sets")
    page.get_by_label("Why is a memory").fill("fleet sets off")
    expect(page.locator("#why")).to_contain_text("It is in")


def test_the_graph_says_what_it_leaves_out_cuts_no_label_and_zooms(page, memory):
    with memory.ws.write():
        for number in range(50):
            fact(memory, f"van {number}", "parks at", f"bay {number}")
    long = "the OVERNIGHT Warehouse Management and Picking System of the northern depot"
    fact(memory, long, "is replicated every night towards", "北部倉庫の在庫管理システムの予備")
    page.goto("/graph")
    expect(page.locator("#drawn")).to_contain_text("40 of 51 facts are drawn")
    expect(page.locator(".node", has_text="OVERNIGHT")).to_have_text(long)
    assert page.locator(".node").evaluate_all("all => all.every(n => n.scrollWidth <= 190)")
    drawing = page.locator("#graph svg")
    width = drawing.bounding_box()["width"]
    page.keyboard.press("+")
    assert drawing.bounding_box()["width"] > width
    button(page, "Fit").click()
    assert drawing.bounding_box()["height"] < 700

    page.get_by_role("link", name="More facts").click()
    page.get_by_role("link", name="van 1", exact=True).click()
    expect(page.locator(".node")).to_have_text(["bay 1", "van 1"])


def test_the_timeline_is_filtered_by_past_and_present_values(page, memory):
    fact(memory, "orders", "run on", "Écrin 15")
    fact(memory, "orders", "run on", "Postgres 16")
    note(memory, "Bread is baked at five.", supersedes=(note(memory, "Rolls come frozen."),))
    page.goto("/timeline")
    for typed, holds in (("écrin", "Postgres 16"), ("frozen", "Bread is baked at five.")):
        page.get_by_label("Filter").fill(typed)
        expect(page.locator(".holds")).to_have_text([holds])


def test_the_first_page_tells_what_was_learned_and_how_it_fared(page, open_memory, project):
    for session in ("s1", "s2", "s3"):
        hook = open_memory(project, Actor(Origin.HOOK, "claude", session))
        openings.session_start(hook.ws, "startup", 9_000)
        if session == "s1":
            Capture(hook.ws).prompt("The van report is wrong. From now on, always log in UTC.")
        if session != "s3":
            Capture(hook.ws).command("pytest", False, "ModuleNotFoundError: No module named 'yaml'")
            Capture(hook.ws).command("uv run pytest", True, "")
    page.goto("/")
    expect(page.locator("h1")).to_contain_text("1 rule")
    for words in ("You wrote: The van report is wrong.", "given to 2 sessions"):
        expect(page.locator("#rules")).to_contain_text(words)
    for words in ("No module named 'yaml'", "came back in 1 session"):
        expect(page.locator("#returned")).to_contain_text(words)
    today = "id => window.Chart?.getChart(id)?.data.datasets[0].data.at(-1)"
    for chart in ("chart-learned", "chart-trouble"):
        expect(page.locator(f"#{chart}")).to_have_attribute("height", re.compile(r"\d"))
        assert page.evaluate(today, chart) == 1


def test_health_follows_an_installation_that_breaks_and_is_mended(browser, project, home):
    found = [Check("wiring", Level.OK, "It answers.")]
    read = list(found)
    served = Served(Site(str(project), str(home), wiring=lambda _, run: found[:] if run else read))
    with closing(browser.new_context()) as context, ExitStack() as stack:
        stack.callback(served.stop)
        page = context.new_page()
        page.goto(served.gate.launch_url)
        page.get_by_role("link", name="Health").click()
        expect(page.locator("#checks")).to_contain_text("repeated while this page is open")
        found[0] = Check("wiring", Level.PROBLEM, "It cannot be started.")
        expect(page.locator("h1")).to_have_text("Memory is not reaching the agent.")
        found[0] = read[0]
        expect(page.locator("h1")).to_contain_text("awaits its first session")


def test_the_timeline_and_graph_mark_personal_facts(client, memory):
    fact(memory, "orders", "run on", "Postgres 16")
    fact(memory, "my editor", "is", "Helix", personal=True)
    assert "personal" in Page(client, "/timeline").text("section.lane:-soup-contains(Helix)")
    graph = Page(client, "/graph")
    assert "my editor is Helix (personal)" in graph.text(".edge.outer")
    assert "2 facts" in graph.text("#drawn")


def test_the_timeline_has_no_lane_for_what_never_held(page, memory, open_memory, project):
    note(memory, "Always use tabs for indentation.", key="indent")
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    Capture(hook.ws).prompt("From now on, never use tabs for indentation.")
    note(memory, "The feed timeout is 5 seconds.")
    note(memory, "The feed timeout is 30 seconds.")
    page.goto("/review")
    expect(page.locator("#contradictions")).to_be_visible()
    button(page, "Keep only this").first.click()
    button(page, "Undo").click()
    expect(page.locator("#duplicates .case")).to_be_focused()
    page.goto("/timeline")
    expect(page.locator(".holds")).to_have_text(["Always use tabs for indentation."])


def test_a_search_counts_its_matches_and_falls_back_from_a_cleared_page(page, memory):
    with memory.ws.write():
        for number in range(27):
            fact(memory, f"van {number}", "parks at", f"bay {number}" if number else "the gate")
    note(memory, "The gate is locked at night.")
    note(memory, "Diesel is bought at night.")
    page.goto("/memories?q=gate+locked+night")
    expect(page.locator("#outcome")).to_contain_text("matches, and the full ones end at number 1.")
    expect(page.locator("#results > li").nth(1)).to_contain_text("The full matches end here")
    page.goto("/memories?q=parks")
    expect(page.locator("#outcome")).to_contain_text("27 matches.")
    page.get_by_role("link", name="More", exact=True).click()
    page.get_by_label("Choose all").check()
    button(page, "Forget").click()
    expect(page.locator("#outcome")).to_contain_text("25 matches.")
    expect(page.locator(".row")).to_have_count(25)


def test_the_graph_finds_every_fact_with_the_words_in_it(page, memory):
    fact(memory, "orders", "run on", "PostgreSQL 16")
    fact(memory, "queue", "uses", "Redis")
    fact(memory, "cache", "uses", "Redis 7")
    page.goto("/graph")
    for typed, facts in (("postgres", 1), ("redis", 2), ("cache redis", 1)):
        page.get_by_label("Filter").fill(typed)
        expect(page.locator(".edge")).to_have_count(facts)


def test_an_edited_guard_is_counted_once_and_spaces_are_no_pattern(
    page, memory, open_memory, project, complaints
):
    id = note(memory, "This project uses pnpm.")
    decisions.add(memory.ws, id, ["npm install*"])
    for session in ("s1", "s2"):
        hook = open_memory(project, Actor(Origin.HOOK, "claude", session))
        assert refusals.rule_on(hook.ws, Payload("claude", command="npm install left-pad"))
        id = saving.edit(memory.ws, id, Draft(f"Use pnpm, said {session}.")).entry.id
    page.goto("/guards")
    expect(page.locator("#fired li")).to_have_text([re.compile("said s2.*Stopped 2 att", re.S)])
    expect(page.locator("#in-force")).to_contain_text("refused, unless the agent tries again")
    page.get_by_label("Commands to stop").fill("   ")
    page.get_by_label("The reason").fill("Yarn is not used here.")
    button(page, "Add guard").click()
    expect(page.locator("#toast")).to_contain_text("names no command")
    assert len(memory.entries()) == 1
    refused(complaints, 400)


def test_a_command_in_a_message_is_left_as_it_is_typed(client, memory):
    id = note(memory, "This project uses pnpm.")[:8]
    error = client.post(f"/api/memories/{id}/guard", json={}).json()["error"]
    assert error.endswith(f"backstory guard {id} 'npm install*'")


def test_the_digest_lists_all_that_it_left_out_and_takes_a_short_id(client, memory):
    with memory.ws.write():
        ids = [fact(memory, f"van {number}", "parks at", f"bay {number}") for number in range(130)]
    fact(memory, "my editor", "is", "Helix", personal=True)
    page = Page(client, f"/digest?budget=100&why={ids[7][:5]}")
    assert "van 7 " in page.text("#why")
    total = int(page.text("#out h2 small"))
    assert total + len(page.texts("#in .row")) == 131
    assert len(page.texts("#out .row")) == 100
    assert len(page.follow("More that was left out").texts("#out .row")) == total - 100


def test_status_its_line_and_the_dashboard_give_one_verdict_and_one_count(
    memory, backstory, project
):
    dispute(memory, "retries", "Retry twice.", "Retry thrice.")
    note(memory, "The feed timeout is 5 seconds.", personal=True)
    note(memory, "The feed timeout is 30 seconds.", personal=True)
    (project / "cart.py").write_text("RATE = 1\n", encoding="utf-8")
    note(memory, "The rate is a whole number.", anchors=("cart.py",))
    (project / "cart.py").write_text("RATE = 20\n", encoding="utf-8")
    for via, said, shown in (("local", "unwired", "unconnected"), ("plugin", "working", "working")):
        payload = json.dumps({"session_id": via, "cwd": str(project)})
        backstory("hook", "session-start", "--host", "claude", "--via", via, stdin=payload)
        status = backstory.json("status")
        judged = verdict(memory.ws, wiring_checks(memory.project, False))
        assert (status["verdict"], judged.condition) == (said, shown)
    assert sum(status["awaiting"].values()) == judged.waiting.total == 3
    assert backstory("status", "--line").endswith("3 to review\n")
