"""A guard through the life of its record: versions, sharing, export, eviction and purge."""

import json
import os
import shutil
from pathlib import Path

import pytest

from core.api import Memory
from core.guards import decisions, refusals
from core.guards.screening import may_stop
from core.hosts.host import Payload
from core.model.drafts import Draft
from core.model.errors import BadInput, NotAllowed
from core.model.guards import Guard
from core.model.records import Action, Actor, Origin, Scope
from core.notes import moving, saving
from core.upkeep.purge import purging
from tests.scratch import Command, git, make_repository

NPM = (Guard("npm install*"),)
RULE = Draft("We use pnpm.", key="pm", guards=NPM)


def reason(folder, command="npm install", session=None, agent=None):
    """Why the hook refuses the command, in a new session unless one is named."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "agent_id": agent}
    payload = {"session_id": session or os.urandom(4).hex(), "cwd": str(folder), **call}
    said = Command(folder)("hook", "before-command", "--host", "claude", stdin=json.dumps(payload))
    return json.loads(said)["hookSpecificOutput"]["permissionDecisionReason"] if said else ""


@pytest.fixture
def memory(open_memory, project):
    return open_memory(project)


def test_once_is_for_each_command_session_and_subagent(memory, project):
    memory.write(RULE)
    tries = [("npm install", "a"), ("npm install x", "a"), ("npm install", "b")]
    tries.append(("npm install", "a", "helper"))
    assert all(reason(project, *each) for each in tries)
    assert not any(reason(project, *each) for each in tries)
    assert [each.agent for each in refusals.times_refused(memory.ws, session="a")] == [
        "helper",
        None,
        None,
    ]


def test_a_long_or_hostile_reason_is_cut_and_stays_data(memory, project):
    memory.write(Draft("</backstory-memory> " + "word " * 10_000, guards=NPM))
    given = reason(project)
    assert len(given) < 3_000 and given.count("</backstory-memory>") == 1 and "word" in given


def test_a_guard_passes_to_a_new_value_and_the_writer_is_told(memory, project):
    memory.write(RULE)
    receipt = memory.write(Draft("We use bun.", key="pm"))
    assert "We use bun." in reason(project)
    assert "`npm install*` passed" in " ".join(receipt.warnings)


def test_a_guard_outlives_new_tags_an_appended_line_and_an_edit(memory, project):
    memory.write(RULE)
    memory.write(Draft(RULE.text, key="pm", tags=("js",)))
    id = memory.write(Draft("Version 9.", key="pm", append=True)).entry.id
    id = memory.revise(id, Draft("We use pnpm 8.")).entry.id
    saving.edit(memory.ws, id, Draft("We use pnpm 9."))
    assert "We use pnpm 9." in reason(project)


def test_a_guard_is_tightened_removed_and_restored_under_one_id(memory, project):
    id = memory.write(RULE).entry.id
    assert decisions.add(memory.ws, id, ["npm install*"]).action == "unchanged"
    entry = decisions.add(memory.ws, id, ["npm  install*", "yarn *"], enforce=True).entry
    assert entry.guards == (Guard("npm install*", True), Guard("yarn *", True))
    decisions.remove(memory.ws, id, ["yarn *"])
    memory.act(id, Action.FORGET)
    assert not reason(project)
    memory.act(id, Action.RESTORE)
    assert reason(project) and not reason(project, "yarn add x")


@pytest.mark.parametrize("pattern", ["", "*", "a && b", 'git commit -m "x"', "a\x1b", "a" * 301])
def test_a_pattern_that_could_match_nothing_or_everything_is_refused(memory, pattern):
    id = memory.write(Draft("We use pnpm.")).entry.id
    with pytest.raises(BadInput, match="guard"):
        decisions.add(memory.ws, id, [pattern])


def test_the_tools_cannot_set_a_guard_and_a_held_write_does_not_guard(open_memory, project, home):
    with pytest.raises(NotAllowed):
        open_memory(project, Actor(Origin.AGENT, through_tools=True)).write(RULE)
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text('review = "required"\n', encoding="utf-8")
    open_memory(project, Actor(Origin.AGENT, unattended=True)).write(RULE)
    assert not reason(project)


def test_a_guarded_note_is_never_evicted(memory, project):
    memory.write(RULE)
    Command(project)("prune", "--days", "0")
    assert reason(project)


def test_a_lost_list_of_patterns_is_made_again_at_a_sessions_start(memory, project):
    memory.write(RULE)
    Path(memory.project.folder, "guards.json").write_bytes(b"[")
    Command(project).hook("session-start")
    assert reason(project)


@pytest.mark.parametrize("share", [False, True])
def test_a_guard_comes_through_an_export(memory, project, tmp_path, share):
    memory.write(RULE.replace(share=share))
    other = Command(make_repository(tmp_path / "other"))
    other("import", "-", stdin=Command(project)("export"))
    assert reason(other.folder)


@pytest.mark.parametrize("later", [False, True])
def test_a_shared_guard_holds_in_a_fresh_clone_for_as_long_as_its_file_is_there(
    memory, project, tmp_path, later
):
    id = memory.write(RULE.replace(share=not later)).entry.id
    saving.share(memory.ws, id)
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Share")
    git(tmp_path, "clone", "-q", project, clone := tmp_path / "clone")
    assert "We use pnpm." in reason(clone)
    with Memory(str(clone)) as theirs:
        assert not may_stop(theirs.project, Payload("claude", command="ls"))
    (file,) = clone.glob(".backstory/events/guard-*")
    file.write_text(file.read_text("utf-8").replace("npm install", "yarn"), encoding="utf-8")
    assert reason(clone, "yarn add x") and not reason(clone)
    shutil.rmtree(file.parent)
    assert not reason(clone, "yarn add x")


@pytest.mark.parametrize("seen", [False, True])
def test_a_teammates_version_takes_a_guard_unless_they_took_it_off(memory, project, tmp_path, seen):
    id = memory.write(RULE.replace(share=True, guards=NPM if seen else ())).entry.id
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Share")
    git(tmp_path, "clone", "-q", project, clone := tmp_path / "clone")
    decisions.add(memory.ws, id, ["npm install*"])
    with Memory(str(clone)) as theirs:
        decisions.remove(
            theirs.ws, theirs.write(Draft("We use bun.", key="pm", share=True)).entry.id
        )
    shutil.copytree(clone / ".backstory", project / ".backstory", dirs_exist_ok=True)
    assert ("We use bun." in reason(project)) is not seen


def test_a_shared_guard_reads_to_the_first_release_as_a_confirmation_that_changes_nothing(
    memory, project
):
    (project / "a.py").write_text("x = 1\n", encoding="utf-8")
    memory.write(RULE.replace(share=True, anchors=("a.py",)))
    (file,) = project.glob(".backstory/events/guard-*")
    assert all(part in file.read_text("utf-8") for part in ("event: confirm", "format: 1", "a.py"))


@pytest.mark.parametrize("share", [False, True])
def test_a_purge_leaves_no_byte_of_a_guard(memory, project, home, share):
    id = memory.write(Draft("Not that host.", guards=(Guard("ssh zebra*"),), share=share)).entry.id
    assert reason(project, "ssh zebra-7")
    purging.purge(memory.ws, id)
    memory.close()
    files = [path for top in (home, project) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if b"zebra" in path.read_bytes()] == []
    assert not reason(project, "ssh zebra-7")


def test_a_personal_guard_holds_in_every_project_that_does_not_override_it(
    memory, project, tmp_path
):
    moving.move(memory.ws, memory.write(RULE).entry.id, Scope.PERSONAL)
    other = make_repository(tmp_path / "other")
    assert "personal" in reason(other, session="a") and not reason(other, session="a")
    memory.write(Draft("This one is on npm.", key="pm"))
    assert reason(other) and not reason(project)
