import os
import time

import pytest

from core.model.records import Action, Status
from core.transfer import sources, stamps
from core.transfer.importing import Options
from tests.scratch import git, make_repository

YARN = "## Packages\n\nInstall with yarn.\n\n"
CENTS = "## Money\n\nAmounts are whole cents.\n\n"


@pytest.fixture
def put(project):
    def write(name, text):
        (path := project / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def reopen(open_memory, project, clock):
    return lambda **options: open_memory(project, clock=clock, **options)


def texts(memory):
    return sorted(entry.record.text for entry in memory.entries())


def test_an_edit_a_deletion_and_a_return_are_followed_with_no_import(reopen, put):
    sources.import_path(reopen().ws, put("CLAUDE.md", YARN + CENTS))
    put("CLAUDE.md", YARN.replace("yarn", "pnpm") + CENTS)
    assert texts(reopen()) == ["Amounts are whole cents.", "Install with pnpm."]
    put("CLAUDE.md", CENTS)
    assert texts(reopen()) == ["Amounts are whole cents."]
    put("CLAUDE.md", "")
    assert texts(reopen()) == []
    put("CLAUDE.md", CENTS)
    assert texts(reopen()) == ["Amounts are whole cents."]


def test_importing_again_reports_the_change_itself_and_a_dry_run_makes_none(reopen, put):
    sources.import_path(reopen().ws, put("CLAUDE.md", YARN + CENTS))
    put("CLAUDE.md", CENTS)
    for options in (Options(dry_run=True), Options()):
        assert sources.import_discovered(reopen().ws, options).withdrawn == 1


def test_files_that_come_to_or_leave_a_folder_are_followed(reopen, put):
    old = put(".cursor/rules/packages.mdc", YARN)
    sources.import_discovered(reopen().ws, Options())
    put(".cursor/rules/deep/money.mdc", CENTS)
    old.unlink()
    assert texts(reopen()) == ["Amounts are whole cents."]


def test_a_rule_stays_while_another_instruction_file_has_it(reopen, put):
    for name in ("CLAUDE.md", "AGENTS.md"):
        put(name, YARN + CENTS)
    sources.import_discovered(reopen().ws, Options())
    put("CLAUDE.md", CENTS)
    assert texts(reopen()) == ["Amounts are whole cents.", "Install with yarn."]
    put("AGENTS.md", CENTS)
    assert texts(reopen()) == ["Amounts are whole cents."]


def test_what_a_person_forgot_or_restored_stays_so(reopen, put):
    sources.import_path((memory := reopen()).ws, put("CLAUDE.md", YARN + CENTS))
    cents, yarn = sorted(memory.entries(), key=lambda entry: entry.record.text)
    memory.act(cents.id, Action.FORGET)
    put("CLAUDE.md", "")
    reopen().act(yarn.id, Action.RESTORE)
    put("CLAUDE.md", CENTS)
    assert texts(reopen()) == ["Install with yarn."]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda path: path.unlink(), "is gone"),
        (
            lambda path: path.write_text("<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "utf-8"),
            "conflict",
        ),
    ],
)
def test_a_source_that_is_gone_or_unreadable_loses_nothing_and_is_told_once(
    reopen, put, damage, said
):
    sources.import_path(reopen().ws, path := put("CLAUDE.md", YARN))
    damage(path)
    time.sleep(0.05)  # a stamp is not trusted within a tick of the write
    first, second = reopen(), reopen()
    assert texts(first) == texts(second) == ["Install with yarn."]
    assert said in first.warnings[0] and not second.warnings


def test_a_file_outside_the_project_is_followed_only_if_asked_for(reopen, tmp_path):
    (path := tmp_path / "notes.md").write_text(YARN, encoding="utf-8")
    sources.import_path(reopen().ws, path)
    path.write_text(YARN + CENTS, encoding="utf-8")
    assert texts(reopen()) == ["Install with yarn."]
    sources.import_path(reopen().ws, path, options=Options(follow=True))
    path.write_text(CENTS, encoding="utf-8")
    assert texts(reopen()) == ["Amounts are whole cents."]
    sources.import_path(reopen().ws, path, options=Options(follow=False))
    path.write_text(YARN, encoding="utf-8")
    assert texts(reopen()) == ["Amounts are whole cents."]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_file_that_turns_into_a_link_to_elsewhere_is_not_read(reopen, put, tmp_path):
    sources.import_path(reopen().ws, path := put("CLAUDE.md", YARN))
    (other := tmp_path / "other.md").write_text(CENTS, encoding="utf-8")
    path.unlink()
    path.symlink_to(other)
    assert texts(reopen()) == ["Install with yarn."]


def test_a_log_of_rows_is_followed_but_may_be_trimmed(reopen, put):
    sources.import_path(reopen().ws, put("rows.jsonl", '{"ref": "a", "text": "One"}\n'))
    put("rows.jsonl", '{"ref": "b", "text": "Two"}\n')
    assert texts(reopen()) == ["One", "Two"]


def test_under_required_review_a_change_that_nobody_imported_is_a_proposal(reopen, put):
    put(".backstory/config.toml", 'review = "required"\n')
    sources.import_path(reopen().ws, put("CLAUDE.md", YARN))
    put("CLAUDE.md", YARN + CENTS)
    found = {entry.record.title: entry.status for entry in reopen().entries(include_all=True)}
    assert found == {"Packages": Status.CURRENT, "Money": Status.PROPOSED}


def test_a_moved_project_goes_on_following(reopen, open_memory, put, project):
    sources.import_path((memory := reopen()).ws, put("CLAUDE.md", YARN))
    memory.close()
    moved = project.rename(project.with_name("store"))
    (moved / "CLAUDE.md").write_text(CENTS, encoding="utf-8")
    assert texts(open_memory(moved, clock=memory.ws.now)) == ["Amounts are whole cents."]


def test_with_nothing_changed_a_hook_looks_at_a_few_paths_and_reads_none(reopen, put, monkeypatch):
    for number in range(30):
        put(f".claude/rules/{number}.md", f"## Rule {number}\n\nThe limit of step {number} is 5.\n")
    time.sleep(0.05)
    sources.import_discovered(reopen().ws, Options())
    looked, stamp = [], stamps.stamp
    monkeypatch.setattr(stamps, "stamp", lambda *of: looked.append(of) or stamp(*of))
    assert len(reopen(deadline=time.monotonic() + 60).entries()) == 30
    assert len(looked) == stamps.MOST_FOR_HOOKS


def test_a_hook_that_is_short_of_time_says_that_it_is_behind(reopen, put):
    sources.import_path(reopen().ws, put("CLAUDE.md", YARN))
    put("CLAUDE.md", CENTS)
    hurried = reopen(deadline=time.monotonic() + 1)
    assert (texts(hurried), hurried.warnings) == (["Install with yarn."], [stamps.BEHIND])


def test_a_memory_bank_and_serenas_memories_are_found(reopen, put):
    put("memory-bank/activeContext.md", "# Aktuell\n\n## Weiter\n\n- Webhooks bauen\n")
    put(".serena/memories/suggested_commands.md", "# Commands\n\n- `just smoke`\n")
    sources.import_discovered((memory := reopen()).ws, Options())
    found = {entry.record.text: entry.record.kind for entry in memory.entries()}
    assert found == {"- Webhooks bauen": "progress", "- `just smoke`": "procedure"}


@pytest.mark.parametrize(
    "entry",
    [
        "## Beslut\n\n* {}\n\n## Motivering\n\n* {}\n\n",
        "## {}\n\n### Rationale\n\n{}\n\n",
        "## 2024-03-0{n}\n\n### Décision\n\n{}\n\n### Raison\n\n{}\n\n",
        "## Entry {n}\n\n{} Reason: {}\n\n",
    ],
)
@pytest.mark.parametrize("count", [1, 2])
def test_each_decision_of_a_log_keeps_its_own_reason(memory, put, entry, count):
    said = [("Kafka", "replays"), ("Postgres", "joins")][:count]
    log = "".join(entry.format(*each, n=n) for n, each in enumerate(said, 1))
    sources.import_path(memory.ws, put("memory-bank/decisionLog.md", f"# Log\n\n{log}").parent)
    stored = [f"{e.record.title} {e.record.text}" for e in memory.entries()]
    assert len(stored) == count
    assert all(any(what in text and why in text for text in stored) for what, why in said)


def test_a_session_in_a_submodule_is_told_where_its_parents_memory_is(backstory, project, tmp_path):
    library = make_repository(tmp_path / "library")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "libs/pdf")
    assert backstory.hook("session-start", "one", cwd=project / "libs/pdf") == ""
    backstory("note", "Invoice numbers restart for each tenant.")
    told = backstory.hook("session-start", "two", cwd=project / "libs/pdf")
    assert f'--project "{project}"' in told and "tenant" not in told
    assert backstory.hook("session-start", "three", cwd=make_repository(project / "other")) == ""


def test_a_source_that_is_too_large_to_follow_is_named_as_it_is_imported(
    memory, project, monkeypatch
):
    monkeypatch.setattr("core.transfer.followed.MOST_BYTES", 10)
    (path := project / "rows.jsonl").write_text('{"text": "Prices are in pence."}', "utf-8")
    assert "not followed" in " ".join(sources.import_path(memory.ws, path).warnings)
