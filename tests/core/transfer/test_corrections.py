"""Copies, and what an earlier reading of the same files left in the store."""

import pytest

from core.model.records import Action
from core.transfer import corrections, sources
from core.transfer.formats import basic_memory
from core.transfer.importing import Options
from tests.core.transfer.formats.test_adr_statuses import page
from tests.core.transfer.seen import counts, current, entry

FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")


@pytest.fixture
def write_all(project, save):
    def write(rule, names=FILES):
        for name in names:
            save(project / name, f"# {name}\n\nBe brief.\n\n## Tests\n\n{rule}\n")

    return write


@pytest.fixture
def import_all(memory):
    def run():
        sources.import_discovered(memory.ws, Options())
        assert sources.discover(memory.ws) == []
        return current(memory)

    return run


@pytest.fixture
def tripled(memory, project, write_all, monkeypatch):
    write_all("No mocks.")
    with monkeypatch.context() as patch:
        patch.setattr(corrections, "is_instruction_file", lambda name: False)
        sources.import_path(memory.ws, project)
    return [e.id for e in sorted(memory.entries(), key=lambda e: e.seq) if "mocks" in e.record.text]


def test_identical_instruction_files_give_each_rule_once(memory, project, write_all, import_all):
    write_all("No mocks.")
    assert counts(sources.import_path(memory.ws, project, None, Options(dry_run=True))) == (
        2,
        0,
        0,
        4,
    )
    assert import_all() == ["Be brief.", "No mocks."]
    write_all("Few mocks.")
    assert import_all() == ["Be brief.", "Few mocks."]


def test_the_same_words_under_another_heading_are_no_copy(project, save, import_all):
    save(project / "CLAUDE.md", "## Always\n\nRebase")
    save(project / "AGENTS.md", "## Never\n\nRebase")
    assert import_all() == ["Rebase", "Rebase"]


def test_a_forgotten_rule_does_not_return_through_a_copy(memory, write_all, import_all):
    write_all("No mocks.")
    import_all()
    memory.act(entry(memory, "mocks").id, Action.FORGET)
    assert import_all() == ["Be brief."]


def test_stored_copies_are_withdrawn_and_hand_over_their_pin(memory, tripled, import_all):
    memory.act(tripled[2], Action.PIN)
    assert import_all() == ["Be brief.", "No mocks."]
    assert [e.id for e in memory.entries() if e.state.pinned] == tripled[:1]


def test_the_one_copy_that_a_person_left_stays(memory, tripled, import_all):
    for id in tripled[:2]:
        memory.act(id, Action.FORGET)
    assert import_all() == ["Be brief.", "No mocks."]


def test_a_copy_returns_when_the_files_part_ways(tripled, write_all, import_all):
    import_all()
    write_all("Few mocks.", FILES[:1])
    assert import_all() == ["Be brief.", "Few mocks.", "No mocks."]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Accepted", "In review", ["proposed"]),
        ("Accepted", "Mothballed", ["proposed"]),
        ("Accepted", "Declined", []),
        ("Deprecated", "Accepted", ["current"]),
        ("Rejected", "Proposed", ["proposed"]),
    ],
)
@pytest.mark.parametrize("text", ["Queues", "Queues, reworded"])
def test_an_adr_takes_the_standing_that_its_source_now_gives(
    memory, project, save, import_all, before, after, expected, text
):
    sources.import_path(memory.ws, save(project / "adr/0001-q.md", page("Queues", before)))
    save(project / "adr/0001-q.md", page(text, after))
    import_all()
    found = [e.status.value for e in memory.entries(include_all=True)]
    assert [status for status in found if status in ("current", "proposed")] == expected


@pytest.mark.parametrize("status", ["Declined", "In review"])
def test_what_an_adr_ended_returns_if_that_was_never_accepted(project, save, import_all, status):
    save(project / "adr/0001-a.md", page("Cron"))
    for said, expected in (("Accepted", "Queues"), (status, "Cron")):
        save(project / "adr/0002-b.md", page("Queues", f"{said}\n\nSupersedes ADR-1"))
        assert import_all() == [expected]


def test_a_persons_decision_on_an_adr_outlasts_imports(memory, project, save, import_all):
    save(project / "adr/0001-a.md", page("Cron", "Blessed"))
    save(project / "adr/0002-b.md", page("Queues"))
    import_all()
    memory.act(entry(memory, "Cron").id, Action.ACCEPT)
    memory.act(entry(memory, "Queues").id, Action.FORGET)
    assert import_all() == ["Cron"]


def test_relations_that_were_stored_as_prose_are_replaced_by_facts(memory, save, monkeypatch):
    path = save("a.md", "---\ntype: note\npermalink: a\n---\n## Relations\n- part-of: [[b]]\n")
    with monkeypatch.context() as patch:
        patch.setattr(basic_memory, "_relations", lambda line, listed: [])
        sources.import_path(memory.ws, path)
    assert sources.import_path(memory.ws, path).warnings == []
    assert current(memory) == ["a part of b"]
