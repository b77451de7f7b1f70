"""A visit to another branch takes nothing away: not a row, nor its pin or guards."""

import json

import pytest

from core.guards import decisions
from core.guards.in_force import in_force
from core.model.drafts import Draft
from core.model.records import Action
from core.transfer import sources
from core.transfer.importing import Options
from tests.core.transfer.formats.test_adr_statuses import page
from tests.core.transfer.seen import current, disputed, entry
from tests.scratch import git

PG, MONGO = "adr/0001-pg.md", "adr/0002-mongo.md"
OVER = page("Mongo", "Accepted\n\nSupersedes ADR-1")
CTX = ".ctxmem/memory.jsonl"


def rows(*fields):
    return "".join(json.dumps(each) + "\n" for each in fields)


def keyed(text, month, **more):
    return {"text": text, "key": "db", "at": f"2020-{month:02}-01", **more}


OLD = {"ref": "a", "text": "Postgres"}
FIRST = {"id": "a", "type": "decision", "content": "Postgres", "ts": "2020-01-01T00:00:00Z"}
SECOND = FIRST | {"id": "b", "content": "Mongo", "ts": "2020-02-01T00:00:00Z", "supersedes": ["a"]}
#: What is imported, its files on the main branch, and its files on the other.
SOURCES = {
    "adr marked": (
        "adr",
        {PG: page("Postgres")},
        {PG: page("Postgres", "Superseded by ADR-2"), MONGO: OVER},
    ),
    "adr unmarked": ("adr", {PG: page("Postgres")}, {PG: page("Postgres"), MONGO: OVER}),
    "adr chain": (
        "adr",
        {PG: page("Postgres")},
        {
            PG: page("Postgres"),
            "adr/0002-my.md": page("MySQL", "Accepted\n\nSupersedes ADR-1"),
            "adr/0003-mongo.md": page("Mongo", "Accepted\n\nSupersedes ADR-2"),
        },
    ),
    "adr draft": (
        "adr",
        {PG: page("Postgres"), MONGO: page("Mongo", "Proposed\n\nSupersedes ADR-1")},
        {PG: page("Postgres"), MONGO: OVER},
    ),
    "markdown": ("CLAUDE.md", {"CLAUDE.md": "## Db\nPostgres"}, {"CLAUDE.md": "## Db\nMongo"}),
    "cursor": (
        ".cursor/rules",
        {".cursor/rules/a.mdc": "Postgres"},
        {".cursor/rules/a.mdc": "Mongo"},
    ),
    "log": (
        "m.jsonl",
        {"m.jsonl": rows(OLD)},
        {"m.jsonl": rows(OLD, {"ref": "b", "text": "Mongo", "supersedes": ["a"]})},
    ),
    "log by key": (
        "m.jsonl",
        {"m.jsonl": rows(keyed("Postgres", 1))},
        {"m.jsonl": rows(keyed("Postgres", 1), keyed("Mongo", 2))},
    ),
    "log undated": (
        "m.jsonl",
        {"m.jsonl": rows(OLD | {"key": "db"})},
        {"m.jsonl": rows(OLD | {"key": "db"}, {"ref": "b", "text": "Mongo", "key": "db"})},
    ),
    "log redated": (
        "m.jsonl",
        {"m.jsonl": rows(keyed("Postgres", 1, ref="a"))},
        {"m.jsonl": rows(keyed("Mongo", 2, ref="a"))},
    ),
    "ctxmem": (CTX, {CTX: rows(FIRST)}, {CTX: rows(FIRST, SECOND)}),
}


@pytest.fixture
def check_out(open_memory, project, clock, save):
    """Leaves these files in place of the last ones, and opens the memory."""
    there = set()

    def switch(files):
        for name in there - files.keys():
            (project / name).unlink()
        there.clear()
        there.update(files)
        for name, text in files.items():
            save(project / name, text)
        clock.advance(1)
        return open_memory(project, clock=clock)

    return switch


def guarded(memory, words):
    id = entry(memory, words).id
    decisions.add(memory.ws, id, ["dropdb *"], enforce=True)
    memory.act(id, Action.PIN)


def kept(memory):
    """The current texts that are pinned and have the enforced guard."""
    found = in_force(memory.ws)
    return [e.record.text for e in found if e.state.pinned and e.guards[0].enforced]


@pytest.mark.parametrize("name", SOURCES)
def test_each_branch_has_its_own_decision_on_every_visit(check_out, project, name):
    path, main, other = SOURCES[name]
    sources.import_path((memory := check_out(main)).ws, project / path)
    guarded(memory, "Postgres")
    for files, expected in [(other, "Mongo"), (main, "Postgres")] * 3:
        memory = check_out(files)
        assert current(memory) == kept(memory) == [expected] and not disputed(memory)
    again = sources.import_path(memory.ws, project / path)
    assert (again.created, again.updated, again.events, again.withdrawn) == (0, 0, 0, 0)


def test_a_guard_is_said_to_be_off_while_its_rule_is_away_and_returns_with_it(check_out, project):
    main = {"CLAUDE.md": "## Db\nPostgres\n\n## Style\nTabs"}
    sources.import_path((memory := check_out(main)).ws, project / "CLAUDE.md")
    guarded(memory, "Postgres")
    memory = check_out({"CLAUDE.md": "## Style\nTabs"})
    assert kept(memory) == [] and "`dropdb *` (enforced) is off" in memory.warnings[0]
    memory = check_out(main)
    assert kept(memory) == ["Postgres"] and memory.warnings == []
    memory = check_out({"CLAUDE.md": main["CLAUDE.md"].replace("Postgres", "Postgres 16")})
    assert kept(memory) == ["Postgres 16"] and "says something else" in memory.warnings[0]


def test_a_guard_that_was_taken_off_stays_off(check_out, project):
    _, main, other = SOURCES["markdown"]
    sources.import_path((memory := check_out(main)).ws, project / "CLAUDE.md")
    guarded(memory, "Postgres")
    decisions.remove((memory := check_out(other)).ws, entry(memory, "Mongo").id)
    assert in_force(check_out(main).ws) == []


@pytest.mark.parametrize("between", [{"CLAUDE.md": "", "AGENTS.md": "## Style\nTabs"}, None])
def test_a_rule_that_moves_to_another_file_takes_its_guard_along(check_out, between):
    memory = check_out({"CLAUDE.md": "## Db\nPostgres", "AGENTS.md": "## Style\nTabs"})
    sources.import_discovered(memory.ws, Options())
    guarded(memory, "Postgres")
    if between:
        assert kept(check_out(between)) == []
    moved = {"CLAUDE.md": "", "AGENTS.md": "## Style\nTabs\n\n## Db\nPostgres"}
    assert kept(check_out(moved)) == ["Postgres"]


@pytest.mark.parametrize("name", ["adr marked", "markdown", "log by key"])
@pytest.mark.parametrize("own", [None, "SQLite"])
def test_what_a_person_forgot_or_replaced_does_not_come_back(check_out, project, name, own):
    path, main, other = SOURCES[name]
    sources.import_path((memory := check_out(main)).ws, project / path)
    id = entry(memory, "Postgres").id
    memory.write(Draft(own, supersedes=(id,))) if own else memory.act(id, Action.FORGET)
    for _ in range(2):
        current(check_out(other))
        assert "Postgres" not in current(check_out(main))


def test_a_decision_that_came_back_gives_way_again_to_one_that_a_person_reworded(
    check_out, project
):
    path, main, other = SOURCES["adr marked"]
    sources.import_path(check_out(main).ws, project / path)
    (memory := check_out(other)).revise(entry(memory, "Mongo").id, Draft("Mongo 7"))
    assert current(check_out(main)) == ["Mongo 7", "Postgres"]
    assert current(check_out(other)) == ["Mongo 7"]


@pytest.mark.parametrize("away", ["## Db\nMongo", "## Style\nTabs"])
def test_required_review_is_not_asked_again_of_a_rule_that_returns(check_out, project, home, away):
    main = {"CLAUDE.md": "## Db\nPostgres"}
    sources.import_path((memory := check_out(main)).ws, project / "CLAUDE.md")
    guarded(memory, "Postgres")
    (home / "config.toml").write_text('review = "required"\n', encoding="utf-8")
    for _ in range(2):
        assert set(current(check_out({"CLAUDE.md": away}))) <= {"Postgres"}
        memory = check_out(main)
        assert current(memory) == kept(memory) == ["Postgres"]


def test_a_row_returns_when_what_replaced_it_leaves_another_source(check_out, project):
    old = {"old/adr/0001-pg.md": page("Postgres"), "new/adr/0003-q.md": page("Queues")}
    sources.import_path((memory := check_out(old)).ws, project / "old/adr")
    sources.import_path(memory.ws, project / "new/adr")
    over = page("Mongo", "Accepted\n\nSupersedes [1](../../old/adr/0001-pg.md)")
    for _ in range(2):
        assert current(check_out(old | {"new/adr/0002-mongo.md": over})) == ["Mongo", "Queues"]
        assert current(check_out(old)) == ["Postgres", "Queues"]


@pytest.mark.parametrize("first", ["main", "linked"])
def test_a_worktrees_import_leaves_the_main_checkout_its_own_decision(
    check_out, open_memory, project, tmp_path, save, clock, first
):
    path, main, other = SOURCES["adr marked"]
    git(project, "worktree", "add", "-q", linked := tmp_path / "linked")
    for name, text in other.items():
        save(linked / name, text)
    memory = check_out(main)
    if first == "main":
        sources.import_path(memory.ws, project / path)
    sources.import_path(open_memory(linked, clock=clock).ws, linked / path)
    assert current(open_memory(linked, clock=clock)) == ["Mongo"]
    if first == "linked":
        sources.import_path(check_out(main).ws, project / path)
    assert current(check_out(main)) == ["Postgres"]
    git(project, "worktree", "remove", "--force", linked)
    memory = check_out(main)
    assert current(memory) == ["Postgres"] and memory.warnings == []
